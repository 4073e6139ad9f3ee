import { Command } from "commander";
import { type Audience, DAY_MINUTES } from "../cost/audience.ts";
import { dailyUse, monthlyBill, monthlyTotal, usersForCacheToPay } from "../cost/bill.ts";
import measured from "../cost/measured.json" with { type: "json" };
import { type Quota, quotasToRaise } from "../cost/quotas.ts";
import { socketTraffic } from "../cost/sockets.ts";
import { count } from "../load/format.ts";
import { numberFrom } from "./options.ts";
import { table } from "./table.ts";

interface Flags extends Audience {
  readonly peak: number;
  readonly json?: boolean;
}

const CAVEATS = [
  "This is a projection from emulator measurements and us-east-1 list prices, with no free allowance or volume",
  "discount. Lambda's share is the least certain, because its durations were not measured on AWS. Left out:",
  "sign-in (Cognito bills by monthly user, and can cost more than all of this), images, backups and a web ACL.",
].join("\n");

interface Projection {
  readonly dollars_a_month: number;
  readonly services: Record<string, number>;
  readonly quotas: Quota[];
  readonly cache_pays_from_users: number | null;
}

function report({ users, peak }: Flags, projection: Projection): string {
  const { dollars_a_month, services, quotas, cache_pays_from_users: breakEven } = projection;
  const lines = Object.entries({ ...services, Total: dollars_a_month }).map(([service, amount]) => [
    service,
    count(amount),
  ]);
  const needs = quotas.map(({ name, needed, allowed, remedy }) => [
    name,
    count(needed),
    count(allowed),
    remedy,
  ]);
  return [
    table([[`${count(users)} daily users`, "$ a month"], ...lines]),
    needs.length > 0
      ? table([[`At ${peak} times the mean load`, "needed", "default", "what to do"], ...needs])
      : `At ${peak} times the mean load, AWS's default quotas are enough.`,
    breakEven === null
      ? "With these habits, sharedCache does not pay at any size."
      : `With these habits, sharedCache pays from about ${count(breakEven)} daily users.`,
    CAVEATS,
  ].join("\n\n");
}

const perDay = numberFrom(0, 100_000, "number");

export const costCommand: Command = new Command("cost")
  .description("Project a month's AWS bill, and name the quotas to raise.")
  .requiredOption("--users <n>", "daily users", numberFrom(1, 1e10, "whole number"))
  .option("--pages <n>", "feed pages that a user loads a day", perDay, 10)
  .option("--polls <n>", "polls for new posts, a user a day", perDay, 10)
  .option("--posts <n>", "posts, a user a day", perDay, 0.1)
  .option("--likes <n>", "likes, a user a day", perDay, 1)
  .option("--follows <n>", "new follows, a user a day", perDay, 0.05)
  .option("--trend-lists <n>", "trending lists loaded, a user a day", perDay, 1)
  .option("--for-you-pages <n>", "pages of For You, a user a day", perDay, 0)
  .option("--explore-pages <n>", "pages of explore, a user a day", perDay, 0)
  .option("--followers <n>", "followers of an average post's author", numberFrom(0, 1e6, "number"), 200)
  .option(
    "--minutes <n>",
    "minutes with a socket open, a user a day",
    numberFrom(0, DAY_MINUTES, "number"),
    0,
  )
  .option("--connections <n>", "the connections that those minutes come in", perDay, 1)
  .option("--gateway", "apps call GatewayUrl, and not Url, which is CloudFront's")
  .option("--shared-cache", "with sharedCache")
  .option("--events", "with publishEvents")
  .option("--searches <n>", "with search: pages of results that a user loads a day", perDay)
  .option(
    "--search-instances <n>",
    "the search domain's instances; by default 1",
    numberFrom(1, 1000, "whole number"),
  )
  .option(
    "--search-instance-price <dollars>",
    "of each, an hour; by default a t3.small.search's",
    numberFrom(0, 1000, "number"),
  )
  .option("--peak <n>", "the busiest second, as a multiple of the mean", numberFrom(1, 1000, "number"), 3)
  .option("--json", "print JSON")
  .action((flags: Flags) => {
    if (flags.searches === undefined && (flags.searchInstances ?? flags.searchInstancePrice) !== undefined)
      costCommand.error("error: the search domain is priced only with --searches");
    const projection: Projection = {
      dollars_a_month: monthlyTotal(flags, measured),
      services: monthlyBill(flags, measured),
      quotas: quotasToRaise(dailyUse(flags, measured), flags.peak, socketTraffic(flags)),
      cache_pays_from_users: usersForCacheToPay(flags, measured) ?? null,
    };
    console.log(flags.json ? JSON.stringify(projection, null, 2) : report(flags, projection));
  });
