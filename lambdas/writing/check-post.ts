import { groupOf, type PostId } from "../contract/ids.ts";
import type { PostContent } from "../contract/posts.ts";
import { Problem } from "../platform/errors.ts";
import { type NewPost, settingsOf } from "../posts/store/post.ts";
import { bodyOf } from "../posts/store/post-body.ts";
import { threadSettingsOf } from "../reading/reply-rule.ts";
import type { Viewer } from "../reading/viewer.ts";
import type { PostFacts } from "../reading/visibility.ts";
import { checkGroupToPostIn, findParent, findQuotable } from "./permissions.ts";

type GivenSettings = Pick<PostContent, "visibility" | "reply_policy" | "group_id">;

function invalid(field: keyof GivenSettings, cause: string): Problem {
  return new Problem("invalid_request", `${field}: ${cause}`);
}

/** A reply may repeat the settings of its thread, but cannot have others. */
export function refuseOtherSettings(given: GivenSettings, inThread: PostFacts): void {
  const actual = { ...settingsOf(threadSettingsOf(inThread)), group_id: groupOf(inThread.post.id) };
  for (const field of ["visibility", "reply_policy", "group_id"] as const) {
    if (given[field] && given[field] !== actual[field])
      throw invalid(
        field,
        `a reply has that of its thread's first post, which is ${actual[field] ?? "none"}`,
      );
  }
}

export function refuseVisibilityInGroup({ visibility }: GivenSettings): void {
  if (visibility && visibility !== "public")
    throw invalid("visibility", "must be public in a group, since the group decides who sees its posts");
}

/** A reply's body, with its parent resolved and its thread's settings. */
async function checkReply(author: Viewer, content: PostContent, replyTo: PostId): Promise<NewPost> {
  const { item } = await findParent(author, replyTo);
  refuseOtherSettings(content, item);
  return {
    ...bodyOf(content),
    ...threadSettingsOf(item),
    replyTo: item.post.id,
    groupId: groupOf(item.post.id),
  };
}

async function checkFirstPost(author: Viewer, content: PostContent): Promise<NewPost> {
  if (content.group_id) {
    refuseVisibilityInGroup(content);
    await checkGroupToPostIn(author, content.group_id);
  }
  return bodyOf(content);
}

/** Whether `checkPost` has anything to read. */
export function isLinked({ reply_to, quote_of, group_id }: PostContent): boolean {
  return Boolean(reply_to || quote_of || group_id);
}

/** A new post's body, with its links resolved. Throws if the author may not reply, quote or post there. */
export async function checkPost(author: Viewer, content: PostContent): Promise<NewPost> {
  const { reply_to, quote_of } = content;
  const body = await (reply_to ? checkReply(author, content, reply_to) : checkFirstPost(author, content));
  const quoted = quote_of ? await findQuotable(author, quote_of, body.groupId) : undefined;
  return { ...body, quoteOf: quoted?.item.post.id };
}
