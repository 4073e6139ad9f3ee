import { describe, expect, test } from "vitest";
import { userKeyOf } from "../../../lambdas/contract/ids.ts";
import { notificationType } from "../../../lambdas/contract/notifications.ts";
import { textsOf } from "../../support/factories.ts";
import { copyWrites, holdCalls } from "../../support/hold-calls.ts";
import { usePipeline } from "../../support/pipeline.ts";
import { newUsers } from "../../support/preferences.ts";

const pipeline = usePipeline({ writesPerMinute: 0 });

const NONE = { muted_words: [], notifications: {}, push: {}, custom: null };

describe("preferences", () => {
  test("keep what is left out, down to a type, and are cleared by null", async () => {
    const [ann, bob] = await newUsers(pipeline, 2);
    await ann.prefer({
      muted_words: ["art"],
      notifications: { like: false, follow: false },
      custom: { a: 1 },
    });
    const changed = await ann.prefer({ notifications: { like: true, reply: false }, push: { quote: false } });
    expect(changed).toEqual({
      muted_words: ["art"],
      notifications: { follow: false, reply: false },
      push: { quote: false },
      custom: { a: 1 },
    });
    expect([await ann.prefer(changed), await ann.preferences(), await bob.preferences()]).toEqual([
      changed,
      changed,
      NONE,
    ]);
    expect(await ann.prefer({ muted_words: null, notifications: null, push: null, custom: null })).toEqual(
      NONE,
    );
  });

  test.for([
    [{ muted_words: Array(201).fill("a") }, "muted_words: must have at most 200"],
    [{ muted_words: ["a".repeat(101)] }, "muted_words.0: must be at most 100"],
    [{ muted_words: ["\u200B"] }, "muted_words.0: must not be blank"],
    [{ push: { likes: false } }, "push.likes: is not a field"],
  ])("refuse bad input, and name it (%#)", async ([body, detail]) => {
    expect(await pipeline.call("careless", "updatePreferences", { body })).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining(detail) },
    });
  });

  test("lose none of several changes that are made at once", async () => {
    const [ann] = await newUsers(pipeline, 1);
    const types = notificationType.options.slice(0, 5);
    await Promise.all([
      ann.prefer({ muted_words: ["art"] }),
      ...types.map((type) => ann.prefer({ push: { [type]: false } })),
    ]);
    const { muted_words, push } = await ann.preferences();
    expect([muted_words, Object.keys(push)]).toEqual([["art"], types]);
  });

  test("are not undone by a write that lands late, and neither is their effect", async () => {
    const [ann, bob] = await newUsers(pipeline, 2);
    const post = await bob.post("art");
    const landAgain = await copyWrites(() => ann.prefer({ muted_words: ["art"] }));
    await ann.prefer({ muted_words: [] });
    await landAgain();
    expect([await ann.preferences(), (await ann.read(post)).muted_by_word]).toEqual([NONE, false]);
  });

  test("take effect though the request stalls after its first write", async () => {
    const [ann, bob] = await newUsers(pipeline, 2);
    await ann.follow(bob);
    await bob.post("art");
    await pipeline.drain();
    expect(await ann.feed()).toEqual(["art"]);
    const held = holdCalls([{ operation: "UpdateItem", sk: "~account" }]);
    const request = ann.prefer({ muted_words: ["art"] });
    const release = await held;
    await pipeline.drain();
    expect(await ann.feed()).toEqual([]);
    release();
    await request;
  });

  test("are erased with muted threads and devices, though their writes land again", async () => {
    const [ann, bob] = await newUsers(pipeline, 2);
    const post = await bob.post("hello");
    const write = async () => {
      await ann.prefer({ muted_words: ["gravy"], notifications: { like: false } });
      await ann.muteThread(post);
      await ann.register("gravy-phone");
    };
    const landAgain = await copyWrites(write);
    await ann.succeed("eraseMe");
    for (const step of [() => {}, landAgain]) {
      await step();
      await pipeline.drain();
      const own = (await pipeline.scan("CoreTableName")).filter((item) =>
        JSON.stringify(item).includes(userKeyOf(ann.id)),
      );
      expect(JSON.stringify(own)).not.toMatch(/gravy|mute|preferences|device/i);
    }
    expect([await ann.preferences(), (await ann.read(post)).thread_muted]).toEqual([NONE, false]);
  });
});

describe("a muted word", () => {
  async function newReader(muted_words) {
    const [ann, bob, cat] = await newUsers(pipeline, 3);
    await ann.follow(bob);
    await ann.prefer({ muted_words });
    await pipeline.drain();
    return { ann, bob, cat, since: (await ann.page()).poll_cursor };
  }

  test("keeps others' posts, quotes and reposts out of the feed and its polls, and marks them elsewhere", async () => {
    const { ann, bob, cat, since } = await newReader(["art"]);
    const show = await cat.post("art show");
    await bob.post("party");
    await bob.post("#Art");
    await bob.quote(show, "look");
    await bob.repost(show);
    await bob.post("soup", { content_warning: "modern ART" });
    await ann.quote(show, "my art");
    await pipeline.drain();

    for (const query of [{ limit: "1" }, { order: "ranked" }])
      expect((await ann.feed({ ...query, reposts: "true" })).sort()).toEqual(["my art", "party"]);
    expect(textsOf(await ann.page({ since, reposts: "true" }))).toEqual(["my art", "party"]);
    const profile = await ann.list("listUserPosts", { params: { user_id: bob.id } });
    expect(profile.map(({ text, muted_by_word }) => [text, muted_by_word])).toEqual([
      ["soup", true],
      ["look", true],
      ["#Art", true],
      ["party", false],
    ]);
    expect((await bob.read(show)).muted_by_word).toBe(false);

    await ann.prefer({ muted_words: [] });
    expect(await ann.feed()).toEqual(["my art", "soup", "look", "#Art", "party"]);
  });

  test("tells nothing of a quoted post that the reader may not see, and spares a quote of their own", async () => {
    const { ann, bob, cat } = await newReader(["art"]);
    await bob.quote(await cat.post("art"), "of hidden");
    await bob.quote(await ann.post("art"), "of own");
    await cat.block(ann);
    await pipeline.drain();
    expect(await ann.feed()).toEqual(["of own", "art", "of hidden"]);
  });

  test("has a poll that passed over a post answer reset once the words change, and no other", async () => {
    const { ann, bob, since } = await newReader(["art"]);
    await ann.prefer({ muted_words: ["art", "soup"] });
    await bob.post("art");
    await pipeline.drain();
    pipeline.advance(10_000);
    let page = { poll_cursor: since };
    for (const _ of ["passes over it", "carries that on"]) {
      page = await ann.page({ since: page.poll_cursor });
      expect([page.items, page.reset]).toEqual([[], undefined]);
    }
    await ann.prefer({ muted_words: ["soup"] });
    expect((await ann.page({ since: page.poll_cursor })).reset).toBe(true);
  });

  test("outlasts the loss of the feed table", async () => {
    const { ann, bob } = await newReader(["art"]);
    await bob.post("art");
    await bob.post("party");
    await pipeline.drain();
    await pipeline.loseFeedItems();
    expect(await ann.feed()).toEqual(["party"]);
  });
});
