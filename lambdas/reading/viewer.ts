import { signIn } from "../accounts/auth/sign-in.ts";
import {
  OperatorRelationships,
  RelationshipReader,
  type Relationships,
  SELF,
} from "../accounts/graph/relationships.ts";
import type { Muting } from "../accounts/profiles/muting.ts";
import { type GroupId, type UserKey, userKeyOf } from "../contract/ids.ts";
import { RoleReader } from "../groups/role-reader.ts";
import { WordMatcher } from "../moderation/word-matcher.ts";
import type { Context } from "../platform/context.ts";
import type { Caller } from "../platform/http/caller.ts";
import type { CacheContext } from "../posts/cache/memory/cache-context.ts";
import { PostReader } from "../posts/cache/memory/post-reader.ts";

const FOLLOWING: Relationships = new Set(["follow"]);

/** Who is reading, and what the request already knows of their relationships. */
export interface Viewer {
  readonly ctx: Context;
  readonly key: UserKey;
  readonly posts: PostReader;
  readonly relationships: RelationshipReader;
  /** What holds towards everyone: that the viewer is an operator, or is signed out. */
  readonly standing: Relationships;
  readonly roles: Pick<RoleReader, "read">;
  /** Groups that the viewer is known to be a member of without a read. */
  readonly knownGroups: ReadonlySet<GroupId>;
  /** Absent if the viewer has none. */
  readonly mutedWords?: WordMatcher;
  readonly mutesThreads?: true;
  /** The viewer's relationships to an author, if they are known without a read. */
  knownRelationships(author: UserKey): Relationships | undefined;
}

export function viewerOf(ctx: Context, key: UserKey, posts: PostReader): Viewer {
  return {
    ctx,
    key,
    posts,
    relationships: new RelationshipReader(ctx, key),
    standing: new Set(),
    roles: new RoleReader(ctx, key),
    knownGroups: new Set(),
    knownRelationships: (author) => (author === key ? SELF : undefined),
  };
}

export async function openViewer(ctx: CacheContext, key: UserKey): Promise<Viewer> {
  return viewerOf(ctx, key, await PostReader.open(ctx, key));
}

export async function signInViewer(ctx: CacheContext, caller: Caller): Promise<Viewer> {
  const [viewer, account] = await Promise.all([
    openViewer(ctx, userKeyOf(caller.userId)),
    signIn(ctx, caller),
  ]);
  return knowingMuting(viewer, account);
}

/** A viewer who will be shown posts needs this, from their account or their view. */
export function knowingMuting(viewer: Viewer, { mutedWords, mutesThreads }: Muting = {}): Viewer {
  return { ...viewer, mutedWords: mutedWords && new WordMatcher(mutedWords), mutesThreads };
}

export async function openOperator(ctx: CacheContext, { userId }: Caller): Promise<Viewer> {
  const key = userKeyOf(userId);
  return {
    ...(await openViewer(ctx, key)),
    relationships: new OperatorRelationships(ctx, key),
    standing: new Set(["operator"]),
    knownRelationships: () => undefined,
  };
}

export function isSignedOut({ standing }: Viewer): boolean {
  return standing.has("signed-out");
}

export function knowingRelationships(viewer: Viewer, author: UserKey, relationships: Relationships): Viewer {
  return {
    ...viewer,
    knownRelationships: (other) => (other === author ? relationships : viewer.knownRelationships(other)),
  };
}

/** Trusts a current view's follows. A block ends follows both ways, so those authors need no further check. */
export function knowingFollows(viewer: Viewer, followed: ReadonlySet<UserKey>): Viewer {
  return {
    ...viewer,
    knownRelationships: (author) =>
      viewer.knownRelationships(author) ?? (followed.has(author) ? FOLLOWING : undefined),
  };
}
