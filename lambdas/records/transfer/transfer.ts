import type { z } from "zod";
import type { Account, StoredAccount } from "../../accounts/profiles/account.ts";
import type { GroupId, PostId, UserKey } from "../../contract/ids.ts";
import type { Destination } from "../../media/storage/clean-copies.ts";
import type { ImportedFile } from "../../media/storage/imported-files.ts";
import type { MediaPath } from "../../media/storage/media-paths.ts";
import type { Context } from "../../platform/context.ts";
import type { Key, Range } from "../../platform/dynamodb/expressions.ts";
import type { Poll } from "../../posts/store/post.ts";
import type { MediaLine } from "./line-fields.ts";

// How records become lines of an export's files, and back. docs/moving-data.md describes the lines, which are as
// public as the API. `fanfare export` and `fanfare import` supply the exporter, the check and the importer.

/** What an export must know of a user whom an item names by key. */
export interface Person {
  /** Absent while the account is erased. */
  readonly id?: string;
  readonly erasedAt: number;
  readonly handle?: string;
  /** Without the profile, which would fill the memory. */
  readonly account?: StoredAccount;
}

export interface Exporter {
  /** Set in the export of one user, which holds nothing that they may not see. */
  readonly user?: UserKey;
  personOf(key: UserKey): Promise<Person>;
  /** Copies an object of the media bucket into the export, and returns its file's path. Undefined if it is gone. */
  saveObject(key: string): Promise<string | undefined>;
}

export interface Place {
  readonly file: string;
  readonly line?: number;
}

/** What the lines of other files depend on in a post. */
export interface NamedPost {
  readonly id: PostId;
  readonly deleted?: boolean;
  readonly poll?: Pick<Poll, "options" | "multiple">;
}

/** Takes note of one line, before anything is written. */
export interface LineCheck {
  readonly ctx: Context;
  refuse(cause: string): void;
  namesUser(userId: string | null | undefined): void;
  /** For the field `post_id`. */
  namesPost(name: string | null | undefined): void;
  /** The post of this name in the files, or else in the stack. Only for a file that is imported after the posts. */
  findPost(name: string): Promise<NamedPost | undefined>;
  /** For the field `group_id`. */
  namesGroup(name: string | null | undefined): void;
  /** Once all lines are read, this one is refused with `cause` unless some line provides `name`. */
  needs(name: string, cause: string): void;
  provides(name: string): void;
  namesMedia(path: MediaPath, field: string, file: ImportedFile): void;
  addsToTimeline(author: UserKey): void;
  /** Counts a relation towards the user's limit. Returns the earlier line that holds the same one, if any. */
  addsRelation(type: string, from: UserKey, to: UserKey | GroupId, limit?: number): Place | undefined;
  /** Returns the earlier line of this file that has the same id, if any. */
  takesId(id: string): Place | undefined;
}

/** Finds a user's account, unless the stack has erased it and the files are from before that. */
export type FindAccount = (userId: string) => Account | undefined;

export interface Importer {
  readonly ctx: Context;
  /** The id in Fanfare of the post that the files name so. */
  postIdOf(name: string): PostId;
  readAccounts(userIds: readonly string[]): Promise<FindAccount>;
  placeMedia(path: MediaPath, line: MediaLine, destination: Destination): Promise<unknown>;
}

/** A line is `skipped` if it is by or about a user whom the stack has erased. */
export type Outcome = "added" | "present" | "skipped";

export interface TransferFile<
  Row = Key,
  Schema extends z.ZodType<object, object> = z.ZodType<object, object>,
> {
  /** Without `.jsonl`. */
  readonly name: string;
  readonly schema: Schema;
  /** When it is imported. By default that is after the posts. */
  readonly stage?: "before posts" | "with posts";
  readonly maxLines?: number;
  /** Undefined for an item that has ended, or that an unfinished erasure has yet to remove. */
  lineOf(row: Row, exporter: Exporter): Promise<z.input<Schema> | undefined>;
  check?(line: z.output<Schema>, check: LineCheck): void | Promise<void>;
  /** Adds only what the stack lacks, so that an import can be stopped and run again at any point. */
  write(lines: z.output<Schema>[], importer: Importer): Promise<Outcome[]>;
  /** A second pass over the lines, once every file has been written. */
  finish?(lines: z.output<Schema>[], importer: Importer): Promise<unknown>;
}

/** Infers the types of a file's lines from its schema. */
export function transferFile<Row, Schema extends z.ZodType<object, object>>(
  file: TransferFile<Row, Schema>,
): TransferFile<Row> {
  return file;
}

/** Where the export of one user finds their items. */
interface ItemsOfUser {
  rangesOf?(user: UserKey): Range[];
  /** For items outside the user's own partitions. */
  find?(ctx: Context, user: UserKey, limit: number): AsyncIterable<Key[]>;
}

export interface Transfer<Row = Key> {
  /** Accounts and posts need more of the tools than this interface gives, so their files are in scripts/operate/transfer. */
  readonly files: readonly TransferFile<Row>[] | "in the tools";
  readonly ofUser: ItemsOfUser | "left out";
  /** An export scans only the core table. This reads all the items of a kind that is kept elsewhere. */
  readAll?(ctx: Context): Promise<Row[]>;
}
