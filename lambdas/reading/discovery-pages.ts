import { isPresent, type StoredAccount } from "../accounts/profiles/account.ts";
import { authorOf, type PostId, type UserKey } from "../contract/ids.ts";
import { authorCapOf, spreadAuthors } from "../feed/ranking/variety.ts";
import { filterPosts, type VisiblePost } from "./filter.ts";
import { loadPublicPosts } from "./load-posts.ts";
import type { Viewer } from "./viewer.ts";
import { isSignedOut } from "./viewer.ts";
import { isOpenToAll } from "./visibility.ts";

// Pages of For You and explore. Their candidates come in an order of their own, and from anybody.

const MAX_ROUNDS = 4;
/** How many posts one request may load beyond its `limit`. */
const MAX_EXTRA = 100;

interface Choosing<Candidate> {
  readonly viewer: Viewer;

  /** Best first. */
  readonly candidates: readonly Candidate[];
  readonly limit: number;
  /** What else a list asks of a post. */
  belongs(post: VisiblePost): boolean;
  /** Finds those to leave out for a reason that takes a read. It runs while their posts are loaded. */
  findUnwanted?(some: readonly Candidate[]): Promise<readonly PostId[]>;
}

export interface ChosenPage<Candidate> {
  readonly shown: (Candidate & { readonly post: VisiblePost })[];
  /** Those that were loaded, and may not be shown. */
  readonly rejected: Candidate[];
  /** What is left for later pages, best first. */
  readonly rest: Candidate[];
}

/** Goes by the accounts and the group as they are now, since a post's copied flags lag behind them. */
function isDiscoverable({ item }: VisiblePost, own: StoredAccount | undefined): boolean {
  const author = item.relationships.has("self") ? own : item.author;
  return (
    isPresent(author) &&
    !author.suspended &&
    isOpenToAll({ ...item, author }) &&
    !item.relationships.has("mute") &&
    !item.mutedByWord
  );
}

/** Those whom the viewer has muted, or has a block with. For a viewer with hundreds of them, it is only some. */
export async function restrictedBy(viewer: Viewer): Promise<ReadonlySet<UserKey>> {
  return isSignedOut(viewer) ? new Set() : viewer.relationships.firstRestricted();
}

/** Loads the best candidates, with few of each author, and replaces those that fail until the page is full. */
export async function choosePage<Candidate extends { readonly id: PostId }>(
  choosing: Choosing<Candidate>,
): Promise<ChosenPage<Candidate>> {
  const { viewer, limit, belongs, findUnwanted } = choosing;
  // This only saves loading posts that would fail.
  const restricted = await restrictedBy(viewer);
  let open = choosing.candidates.filter(({ id }) => !restricted.has(authorOf(id)));
  const passed = new Map<PostId, VisiblePost>();
  const rejected: Candidate[] = [];
  const inTurn = (): Candidate[] => spreadAuthors(open, authorCapOf(limit));

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const unloaded = (some: Candidate[]): Candidate[] => some.filter(({ id }) => !passed.has(id));
    const queue = inTurn();
    if (unloaded(queue.slice(0, limit)).length === 0) break;
    // Where some have failed, more are likely to, so load spares.
    const room = limit + MAX_EXTRA - passed.size - rejected.length;
    const some = unloaded(queue.slice(0, limit + rejected.length)).slice(0, room);
    const ids = some.map(({ id }) => id);
    const [loaded, unwanted, accounts] = await Promise.all([
      loadPublicPosts(viewer, ids),
      findUnwanted?.(some),
      viewer.posts.authors(ids.map(authorOf).filter((author) => author === viewer.key)),
    ]);
    for (const post of filterPosts(loaded))
      if (
        isDiscoverable(post, accounts.get(viewer.key)) &&
        belongs(post) &&
        !unwanted?.includes(post.item.post.id)
      )
        passed.set(post.item.post.id, post);
    const failed = new Set(unloaded(some));
    rejected.push(...failed);
    open = open.filter((candidate) => !failed.has(candidate));
  }

  const shown: ChosenPage<Candidate>["shown"] = [];
  for (const candidate of inTurn().slice(0, limit)) {
    const post = passed.get(candidate.id);
    // Passing over one that was not loaded could give an author more than their share.
    if (!post) break;
    shown.push({ ...candidate, post });
  }
  const isShown = new Set(shown.map(({ id }) => id));
  return { shown, rejected, rest: open.filter(({ id }) => !isShown.has(id)) };
}
