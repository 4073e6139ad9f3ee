import { afterEach, describe, expect, test, vi } from "vitest";
import { envNames } from "../../lambdas/contract/env.ts";
import { indexBehind } from "../../lambdas/contract/search.ts";
import { getPost } from "../../lambdas/posts/store/post-store.ts";
import { fieldMappings } from "../../lambdas/search/document.ts";
import { Engine } from "../../lambdas/search/engine.ts";
import { removeIndexState } from "../../lambdas/search/index-state.ts";
import { indexPosts } from "../../lambdas/search/index-store.ts";
import { askEngine, indexAlias, indexedWith, useSearchPipeline } from "./support.ts";

const { pipeline, searchers, keepIndex, drainBehindIndex, takeIndexJobs } = useSearchPipeline({
  writesPerMinute: 600,
  unitsPerMinute: 5000,
});

afterEach(() => {
  vi.unstubAllEnvs();
  pipeline.setFaults();
  pipeline.setStackStatus("CREATE_COMPLETE");
  pipeline.advance(60_000);
});

const index = () => indexBehind(indexAlias());
const failEngine = (rule) => pipeline.setFaults({ rules: [{ service: "search", kind: "error", ...rule }] });
const outcomeOf = (user, q) => user.outcomeOf("searchPosts", { query: { q } });

describe("the indexer", () => {
  test("ends with what the table has, though jobs repeat and an old revision is written last", async () => {
    const [ann] = await searchers(1);
    const posts = [await ann.post("alder one"), await ann.post("alder two")];
    await drainBehindIndex();
    const first = await Promise.all(posts.map(({ post_id }) => getPost(pipeline.ctx, post_id)));
    await ann.edit(posts[0], "birch");
    await ann.remove(posts[1]);
    await drainBehindIndex();
    const jobs = takeIndexJobs();
    for (const job of [...jobs.toReversed(), ...jobs]) expect(await pipeline.run([job])).toBe(true);
    await pipeline.drain();

    // The engine would by now have forgotten a document that had been deleted.
    await askEngine("PUT", `${index()}/_settings`, { gc_deletes: "0s" });
    await indexPosts({ ...pipeline.ctx, engine: new Engine("background") }, first);
    expect([await indexedWith("alder"), await indexedWith("birch")]).toEqual([[], [posts[0].post_id]]);
  });

  test("has no job for a like that doubles nothing, a new name or a repost, and no job holds a word", async () => {
    const [ann, ...fans] = await searchers(4);
    const post = await ann.post("cedar");
    for (const fan of fans.slice(1)) await fan.like(post);
    await drainBehindIndex();
    expect(JSON.stringify(pipeline.pending)).toContain(post.post_id);
    expect(JSON.stringify(pipeline.pending)).not.toContain("cedar");
    await pipeline.drain();
    await fans[0].repost(post);
    await ann.update({ name: "Ann" });
    await drainBehindIndex();
    expect(takeIndexJobs()).toEqual([]);
  });

  test("leaves nothing of an erased user in any field, and the index keeps no source", async () => {
    const [ann, bob] = await searchers(2);
    await ann.post("elm #elm @elm_bob");
    await ann.post("elm alone", { visibility: "self" });
    await ann.postIn(await ann.create("secret"), "elm inside");
    await ann.reply(await bob.post("root"), "elm reply");
    await pipeline.drain();
    const ids = await indexedWith("elm");
    expect(ids).toHaveLength(4);
    const fieldsInUse = async () => {
      const used = [];
      for (const field of Object.keys(fieldMappings)) {
        const query = { bool: { filter: [{ ids: { values: ids } }, { exists: { field } }] } };
        if ((await askEngine("POST", `${index()}/_count`, { query })).count > 0) used.push(field);
      }
      return used;
    };
    expect(await fieldsInUse()).toEqual(expect.arrayContaining(["texts", "tags", "author", "group"]));
    expect(await askEngine("GET", `${index()}/_doc/${ids[0]}`)).not.toHaveProperty("_source");

    await ann.succeed("eraseMe");
    await pipeline.drain();
    expect([await indexedWith("elm"), await fieldsInUse()]).toEqual([[], []]);
  });
});

describe("an engine that fails", () => {
  test("fails only searches, and its jobs wait without using up an attempt", async () => {
    const [ann] = await searchers(1);
    failEngine();
    await ann.post("fir");
    await drainBehindIndex();
    for (let round = 0; round < 20; round++) {
      const jobs = takeIndexJobs();
      expect(jobs).toHaveLength(1);
      expect(await pipeline.run(jobs)).toBe(true);
      pipeline.advance(900_000);
      await pipeline.collect();
    }
    const { status, body, retryAfter } = await pipeline.call(ann.id, "searchPosts", { query: { q: "fir" } });
    expect([status, body.code, retryAfter]).toEqual([503, "unavailable", "5"]);
    expect([await ann.feed(), await pipeline.runMigrator()]).toEqual([["fir"], "waiting"]);
    pipeline.setFaults();
    await pipeline.drain();
    expect(await ann.search("fir")).toEqual(["fir"]);
  });

  test("to take writes, as on a full disk, loses none", async () => {
    const [ann] = await searchers(1);
    const blockWrites = (blocked) => askEngine("PUT", `${index()}/_settings`, { "blocks.write": blocked });
    await blockWrites(true);
    await ann.post("gum");
    await drainBehindIndex();
    expect(await pipeline.run(takeIndexJobs())).toBe(true);
    expect(await ann.search("gum")).toEqual([]);
    await blockWrites(false);
    pipeline.advance(900_000);
    await pipeline.drain();
    expect(await ann.search("gum")).toEqual(["gum"]);
  });

  test("to answer is left alone for a while", async () => {
    const [ann] = await searchers(1);
    failEngine({ kind: "delay", ms: 600_000 });
    const outcomes = await Promise.all([1, 2, 3].map(() => outcomeOf(ann, "oak")));
    pipeline.setFaults();
    expect([...outcomes, await outcomeOf(ann, "oak")]).toEqual(Array(4).fill("503 unavailable"));
    pipeline.advance(10_000);
    expect(await ann.search("oak")).toEqual([]);
  });

  test("once, by a connection that was cut, is asked again", async () => {
    const [ann] = await searchers(1);
    await ann.post("hazel");
    await drainBehindIndex();
    failEngine({ kind: "timeout", times: 1 });
    expect(await pipeline.run(takeIndexJobs())).toBe(true);
    pipeline.advance(900_000);
    await pipeline.collect();
    expect([takeIndexJobs(), await ann.search("hazel")]).toEqual([[], ["hazel"]]);
  });
});

describe("the index", () => {
  const idOfIndex = async () => (await askEngine("GET", `${index()}/_settings`))[index()].settings.index.uuid;

  test("is kept from one minute to the next, even if a check fails half-way", async () => {
    const before = await idOfIndex();
    await keepIndex();
    pipeline.setFaults({ rules: [{ service: "dynamodb", operation: "UpdateItem", kind: "error" }] });
    await expect(pipeline.runMigrator()).rejects.toThrow("injected");
    pipeline.setFaults();
    await keepIndex();
    expect(await idOfIndex()).toBe(before);
  });

  const SNAPSHOT = "_snapshot/hourly/one";
  const mishaps = {
    lost: { after: () => askEngine("DELETE", index()) },
    recreated: {
      async after() {
        await askEngine("DELETE", index());
        await askEngine("PUT", index(), { aliases: { [indexAlias()]: {} } });
      },
    },
    restored: {
      async before() {
        await askEngine("PUT", "_snapshot/hourly", {
          type: "fs",
          settings: { location: crypto.randomUUID() },
        });
        await askEngine("PUT", `${SNAPSHOT}?wait_for_completion=true`, { indices: index() });
      },
      async after() {
        await askEngine("DELETE", index());
        await askEngine("POST", `${SNAPSHOT}/_restore?wait_for_completion=true`);
      },
    },
    // Search was turned off and on again, with a domain that outlived that.
    neglected: { after: () => vi.stubEnv(envNames.searchQueue, "another queue"), missesJobs: true },
    rebuilt: { after: () => removeIndexState(pipeline.ctx), missesJobs: true },
  };

  test.for(Object.keys(mishaps))("that was %s is made again from the table", async (word) => {
    const { before, after, missesJobs } = mishaps[word];
    const [ann] = await searchers(1);
    const [deleted] = await ann.postMany(`${word} `, 2);
    await pipeline.drain();
    await before?.();
    await ann.remove(deleted);
    await ann.post(`${word} 3`);
    await (missesJobs ? drainBehindIndex().then(takeIndexJobs) : pipeline.drain());
    await keepIndex();

    await after();
    await keepIndex();
    expect(await ann.search(word)).toEqual([`${word} 3`, `${word} 1`]);
    expect(await indexedWith(word)).toHaveLength(2);
    vi.unstubAllEnvs();
    await keepIndex();
  });

  test("is not made by a write, nor before a deployment is complete, and is partial until it is filled", async () => {
    const [ann] = await searchers(1);
    await askEngine("DELETE", index());
    await ann.post("ivy");
    await pipeline.drain();
    pipeline.setStackStatus("UPDATE_IN_PROGRESS");
    expect([await pipeline.runMigrator(), await outcomeOf(ann, "ivy")]).toEqual([
      "waiting",
      "503 unavailable",
    ]);
    expect(await askEngine("GET", `${indexAlias()}*`)).toEqual({});

    pipeline.setStackStatus("UPDATE_COMPLETE");
    expect(await pipeline.runMigrator({ ms: () => 1000 })).toBe("filling");
    await ann.post("ivy meanwhile");
    await pipeline.drain();
    expect(await ann.searchPage("ivy")).toMatchObject({ texts: ["ivy meanwhile"], partial: true });

    failEngine({ after: 4 });
    expect(await pipeline.runMigrator()).toBe("waiting");
    pipeline.setFaults();
    await keepIndex();
    pipeline.outlastCaches();
    const page = await ann.searchPage("ivy");
    expect([page.texts, page.partial]).toEqual([["ivy meanwhile", "ivy"], undefined]);
  });
});

test("long queries use up their user's quota, and nobody else's", async () => {
  const [ann, bob] = await searchers(2);
  const q = "字".repeat(50);
  pipeline.advance(60_000 - (Date.now() % 60_000));
  const outcomes = [];
  for (let n = 0; n < 12; n++) outcomes.push(await outcomeOf(ann, q));
  expect(outcomes.indexOf("429 rate_limited")).toBe(10);
  expect(await bob.search(q)).toEqual([]);
});
