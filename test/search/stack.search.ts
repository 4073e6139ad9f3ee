import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startLocalStack } from "../../scripts/local/stack.ts";
import { fanfare } from "../cli/fanfare.ts";
import { searchEngineUrl } from "../support/search-engine.ts";
import { folderOf, importFolder, run } from "../transfer/folders.ts";
import { askEngine } from "./support.ts";

// These run the bundles under their own roles, with an engine that the stack starts itself.

async function send(stack, method, path, body = undefined) {
  const headers = { authorization: `Bearer ${await stack.token("ann")}` };
  const response = await fetch(stack.url + path, { method, headers, body: JSON.stringify(body) });
  return { status: response.status, body: await response.json().catch(() => undefined) };
}

test("turning search on finds what was there, and it outlasts an import, a killed engine and a rebuild", async () => {
  const folder = await mkdtemp(join(tmpdir(), "fanfare-test-"));
  const options = { dataDir: join(folder, "data"), containers: 1, onLog() {} };
  let stack = await startLocalStack(options);
  onTestFinished(() => stack.stop().then(() => rm(folder, { recursive: true })));
  const post = async (text) => (await send(stack, "POST", "/v1/posts", { text })).body;
  const search = () => send(stack, "GET", "/v1/search/posts?q=otter");
  async function expectFound(...texts) {
    await stack.drained();
    await expect.poll(async () => (await search()).body.items?.map(({ text }) => text)).toEqual(texts);
  }

  await post("otter before");
  const doomed = await post("otter doomed");
  expect(await search()).toMatchObject({ status: 501, body: { code: "not_enabled" } });
  await stack.drained();
  await stack.stop();

  stack = await startLocalStack({ ...options, props: { search: true, searchShards: 2 } });
  const engine = stack.searchServer;
  await expectFound("otter doomed", "otter before");

  const imported = {
    post_id: "1",
    author_id: "bob",
    created_at: "2020-01-01T00:00:00Z",
    text: "otter imported",
  };
  await importFolder(stack, folderOf({ folder }, { posts: [imported] }));
  await expectFound("otter doomed", "otter before", "otter imported");

  await engine.kill();
  await post("otter meanwhile");
  expect((await send(stack, "DELETE", `/v1/posts/${doomed.post_id}`)).status).toBe(204);
  expect(await search()).toMatchObject({ status: 503, body: { code: "unavailable" } });
  await expect.poll(() => stack.status().metrics.SearchFailures?.count).toBeGreaterThan(2);
  await engine.run();
  await expectFound("otter meanwhile", "otter before", "otter imported");
  const otters = (action) =>
    askEngine("POST", `fanfare-*/${action}`, { query: { match: { texts: "otter" } } }, engine.url);
  expect([(await otters("_count")).count, stack.status().dead_letters]).toEqual([3, 0]);

  expect((await otters("_delete_by_query?refresh=true")).deleted).toBe(3);
  expect((await run(stack, "rebuild", "search")).stdout).toContain("the index is emptied and filled again");
  await expectFound("otter meanwhile", "otter before", "otter imported");

  await stack.stop();
  await expect(fetch(engine.url)).rejects.toThrow("fetch failed");
});

test("without opensearch, one line says how to install it", async () => {
  vi.stubEnv("PATH", "");
  const folder = await mkdtemp(join(tmpdir(), "fanfare-test-"));
  onTestFinished(() => vi.unstubAllEnvs() && rm(folder, { recursive: true }));
  const flags = ["--port", "0", "--data", folder, "--set", "search=true", "--set", "searchShards=2"];
  const { status, stderr } = await fanfare(searchEngineUrl, "start", ...flags);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^.*search needs opensearch on the PATH: .*conda-forge.*\n$/),
  ]);
});
