// The model says what docs/api.md promises, as plainly as it can. The stories, the fault sweep and `replay --verify`
// all compare the API with it. Change it only where the promise changes, never to fit what the product does.
import { Relation } from "./relation.ts";

/** A user's id. */
export type User = string;

export const DAY_MS = 86_400_000;

type Visibility = "public" | "followers" | "mentioned" | "self";
type ReplyPolicy = "everyone" | "following" | "mentioned" | "nobody";

/** Who may see a thread, besides those who wrote in it. */
export type Audience = Visibility | "members" | "nobody";

export type Access = "open" | "closed" | "secret";
export type Role = "owner" | "admin" | "member" | "requested" | "invited" | "banned";

interface RoleCause extends Pick<Activity, "type" | "actor"> {
  /** Whose role it is. */
  readonly user: User;
  /** Who was notified. */
  readonly recipient: User;
}

/** A deleted group stays, since its posts name it. */
export interface Group {
  readonly id: string;
  name: string;
  access: Access;
  description?: string | null;
  avatar_url?: string | null;
  custom?: unknown;
  /** Members are in the order in which they joined. */
  readonly roles: Map<User, Role>;
  /** The requests, invitations and acceptances by which users came by the roles that they have now. */
  causes?: RoleCause[];
  /** When each user first asked, was invited and was accepted. A repeat keeps that time, whichever admin has a part in it. */
  firstAt?: Map<User, Partial<Record<Activity["type"], number>>>;
  deleted?: boolean;
}

export interface Profile {
  name?: string | null;
  handle?: string | null;
  bio?: string | null;
  custom?: unknown;
  server_custom?: unknown;
  avatar_url?: string | null;
}

/** A type that is not named is on. */
type Switches = Partial<Record<Activity["type"], boolean>>;

export interface Preferences {
  readonly muted_words: readonly string[];
  readonly notifications: Switches;
  readonly push: Switches;
  readonly custom: unknown;
}

export type Platform = "apns" | "fcm";

/** An image or a video, with as many of the API's fields as a test wants compared. */
export interface Media {
  readonly media_id?: string;
  readonly alt?: string | null;
}

interface Link {
  readonly url: string;
  readonly title: string;
  readonly description?: string | null;
  readonly image?: Media | null;
}

interface Poll {
  readonly options: readonly string[];
  readonly multiple?: boolean;
  readonly closesAt: number;
}

export interface Mention {
  readonly user: User;
  readonly handle: string;
  /** An edit added it, so it notifies even if its post was imported. */
  readonly isAdded?: boolean;
}

/** A post, reply or repost. A deleted one stays, since it may keep its place in a thread. */
export interface Post {
  readonly id: string;
  readonly author: User;
  readonly createdAt: number;
  text: string;
  custom?: unknown;
  media?: readonly Media[];
  contentWarning?: string | null;
  link?: Link | null;
  poll?: Poll;
  geo?: { readonly country: string; readonly city?: string | null } | null;
  category?: string | null;
  mentions?: readonly Mention[];
  replyTo?: Post;
  quoteOf?: Post;
  repostOf?: Post;
  /** These two are never set on a reply, which has its root's. */
  visibility?: Visibility;
  replyPolicy?: ReplyPolicy;
  /** A reply is in its root's group, and a repost is in none. */
  group?: Group;
  /** It was imported or back-dated, so it notified nobody. */
  imported?: boolean;
  deleted?: boolean;
  /** A reply's place in its thread. */
  thread?: {
    readonly root: Post;
    /** The root's audience when the reply was written. */
    readonly audience: Audience;
    /** Whom the root mentioned then. */
    readonly mentioned?: readonly User[];
    /** Whether the authors of the parent and the root see it even if its writer is private. */
    readonly reachesAnswered: boolean;
  };
  /** The thread's author has hidden this reply. */
  hidden?: boolean;
  /** Once a root's author has been erased: `public` if it was, and otherwise `nobody`. */
  finalAudience?: Audience;
  /** Its author was erased with `signed_in_only` set, so its thread is never shown signed out. */
  finalSignedInOnly?: boolean;
}

/** Something that `actor` did, of which another user is notified for as long as it holds. */
export interface Activity {
  readonly type:
    | "like"
    | "repost"
    | "reply"
    | "quote"
    | "mention"
    | "follow"
    | "follow_request"
    | "follow_accepted"
    | "group_request"
    | "group_invitation"
    | "group_accepted";
  readonly actor: User;
  readonly post?: Post;
  readonly group?: Group;
  readonly at: number;
}

export interface ReadMark {
  readonly upTo: number;
  /** Whether an activity had arrived in the list that was marked. */
  readonly hadArrived: (activity: Activity) => boolean;
}

/** A report loses its reporter or its subject when that user is erased. */
export interface Report {
  reporter: User | null;
  subject: User | null;
  readonly post?: Post;
  readonly group?: Group;
  readonly reason: string;
  readonly comment?: string;
  resolved?: boolean;
}

const wordsOf = (text: string): string => ` ${text.toLowerCase().match(/\w+/g)?.join(" ")} `;

/** The state of a community. The actions change it, and the other files say what the API must show of it. */
export class Model {
  /** The time of the next action. */
  now = 0;
  /** The setting `reactions`. The first is a plain like. */
  kindsOfLike: readonly string[] = ["❤️", "👍", "🔥", "😂", "😮", "😢"];

  readonly profiles = new Map<User, Profile>();
  /** By handle in lower case. One that was given up is reserved `until` a time. */
  readonly handles = new Map<string, { readonly owner: User; readonly until?: number }>();
  readonly private = new Set<User>();
  readonly signedInOnly = new Set<User>();
  readonly suspended = new Set<User>();
  /** Those who have not signed in since their erasure. */
  readonly erased = new Set<User>();
  readonly erasedAt = new Map<User, number>();

  readonly follows = new Relation<User, User>();
  readonly requests = new Relation<User, User>();
  readonly blocks = new Relation<User, User>();
  readonly mutes = new Relation<User, User>();

  readonly groups: Group[] = [];
  /** From a group to its posts and replies. */
  readonly groupPosts = new Relation<Group, Post>();

  readonly posts: Post[] = [];
  readonly authorship = new Relation<User, Post>();
  /** From a post to its direct replies. */
  readonly replies = new Relation<Post, Post>();
  /** With the kind that was asked for, if any. */
  readonly likes = new Relation<User, Post, string>();
  /** From a user to the original. */
  readonly reposts = new Relation<User, Post>();
  readonly bookmarks = new Relation<User, Post>();
  readonly pins = new Relation<User | Group, Post>();
  /** With the choices, in order. */
  readonly votes = new Relation<User, Post, readonly number[]>();
  readonly dismissals = new Relation<User, Post>();
  /** What For You has shown to each user. It remembers that for a day, which no test outlasts. */
  readonly served = new Relation<User, Post>();
  /** The id of the post at each reader's reading position. */
  readonly markers = new Map<User, string>();

  /** By recipient, and then by what makes two activities the same. Those that were undone stay. */
  readonly activities = new Map<User, Map<string, Activity>>();
  readonly readMarks = new Relation<User, ReadMark>();
  /** From a user to a thread's first post. */
  readonly mutedThreads = new Relation<User, Post>();
  readonly preferences = new Map<User, Preferences>();
  /** From a user to their tokens. */
  readonly devices = new Relation<User, string, Platform>();

  readonly reports: Report[] = [];
  blocklist: readonly string[] = [];

  /** Whether the text has the phrase's words, whole and in a row. This is enough for English with no apostrophes. */
  hasPhrase(text: string, phrase: string): boolean {
    return wordsOf(text).includes(wordsOf(phrase));
  }

  add(post: Post): void {
    this.posts.push(post);
    this.authorship.add(post.author, post);
    if (post.replyTo) this.replies.add(post.replyTo, post);
    if (post.group) this.groupPosts.add(post.group, post);
  }
}
