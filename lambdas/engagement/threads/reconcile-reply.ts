import { kindOf, type PostId } from "../../contract/ids.ts";
import type { Context } from "../../platform/context.ts";
import type { Key } from "../../platform/dynamodb/expressions.ts";
import { schedule } from "../../platform/messaging/tasks.ts";
import { isLive } from "../../posts/store/post.ts";
import { getPost, getPosts } from "../../posts/store/post-store.ts";
import { memberOfReply } from "../counts/member-store.ts";
import { type CountContext, setMember } from "../counts/recount.ts";
import { syncWithRoots } from "./sync-roots.ts";
import { belongsInThread, setThreadRow, threadKeys } from "./thread-store.ts";

/** Lists a reply under its parent, and counts it there while it is live. */
export async function reconcileReply(ctx: CountContext, replyId: PostId): Promise<void> {
  const reply = await getPost(ctx, replyId);
  if (!reply?.replyTo) return;
  if (!reply.root) await syncWithRoots(ctx, [reply]);
  await setThreadRow(ctx, reply.replyTo, replyId, await belongsInThread(ctx, reply));
  const member = memberOfReply(replyId);
  await setMember(
    ctx,
    { population: { of: "replies", id: reply.replyTo }, member },
    isLive(reply) ? {} : undefined,
  );
}

/** Rechecks deleted replies whose children have changed: each is listed only while something is listed under it. */
export async function reconcileDeletedParents(ctx: Context, rows: readonly Key[]): Promise<void> {
  const ids = rows.map((row) => threadKeys.parse(row).parent).filter((id) => kindOf(id) === "reply");
  const deleted = (await getPosts(ctx, ids, "strong")).filter((parent) => parent.deleted);
  await schedule(
    ctx,
    deleted.map(({ id }) => ({ type: "reply.changed", replyId: id })),
  );
}
