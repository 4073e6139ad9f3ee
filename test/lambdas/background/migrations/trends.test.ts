import { expect, test } from "vitest";
import { decompress } from "../../../../lambdas/trends/store/tables.ts";
import { newActors } from "../../../support/factories.ts";
import { usePipeline } from "../../../support/pipeline.ts";

const pipeline = usePipeline();
const DAY = 86_400_000;

test("the migration has the trends count the week's tagged and deleted posts again", async () => {
  const [ann] = await newActors(pipeline, 1);
  const post = async (text) => (await pipeline.call(ann.id, "createPost", { body: { text } })).body.post_id;
  await post("#ancient");
  pipeline.advance(3 * DAY);
  const [tagged, removed] = [await post("#kept"), await post("#removed"), await post("no tags")];
  await pipeline.call(ann.id, "deletePost", { params: { post_id: removed } });
  await pipeline.drain();
  pipeline.advance(6 * DAY);

  pipeline.setStackStatus("UPDATE_COMPLETE");
  expect([await pipeline.runMigrator(), await pipeline.runMigrator()]).toEqual(["running", "done"]);
  const staged = (await pipeline.scan("BucketTableName")).flatMap(({ data }) => decompress(data));
  expect(Object.fromEntries(staged.map(([id, , tags]) => [id, tags]))).toEqual({
    [tagged]: ["kept"],
    [removed]: [],
  });
});
