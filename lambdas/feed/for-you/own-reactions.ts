import { createdAtOf, type PostId, type UserKey } from "../../contract/ids.ts";
import { listReactions, reactionKeys, reactionOf } from "../../engagement/reactions/reaction-store.ts";
import type { Context } from "../../platform/context.ts";
import type { Like } from "./walk.ts";

const ROWS = 100;

interface OwnReactions {
  readonly likes: readonly Like[];
  /** The posts that are liked or reposted. A page checks its own posts again, since this is only the newest. */
  readonly posts: ReadonlySet<PostId>;
}

/** A reader's reactions to the newest posts. A like that was imported with no time counts as made with its post. */
export async function readOwnReactions(ctx: Context, reader: UserKey): Promise<OwnReactions> {
  const rows = await listReactions(ctx, reader, ROWS, "strong");
  const likes = rows.filter(reactionKeys.like.matches).map((row) => {
    const { postId: id } = reactionOf(row);
    return { id, at: row.madeAt ?? row.importedMadeAt ?? createdAtOf(id) };
  });
  const reposted = rows.filter(reactionKeys.repost.matches).map((row) => reactionOf(row).postId);
  return { likes, posts: new Set([...likes.map(({ id }) => id), ...reposted]) };
}
