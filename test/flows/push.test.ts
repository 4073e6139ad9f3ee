import { expect, test } from "vitest";
import { useStack } from "../support/stack.ts";
import { publish, signUp } from "./steps.ts";

// The rules of push are tested on a pipeline. Here every call goes through the gateway and its function's role.

const stack = useStack({ props: { push: true } });

const pushes = async () => (await (await fetch(`${stack.url}/local/pushes`)).json()).items;

test("a phone gets pushes from when it is registered until its token is dead", async () => {
  const [ann, bob] = await signUp(stack, 2);
  const token = "dQw4w9:APA91b-_x";
  expect((await ann.put(`/v1/me/devices/${encodeURIComponent(token)}`, { platform: "fcm" })).status).toBe(
    204,
  );
  const post = await publish(ann, "hello");
  async function reply() {
    await publish(bob, "hi", { reply_to: post.post_id });
    await stack.idle();
  }

  await reply();
  expect(await pushes()).toMatchObject([
    { token, platform: "fcm", title: bob.id, body: "Replied to you: hi" },
  ]);

  stack.setFaults({ rules: [{ kind: "poison", service: "sns", times: 1 }] });
  await reply();
  await reply();
  expect(await pushes()).toHaveLength(1);
  expect(stack.status()).toMatchObject({ dead_letters: 0, faults: { poison: 1 } });
  expect(stack.status().metrics.FailedPushes?.max ?? 0).toBe(0);
});
