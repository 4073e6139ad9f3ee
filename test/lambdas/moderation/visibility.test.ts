import { LambdaClient } from "@aws-sdk/client-lambda";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { envNames } from "../../../lambdas/contract/env.ts";
import { newActors } from "../../support/factories.ts";
import { holdCalls } from "../../support/hold-calls.ts";
import { usePipeline } from "../../support/pipeline.ts";
import { keyAt, upload } from "../../support/uploads.ts";

vi.stubEnv(envNames.moderator, "moderator");
const pipeline = usePipeline({ writesPerMinute: 0 });

const asked = [];
const { send } = LambdaClient.prototype;
/** The owner's moderator, which allows rudeness in anything but a public post. */
const moderator = vi.spyOn(LambdaClient.prototype, "send").mockImplementation(async function (command) {
  const { input } = command;
  if (input.FunctionName !== "moderator") return send.call(this, command);
  const { post, images } = JSON.parse(input.Payload);
  asked.push({ ...post, images });
  const allow = post.visibility !== "public" || post.text !== "rude";
  return { Payload: { transformToString: () => JSON.stringify({ allow }) } };
});
beforeEach(() => void asked.splice(0));
afterAll(() => {
  moderator.mockRestore();
  vi.unstubAllEnvs();
});

const edit = (user, { post_id }, body) => pipeline.call(user.id, "editPost", { params: { post_id }, body });

test("the moderator is told a post's settings, and for a reply its root's", async () => {
  const [author] = await newActors(pipeline, 1);
  const settings = { visibility: "followers", reply_policy: "nobody" };
  await author.edit(await author.reply(await author.post("root", settings), "reply"), "edited");
  expect(asked).toMatchObject(
    ["root", "reply", "edited"].map((text) => ({ text, ...settings, group_id: null })),
  );
});

test("it is asked again when a post is widened, and has no say in narrowing one", async () => {
  const [author] = await newActors(pipeline, 1);
  const post = await author.post("rude", { visibility: "followers" });
  const statuses = [];
  for (const body of [{ visibility: "public" }, { visibility: "self" }, { reply_policy: "nobody" }])
    statuses.push((await edit(author, post, body)).status);
  expect([statuses, asked.map(({ visibility }) => visibility)]).toEqual([
    [422, 200, 200],
    ["followers", "public"],
  ]);
});

test("two edits at once cannot make a post that it would refuse", async () => {
  const [author] = await newActors(pipeline, 1);
  const post = await author.post("polite", { visibility: "self" });
  const holding = holdCalls([{ operation: "UpdateItem", sk: post.post_id }]);
  const rewriting = edit(author, post, { text: "rude" });
  const release = await holding;
  await edit(author, post, { visibility: "public" });
  release();
  expect([(await rewriting).status, await author.read(post)]).toMatchObject([
    422,
    { text: "polite", visibility: "public" },
  ]);
});

test("it is told a post's warning, link and poll, and shown all its images when an edit changes one", async () => {
  const [author] = await newActors(pipeline, 1);
  const [kept, added] = [await upload(author, undefined, "kept"), await upload(author, undefined, "added")];
  const link = { url: "https://example.org", title: "Title", description: null, media_id: kept };
  const poll = { options: ["a", "b"], closes_in_seconds: 300, multiple: true };
  const post = await author.post("text", { content_warning: "mud", link, poll });
  await edit(author, post, { content_warning: null });
  await edit(author, post, { media_ids: [added] });
  const cleanCopy = expect.stringContaining(".clean.");
  expect(asked).toMatchObject([
    { content_warning: "mud", link, poll, images: [{ alt: "kept", key: cleanCopy }] },
    { content_warning: null, link, poll, images: [] },
    {
      images: [
        { alt: "added", key: cleanCopy },
        { alt: "kept", key: keyAt(post.link.image.url) },
      ],
    },
  ]);
});
