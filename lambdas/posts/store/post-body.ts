import type { PostExtras } from "../../contract/bus-events.ts";
import { createdAtOf, type PostId } from "../../contract/ids.ts";
import type { NewLink } from "../../contract/links.ts";
import type { NewPoll } from "../../contract/polls.ts";
import type { PostContent } from "../../contract/posts.ts";
import { stringifyJson } from "../../contract/raw-json.ts";
import { isBlank } from "../../contract/visible-text.ts";
import {
  type Link,
  type NewPost,
  type Poll,
  type PostBody,
  storedReplyPolicy,
  storedVisibility,
  type WrittenPost,
} from "./post.ts";

// What an author gives a post, between the API's form and the stored one.

export function unlessBlank(text: string | null | undefined): string | undefined {
  return text && !isBlank(text) ? text : undefined;
}

function linkOf({ url, title, description, media_id }: NewLink): Link {
  return { url, title, description: unlessBlank(description), mediaId: media_id ?? undefined };
}

function pollOf({ options, closes_in_seconds, multiple }: NewPoll): Poll {
  return { options, seconds: closes_in_seconds, multiple: multiple || undefined };
}

export function bodyOf(content: PostContent): NewPost {
  const { text, media_ids, geo, category, custom, content_warning, link, poll, ...rest } = content;
  const { reply_to, quote_of, visibility, reply_policy, group_id, ...others } = rest;
  // This fails to compile if the contract gains a field that is not stored.
  others satisfies Record<string, never>;
  return {
    text,
    mediaIds: media_ids?.length ? media_ids : undefined,
    geo: geo ? { country: geo.country, city: geo.city ?? undefined } : undefined,
    category: category ?? undefined,
    custom: custom ? stringifyJson(custom) : undefined,
    contentWarning: unlessBlank(content_warning),
    link: link ? linkOf(link) : undefined,
    poll: poll ? pollOf(poll) : undefined,
    replyTo: reply_to ?? undefined,
    quoteOf: quote_of ?? undefined,
    visibility: storedVisibility(visibility ?? "public"),
    replyPolicy: storedReplyPolicy(reply_policy ?? "everyone"),
    groupId: group_id ?? undefined,
  };
}

export function extrasOf({ contentWarning, link, poll }: PostBody): PostExtras {
  return {
    content_warning: contentWarning ?? null,
    link: link
      ? {
          url: link.url,
          title: link.title,
          description: link.description ?? null,
          media_id: link.mediaId ?? null,
        }
      : null,
    poll: poll
      ? { options: poll.options, closes_in_seconds: poll.seconds, multiple: poll.multiple ?? false }
      : null,
  };
}

export function closingTimeOf(postId: PostId, { seconds }: Poll): number {
  return createdAtOf(postId) + seconds * 1000;
}

/** Each text of a post that a reader may be shown, by the request's name for its field. */
export function textFieldsOf(
  post: Partial<WrittenPost>,
): Record<string, string | readonly string[] | undefined> {
  return {
    text: post.text,
    content_warning: post.contentWarning,
    "link.title": post.link?.title,
    "link.description": post.link?.description,
    "poll.options": post.poll?.options,
    alt: post.images?.flatMap((image) => image?.alt ?? []),
  };
}

export function textsOf(post: WrittenPost): string[] {
  return Object.values(textFieldsOf(post)).flatMap((texts) => texts ?? []);
}
