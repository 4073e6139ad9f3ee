import { expect, test } from "vitest";
import { newActors } from "../../../support/factories.ts";
import { usePipeline } from "../../../support/pipeline.ts";

const pipeline = usePipeline();
const badge = { role: "coach", since: 2020 };

async function coach() {
  const [ann, bob] = await newActors(pipeline, 2);
  const asServer = { server: true, headers: { "fanfare-act-as": ann.id } };
  const setByServer = (server_custom) =>
    pipeline.call("backend", "updateMe", { body: { server_custom }, ...asServer });
  await setByServer(badge);
  return { ann, bob, setByServer };
}

test("a server sets and clears it, others see it, and an erasure removes it", async () => {
  const { ann, bob, setByServer } = await coach();
  expect((await bob.see(ann)).server_custom).toEqual(badge);
  expect((await setByServer(null)).body.server_custom).toBeNull();
  await setByServer({ role: "treasurer" });
  await ann.succeed("eraseMe");
  expect(JSON.stringify(await pipeline.scan("CoreTableName"))).not.toContain("treasurer");
});

test("a user can send it back with their profile, but cannot set, change or clear it", async () => {
  const { ann, bob } = await coach();
  const profile = { ...(await ann.me()), name: "Ann", server_custom: { since: 2020, role: "coach" } };
  expect(JSON.stringify(await ann.update(profile))).toContain(JSON.stringify(badge));
  for (const [user, server_custom] of [
    [bob, badge],
    [ann, { role: "chair" }],
    [ann, null],
  ]) {
    const { status, body } = await pipeline.call(user.id, "updateMe", {
      body: { server_custom },
      admin: true,
    });
    expect([status, body.detail]).toEqual([400, "server_custom: can be changed only with the server role"]);
  }
});
