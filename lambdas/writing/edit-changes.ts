import { isDeepStrictEqual } from "node:util";
import { groupOf } from "../contract/ids.ts";
import type { RepeatedPoll } from "../contract/polls.ts";
import { BLANK_POST, type PostEdit } from "../contract/posts.ts";
import { isBlank } from "../contract/visible-text.ts";
import { NOT_AN_IMAGE } from "../media/processing/refusal.ts";
import { invalidMedia, secondVideo } from "../media/storage/clean-copies.ts";
import { Problem } from "../platform/errors.ts";
import { attachedIdsOf, attachmentsOf } from "../posts/store/attachments.ts";
import {
  type AttachedMedia,
  settingsOf,
  storedReplyPolicy,
  storedVisibility,
  type WrittenPost,
} from "../posts/store/post.ts";
import { bodyOf, closingTimeOf, unlessBlank } from "../posts/store/post-body.ts";
import type { Edit } from "../posts/store/post-store.ts";
import type { PostFacts } from "../reading/visibility.ts";
import { refuseOtherSettings, refuseVisibilityInGroup } from "./check-post.ts";

// What an edit really changes in a post, as it is to be stored. A field to remove is present as undefined.

/** The stored name of each field that an edit replaces whole. */
const REPLACED = {
  text: "text",
  media_ids: "mediaIds",
  geo: "geo",
  category: "category",
  custom: "custom",
  content_warning: "contentWarning",
  link: "link",
} as const satisfies Partial<Record<keyof PostEdit, keyof Edit>>;

/** The table drops undefined attributes, and keeps no order among the others. */
function isSameValue(one: unknown, other: unknown): boolean {
  const asStored = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));
  return isDeepStrictEqual(asStored(one), asStored(other));
}

function differences(post: WrittenPost, wanted: Edit): Edit {
  return Object.fromEntries(
    Object.entries(wanted).filter(([field, value]) => !isSameValue(value, post[field as keyof Edit])),
  );
}

export function settingChangesOf(facts: PostFacts<WrittenPost>, edit: PostEdit): Edit {
  const { post } = facts;
  if (edit.group_id !== undefined && edit.group_id !== (groupOf(post.id) ?? null))
    throw new Problem("invalid_request", "group_id: a post cannot be moved into or out of a group");
  if (post.replyTo) {
    refuseOtherSettings(edit, facts);
    return {};
  }
  if (groupOf(post.id)) refuseVisibilityInGroup(edit);
  const { visibility, reply_policy } = { ...settingsOf(post), ...edit };
  return differences(post, {
    visibility: storedVisibility(visibility),
    replyPolicy: storedReplyPolicy(reply_policy),
  });
}

function isSamePoll({ id, poll }: WrittenPost, given: RepeatedPoll | null): boolean {
  if (!poll || !given) return !poll && !given;
  const closesAt = closingTimeOf(id, poll);
  const texts = given.options?.map((option) => (typeof option === "string" ? option : Object(option).text));
  return (
    isSameValue(texts ?? poll.options, poll.options) &&
    (given.closes_in_seconds ?? poll.seconds) === poll.seconds &&
    (given.closes_at === undefined || Date.parse(given.closes_at) === closesAt) &&
    (given.multiple ?? Boolean(poll.multiple)) === Boolean(poll.multiple)
  );
}

export function contentChangesOf(post: WrittenPost, edit: PostEdit): Edit {
  const given = bodyOf({ ...edit, text: edit.text ?? post.text, poll: null });
  const fields = Object.entries(REPLACED).flatMap(([name, field]) =>
    edit[name as keyof PostEdit] === undefined ? [] : [field],
  );
  const changes = differences(post, Object.fromEntries(fields.map((field) => [field, given[field]])));
  if (edit.poll !== undefined && !isSamePoll(post, edit.poll))
    throw new Problem("poll_is_fixed", "poll: cannot be added, changed or removed");
  if (post.poll && "text" in changes)
    throw new Problem("poll_is_fixed", "text: cannot be changed in a post with a poll");
  const { text, mediaIds, custom, link, poll } = { ...post, ...changes };
  if (isBlank(text) && !(mediaIds || custom || link || poll))
    throw new Problem("invalid_request", `text: ${BLANK_POST}`);
  return changes;
}

/** The change to the details of a post's images. `added` has those of the edit's uploads, by media id. */
export function mediaChangesOf(
  post: WrittenPost,
  content: Edit,
  { alt = {} }: PostEdit,
  added: ReadonlyMap<string, AttachedMedia>,
): Edit {
  const ids = attachedIdsOf({ ...post, ...content });
  const stranger = Object.keys(alt).find((id) => !ids.includes(id));
  if (stranger) throw new Problem("invalid_request", `alt: ${stranger} is not among the post's media`);
  const held = new Map(attachmentsOf(post).map(({ mediaId, details }) => [mediaId, details]));
  const images = ids.map((id) => {
    if (!held.has(id) && !added.has(id))
      throw invalidMedia("media_ids", id, "has just been removed by another edit");
    const details = held.has(id) ? held.get(id) : added.get(id);
    if (alt[id] === undefined) return details ?? null;
    if (!details) throw invalidMedia("alt", id, "has not been processed, so it cannot be described");
    return { ...details, alt: unlessBlank(alt[id]) };
  });
  const [video, second] = ids.filter((_, n) => images[n]?.video);
  const linkImage = { ...post, ...content }.link?.mediaId;
  if (linkImage && [video, second].includes(linkImage))
    throw invalidMedia("link.media_id", linkImage, NOT_AN_IMAGE);
  if (second) throw secondVideo("media_ids", second);
  const unchanged = isSameValue(
    images,
    [...held.values()].map((details) => details ?? null),
  );
  return unchanged ? {} : { images: images.length > 0 ? images : undefined };
}
