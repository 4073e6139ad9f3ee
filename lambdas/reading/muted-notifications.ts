import type { StoredNotification } from "../contract/domain-events.ts";
import type { PostId } from "../contract/ids.ts";
import { tableThreadSource } from "../engagement/threads/find-roots.ts";
import { WordMatcher } from "../moderation/word-matcher.ts";
import { filterPosts } from "./filter.ts";
import type { NotificationLoader } from "./load-notifications.ts";
import { postsInMutedThreads } from "./muted-threads.ts";

async function inMutedThreads(loader: NotificationLoader, ids: readonly PostId[]): Promise<Set<PostId>> {
  const { ctx, viewer } = loader;
  return postsInMutedThreads(ctx, tableThreadSource(ctx), viewer, await loader.storedPosts(ids));
}

async function withMutedWords(
  loader: NotificationLoader,
  ids: readonly PostId[],
  fingerprints: Uint8Array,
): Promise<PostId[]> {
  const mutedWords = new WordMatcher(fingerprints);
  const loaded = (await loader.othersPosts(ids)).map(({ original, ...post }) => ({
    ...post,
    mutedWords,
    original: original && { ...original, mutedWords },
  }));
  return filterPosts(loaded).flatMap(({ item }) => (item.mutedByWord ? [item.post.id] : []));
}

/** Those of a type that their user has turned off, from a thread that they have muted, or with a muted word. */
export async function mutedAmong(
  loader: NotificationLoader,
  notifications: readonly StoredNotification[],
): Promise<Set<StoredNotification>> {
  if (notifications.length === 0) return new Set();
  const { mutedTypes = [], mutesThreads, mutedWords } = (await loader.muting()) ?? {};
  const isOff = ({ type }: StoredNotification): boolean => mutedTypes.includes(type);
  const ids = notifications.flatMap((each) => (isOff(each) ? [] : (each.postId ?? [])));
  const mutedPosts = new Set<PostId | undefined>([
    ...(mutesThreads ? await inMutedThreads(loader, ids) : []),
    ...(mutedWords ? await withMutedWords(loader, ids, mutedWords) : []),
  ]);
  return new Set(notifications.filter((each) => isOff(each) || mutedPosts.has(each.postId)));
}
