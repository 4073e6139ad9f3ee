import { limits } from "../../../lambdas/contract/limits.ts";
import { preferenceLimits } from "../../../lambdas/contract/preferences.ts";
import { inParallel } from "../../../lambdas/platform/batching.ts";
import type { Figure } from "../figures.ts";
import { type Lab, type Metered, named } from "./lab.ts";

// Units and round trips do not depend on the machine, so the tests hold these to their targets too.

const MONTH_MS = 30 * 86_400_000;

function pageFigures(name: string, { readUnits, roundTrips }: Metered<unknown>, trips: number): Figure[] {
  return [
    { name: `${name}: read units`, value: readUnits, atMost: 15 },
    { name: `${name}: round trips`, value: roundTrips, atMost: trips },
  ];
}

async function pageWithMutedWords(lab: Lab, reader: string): Promise<Metered<unknown>> {
  const muted_words = named("", preferenceLimits.mutedWords).map(
    (start) => start + "😀".repeat(limits.labelLength - start.length),
  );
  await lab.request(reader, "PUT", "/v1/me/preferences", { muted_words });
  await lab.stack.drained();
  return lab.coldPage(reader);
}

/** Every post has an image and a like from the reader. */
export async function plainPage(lab: Lab): Promise<Figure[]> {
  const authors = named("author", 20);
  await lab.follow(["reader"], authors);
  await lab.page("reader", "", 0);
  await lab.like("reader", await inParallel(authors, (author) => lab.postWithImage(author)));
  const page = await lab.coldPage("reader");
  const poll = await lab.coldPage("reader", `since=${page.body.poll_cursor}`, 0);
  const muting = await pageWithMutedWords(lab, "reader");
  return [
    ...pageFigures("page of 20 posts by 20 pushed authors", page, 2),
    ...pageFigures("the same with 200 of the longest muted words", muting, 2),
    { name: "empty poll: read units", value: poll.readUnits, atMost: 2 },
  ];
}

export async function quietReader(lab: Lab): Promise<Figure[]> {
  const authors = named("quiet", 30);
  await lab.submit([...authors, ...authors, ...authors], MONTH_MS);
  await lab.follow(["patient-reader"], authors);
  const first = await lab.coldPage("patient-reader");
  return [
    { name: "reader of 30 quiet accounts, first load: read units", value: first.readUnits },
    { name: "reader of 30 quiet accounts, first load: write units", value: first.writeUnits },
    ...pageFigures("reader of 30 quiet accounts, second load", await lab.coldPage("patient-reader"), 3),
  ];
}

/** All that a post writes is charged to its deliveries. An inactive reader is charged what one adds. */
export async function deliveries(lab: Lab): Promise<Figure[]> {
  await lab.follow(named("awake", 1000), ["popular"]);
  await lab.follow(named("asleep", 1000), ["forgotten"], false);
  await lab.request("loner", "GET", "/v1/me");
  const popular = await lab.costOfPost("popular");
  const forgotten = await lab.costOfPost("forgotten");
  const loner = await lab.costOfPost("loner");
  return [
    {
      name: "delivery to an active reader: write units",
      value: popular.writeUnits / 1000,
      atLeast: 1,
      atMost: 1.05,
    },
    { name: "delivery to an active reader: read units", value: popular.readUnits / 1000 },
    {
      name: "inactive reader: write units",
      value: (forgotten.writeUnits - loner.writeUnits) / 1000,
      atMost: 0,
    },
  ];
}

export async function rankedPages(lab: Lab): Promise<Figure[]> {
  const authors = named("candidate", 50);
  await lab.follow(["picky-reader"], authors);
  await lab.page("picky-reader", "", 0);
  await lab.submit(Array.from({ length: 11 }, () => authors).flat());
  await lab.like("picky-reader", (await lab.page("picky-reader")).body.items);

  const first = await lab.coldPage("picky-reader", "order=ranked");
  const later: number[] = [];
  for (let { next_cursor } = first.body; later.length < 4; ) {
    const page = await lab.coldPage("picky-reader", `order=ranked&cursor=${next_cursor}`);
    later.push(page.readUnits);
    ({ next_cursor } = page.body);
  }
  return [
    { name: "ranked first page of 500 candidates: read units", value: first.readUnits, atMost: 45 },
    { name: "holding the ranked order: write units", value: first.writeUnits, atMost: 2 },
    { name: "most expensive of ranked pages 2 to 5: read units", value: Math.max(...later), atMost: 16 },
  ];
}
