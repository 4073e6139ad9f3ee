import type { PostChanged } from "../../../lambdas/contract/events.ts";
import { NONCE_LENGTH, newPostId, userKeyOf } from "../../../lambdas/contract/ids.ts";
import { MESSAGE_VERSION } from "../../../lambdas/contract/storage.ts";

export type Labels = Pick<PostChanged, "country" | "city" | "category">;

let posts = 0;

function tagsOf(spellings: readonly string[]): PostChanged["tags"] {
  return spellings.map((display) => ({ tag: display.toLowerCase(), display }));
}

/** The record that the relay sends for a new post. */
export function created(
  author: string,
  time: number,
  tags: readonly string[],
  labels: Labels = {},
): PostChanged {
  const nonce = (posts++).toString(36).padStart(NONCE_LENGTH, "0");
  return {
    v: MESSAGE_VERSION,
    type: "post.changed",
    post_id: newPostId(userKeyOf(author), Math.floor(time), nonce),
    revision: 1,
    change: "created",
    live: true,
    tags: tagsOf(tags),
    ...labels,
    changed_at: Math.floor(time),
    author_revision: 1,
    hot: false,
  };
}

/** `labels` replaces all of the post's. */
export function revised(
  post: PostChanged,
  { tags, live, labels }: { tags?: string[]; live?: boolean; labels?: Labels },
): PostChanged {
  const revision = post.revision + 1;
  return {
    ...post,
    ...(labels && { country: labels.country, city: labels.city, category: labels.category }),
    revision,
    change: "updated",
    live: live ?? post.live,
    tags: tags ? tagsOf(tags) : post.tags,
  };
}

/** A tombstone tells neither the place nor the category. */
export function deleted({ country, city, category, ...post }: PostChanged): PostChanged {
  return { ...post, revision: post.revision + 1, change: "deleted", live: false };
}
