import { describe, expect, test } from "vitest";
import { allItems, newActors } from "../../support/factories.ts";
import { holdCalls } from "../../support/hold-calls.ts";
import { usePipeline } from "../../support/pipeline.ts";
import { keyAt, keysUnder, tagsOf, upload } from "../../support/uploads.ts";

const pipeline = usePipeline({ writesPerMinute: 0 }, { publishEvents: true });
const users = (count) => newActors(pipeline, count);
const edit = (user, { post_id }, body) => pipeline.call(user.id, "editPost", { params: { post_id }, body });
const create = (user, body) => pipeline.call(user.id, "createPost", { body });
const refusalOf = ({ status, body }) => [status, body.code, body.detail?.split(":")[0]];
const idsOf = ({ media }) => media.map(({ media_id }) => media_id);

const link = { url: "https://example.org/race?x=1", title: "Race day" };
const poll = { options: ["5 km", "10 km"], closes_in_seconds: 300 };

/** The objects that are served for a user, and those that these posts show. They should be the same. */
async function servedAndShown(user, ...posts) {
  await pipeline.drain();
  const read = await Promise.all(posts.map((post) => user.read(post)));
  const images = read.flatMap(({ media, link }) => [...media, link?.image ?? []].flat());
  const shown = images.flatMap(({ url, thumbnail_url }) => [url, thumbnail_url].map(keyAt));
  return [(await keysUnder("media", user)).toSorted(), shown.toSorted()];
}

async function expectOnlyShownImages(user, count, ...posts) {
  const [served, shown] = await servedAndShown(user, ...posts);
  expect(served).toEqual(shown);
  expect(shown).toHaveLength(2 * count);
}

describe("a new post", () => {
  test("has its warning and its link, by the API and by the stream, and so does the owner's event", async () => {
    const [ann, bob] = await users(2);
    const [media_id, streamed] = [await upload(ann, undefined, "A map"), await upload(ann)];
    const content = { content_warning: "spoiler", link: { ...link, description: "Who won", media_id }, poll };
    const post = await ann.post("", content);
    await pipeline.submit({
      type: "post.submitted",
      id: "1",
      author_id: ann.id,
      ...content,
      link: { ...link, media_id: streamed },
    });
    await pipeline.drain();
    const [second, first] = await bob.list("listUserPosts", { params: { user_id: ann.id } });
    expect(first).toMatchObject({
      content_warning: "spoiler",
      media: [],
      link: { ...content.link, image: { alt: "A map", width: 1 } },
    });
    expect(second).toMatchObject({
      content_warning: "spoiler",
      link: { description: null, image: { media_id: streamed } },
    });
    const created = (await pipeline.events()).find(({ detail }) => detail.post_id === post.post_id);
    expect(created.detail.post).toMatchObject({
      ...content,
      alt: { [media_id]: "A map" },
      poll: { ...poll, multiple: false },
    });
    await ann.remove(second);
    await expectOnlyShownImages(ann, 1, post);
  });

  test.each([
    [{ content_warning: "x".repeat(201) }, "content_warning"],
    ...[
      "javascript:alert(1)",
      "ftp://example.org",
      "example.org",
      "https:///x",
      "https://a b.org",
      "https://a.org\\@b.org",
      "https://a.org/\u202e",
    ].map((url) => [{ link: { ...link, url } }, "link.url"]),
    [{ link: { url: link.url, title: " " } }, "link.title"],
    [{ link: { ...link, tittle: "x" } }, "link.tittle"],
    [{ poll: { ...poll, options: ["one"] } }, "poll.options"],
    [{ poll: { ...poll, options: [..."1234567"] } }, "poll.options"],
    [{ poll: { ...poll, options: ["same", "same"] } }, "poll.options"],
    [{ poll: { ...poll, closes_in_seconds: 299 } }, "poll.closes_in_seconds"],
    [{ poll: { ...poll, closes_in_seconds: 30 * 86_400 + 1 } }, "poll.closes_in_seconds"],
    [{ text: "", content_warning: "nothing" }, "text"],
  ])("with %j is refused for its %s", async (fields, field) => {
    const [ann] = await users(1);
    expect(refusalOf(await create(ann, { text: "hello", ...fields }))).toEqual([
      400,
      "invalid_request",
      field,
    ]);
  });

  test("that is not public keeps none of them where an earlier release would read, or on its tombstone", async () => {
    const [ann] = await users(1);
    const secrets = {
      content_warning: "s3cret",
      link: { ...link, title: "s3cret" },
      poll: { ...poll, options: ["s3cret", "no"] },
    };
    const post = await ann.post("", { ...secrets, visibility: "followers" });
    const stored = async () => (await pipeline.scan("CoreTableName")).find(({ sk }) => sk === post.post_id);
    const { sealed, ...open } = await stored();
    expect([sealed, open].map((part) => JSON.stringify(part).match(/s3cret/g)?.length)).toEqual([
      3,
      undefined,
    ]);
    await ann.remove(post);
    expect(JSON.stringify(await stored())).not.toContain("s3cret");
  });
});

describe("an edit", () => {
  test("replaces the fields that it gives, removes those that are null, and keeps the rest", async () => {
    const [ann] = await users(1);
    const post = await ann.post("run", { geo: { country: "US", city: "Austin" }, category: "sport", link });
    const { body } = await edit(ann, post, {
      geo: { country: "de" },
      category: null,
      content_warning: "mud",
    });
    expect(body).toMatchObject({
      text: "run",
      category: null,
      content_warning: "mud",
      link,
      edited_at: expect.any(String),
    });
    expect(body.geo).toEqual({ country: "DE" });
    await edit(ann, post, { content_warning: "", link: null });
    expect(await ann.read(post)).toMatchObject({ content_warning: null, link: null, geo: { country: "DE" } });
  });

  test("that sends back what was read changes nothing", async () => {
    const [ann] = await users(1);
    const media_ids = [await upload(ann, undefined, "語".repeat(1500))];
    const content = {
      media_ids,
      poll,
      content_warning: "w",
      geo: { country: "US" },
      link: { ...link, media_id: await upload(ann) },
    };
    const post = await ann.post("all of it", content);
    expect((await edit(ann, post, await ann.read(post))).body).toEqual(post);
    expect((await edit(ann, post, content)).body).toEqual(post);
  });

  test.each([
    [{ text: "other" }, "text"],
    [{ poll: null }, "poll"],
    [{ poll: { ...poll, options: ["10 km", "5 km"] } }, "poll"],
    [
      {
        poll: {
          options: [
            { text: "5 km", votes: 0 },
            { text: "42 km", votes: 0 },
          ],
        },
      },
      "poll",
    ],
    [{ poll: { closes_in_seconds: 600 } }, "poll"],
    [{ poll: { closes_at: "2040-01-01T00:00:00.000Z" } }, "poll"],
    [{ poll: { multiple: true } }, "poll"],
  ])("of a poll with %j is refused", async (body, field) => {
    const [ann] = await users(1);
    expect(refusalOf(await edit(ann, await ann.post("how far?", { poll }), body))).toEqual([
      409,
      "poll_is_fixed",
      field,
    ]);
  });

  test("cannot add a poll, blank a post, or describe an image that the post lacks", async () => {
    const [ann] = await users(1);
    const [own, other] = [await upload(ann), await upload(ann)];
    const post = await ann.post("", { media_ids: [own] });
    const bodies = [
      { poll },
      { media_ids: [] },
      { alt: { [other]: "x" } },
      { link: { ...link, media_id: own } },
    ];
    expect(await Promise.all(bodies.map(async (body) => refusalOf(await edit(ann, post, body))))).toEqual([
      [409, "poll_is_fixed", "poll"],
      [400, "invalid_request", "text"],
      [400, "invalid_request", "alt"],
      [400, "invalid_request", "link.media_id"],
    ]);
  });

  test("adds, orders, describes and removes images, and those that stay keep their addresses", async () => {
    const [ann, bob] = await users(2);
    const [a, b, c] = [
      await upload(ann, undefined, "A"),
      await upload(ann, undefined, "B"),
      await upload(ann, undefined, "C"),
    ];
    const post = await ann.post("run", { media_ids: [a, b] });
    expect(refusalOf(await edit(ann, post, { media_ids: [await upload(bob)] }))).toEqual([
      400,
      "invalid_media",
      "media_ids",
    ]);
    const { body } = await edit(ann, post, { media_ids: [c, b], alt: { [b]: "new" } });
    expect(body.media).toMatchObject([
      { media_id: c, alt: "C" },
      { ...post.media[1], alt: "new" },
    ]);
    expect((await edit(ann, post, { alt: { [c]: null } })).body.media).toEqual([
      { ...body.media[0], alt: null },
      body.media[1],
    ]);
    await expectOnlyShownImages(ann, 2, post);
    await ann.remove(post);
    await expectOnlyShownImages(ann, 0);
  });

  test("that puts an image back keeps it, however late its removal is handled", async () => {
    const [ann] = await users(1);
    const media_ids = [await upload(ann)];
    const post = await ann.post("run", { media_ids });
    await edit(ann, post, { media_ids: null });
    expect(idsOf((await edit(ann, post, { media_ids })).body)).toEqual(media_ids);
    await expectOnlyShownImages(ann, 1, post);
  });

  test("that fails and is sent again leaves one copy", async () => {
    const [ann] = await users(1);
    const post = await ann.post("run");
    const body = { media_ids: [await upload(ann)] };
    pipeline.setFaults({ rules: [{ kind: "throttle", operation: "UpdateItem", sk: post.post_id }] });
    const failed = await edit(ann, post, body);
    pipeline.setFaults();
    expect([failed.status, (await edit(ann, post, body)).status]).toEqual([503, 200]);
    pipeline.advance(15 * 60_000);
    await expectOnlyShownImages(ann, 1, post);
  });

  /** Lets `rival` run between an edit's copying of its image and its write. */
  async function race(rival) {
    const [ann] = await users(1);
    const post = await ann.post("run");
    const body = { media_ids: [await upload(ann)] };
    const holding = holdCalls([{ operation: "UpdateItem", sk: post.post_id }]);
    const editing = edit(ann, post, body);
    const release = await holding;
    await rival(ann, post, body);
    await pipeline.drain();
    release();
    return { ann, post, answer: await editing };
  }

  test("that loses to a deletion leaves no image", async () => {
    const { ann, answer } = await race((ann, post) => ann.remove(post));
    expect(answer.status).toBe(404);
    await expectOnlyShownImages(ann, 0);
  });

  test("that loses to its own retry leaves one copy", async () => {
    const { ann, post, answer } = await race(edit);
    expect(answer.status).toBe(200);
    await expectOnlyShownImages(ann, 1, post);
  });

  test.each([
    ["narrowing", (ann, post) => edit(ann, post, { visibility: "self" })],
    ["going private", (ann) => ann.update({ private: true })],
  ])("that loses to %s has its image withheld", async (_, rival) => {
    const { answer } = await race(rival);
    await pipeline.drain();
    expect(await tagsOf(keyAt(answer.body.media[0].url))).toEqual(["withheld"]);
  });

  test("does not take a report's evidence away, and can be reported again", async () => {
    const [ann, bob] = await users(2);
    const post = await ann.post("look", { link: { ...link, media_id: await upload(ann) } });
    const report = () => bob.succeed("createReport", { body: { post_id: post.post_id, reason: "spam" } });
    const first = await report();
    await edit(ann, post, { link });
    await pipeline.drain();
    const second = await report();
    await edit(ann, post, { link: { ...link, url: "https://example.org/worse" } });
    pipeline.outlastCaches();
    expect(
      new Set([first, second, await report(), await report()].map(({ report_id }) => report_id)).size,
    ).toBe(3);
    const reports = await allItems(pipeline, "operator", "listReports", { admin: true });
    const { evidence } = reports.find(({ report_id }) => report_id === first.report_id);
    expect(await keysUnder("evidence", ann)).toContain(keyAt(evidence.link.image.url));
  });
});

test("the blocklist covers each new text, in a post and in an edit", async () => {
  const [ann] = await users(1);
  const media_id = await upload(ann);
  const post = await ann.post("scam", { media_ids: [media_id] });
  await pipeline.call("operator", "setBlocklist", { body: { words: ["scam"] }, admin: true });
  pipeline.outlastCaches();
  const cases = {
    content_warning: { content_warning: "scam" },
    "link.title": { link: { ...link, title: "scam" } },
    "link.description": { link: { ...link, description: "a scam" } },
    "link.url": { link: { ...link, url: "https://example.org/scam" } },
    category: { category: "scam" },
    "geo.city": { geo: { country: "US", city: "scam" } },
  };
  for (const [field, fields] of Object.entries({
    ...cases,
    "poll.options": { poll: { ...poll, options: ["no", "scam"] } },
  }))
    expect(refusalOf(await create(ann, { text: "hi", ...fields }))).toEqual([422, "content_refused", field]);
  for (const [field, fields] of Object.entries({ ...cases, alt: { alt: { [media_id]: "scam" } } }))
    expect(refusalOf(await edit(ann, post, fields))).toEqual([422, "content_refused", field]);
  expect((await edit(ann, post, { content_warning: "fine" })).status).toBe(200);
});
