import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import type { FeedSource, GroupId, PostId, UserKey } from "../../../../lambdas/contract/ids.ts";
import type { CleaningAnswer } from "../../../../lambdas/contract/media.ts";
import type { ImportedFile } from "../../../../lambdas/media/storage/imported-files.ts";
import type { PostSettings } from "../../../../lambdas/posts/store/post.ts";
import type { NamedPost, Place } from "../../../../lambdas/records/transfer/transfer.ts";

export interface NotedMedia extends ImportedFile {
  readonly place: Place;
  readonly field: string;
  readonly owner: UserKey | GroupId;
  /** Absent for an avatar. */
  readonly postId?: PostId;
}

/** What the check notes of the files, in sections. */
interface Sections {
  /** By key: a line of users.jsonl. */
  user: { line: number; erasedAt: number };
  /** By key: a user whom only other files name. */
  unlisted: Place & { id: string };
  /** By hash. */
  handle: { line: number };
  /** By the name that the files give it, and by its id. */
  post: NamedPost & { line: number };
  /** By name: a reply's parent, or a first post's group and settings. */
  link: PostSettings & { replyTo?: string; group?: GroupId };
  /** By name: the topmost post above a reply that the files tell of. */
  top: { name: string };
  /** By the key of its claim. */
  externalId: { line: number };
  /** By a post's name: where it is first referred to. */
  reference: Place & { field: string };
  /** By name: a post that has replies. */
  parent: object;
  /** By id: where a group is first referred to, and by what name. */
  group: Place & { name: string };
  /** By key or id: a user or a group whose timeline gains posts. */
  source: { source: FeedSource };
  /** By file, and the id that a line has there. */
  id: Place;
  /** By name: the first line that needs another to provide it, and what is wrong if none does. */
  needed: Place & { cause: string };
  provided: object;
  /** By type, user and other user. */
  relation: Place & { limit: number };
  /** By the path that it will be served at. */
  image: NotedMedia;
  /** By a post's id: it has a video. */
  video: object;
  /** By an image's path: how the image fared in the check. */
  cleaning: CleaningAnswer;
}

const ONE_MB = 2 ** 20;

/** An index of the files in a temporary folder. On disk, it lets files of any size be checked in the same memory. */
export class Ledger {
  private readonly unsaved = new Map<string, object>();

  private constructor(
    private readonly level: ClassicLevel<string, object>,
    private readonly remove: () => void,
  ) {}

  static async open(): Promise<Ledger> {
    const folder = await mkdtemp(join(tmpdir(), "fanfare-import-"));
    // LevelDB maps its open files into memory. These are the least that it accepts.
    const level = new ClassicLevel<string, object>(folder, {
      valueEncoding: "json",
      maxOpenFiles: 74,
      maxFileSize: ONE_MB,
    });
    await level.open();
    const remove = (): void => rmSync(folder, { recursive: true, force: true });
    process.once("exit", remove);
    return new Ledger(level, remove);
  }

  get<Section extends keyof Sections>(section: Section, key: string): Sections[Section] | undefined {
    const name = `${section} ${key}`;
    return (this.unsaved.get(name) ?? this.level.getSync(name)) as Sections[Section] | undefined;
  }

  set<Section extends keyof Sections>(section: Section, key: string, value: Sections[Section]): void {
    this.unsaved.set(`${section} ${key}`, value);
  }

  /** Sets a key that is new. Otherwise it returns what the key holds. */
  add<Section extends keyof Sections>(
    section: Section,
    key: string,
    value: Sections[Section],
  ): Sections[Section] | undefined {
    const earlier = this.get(section, key);
    if (!earlier) this.set(section, key, value);
    return earlier;
  }

  /** Moves what has been set to the disk, once there is enough of it. */
  async save(atLeast = 1000): Promise<void> {
    if (this.unsaved.size < atLeast) return;
    await this.level.batch([...this.unsaved].map(([key, value]) => ({ type: "put", key, value })));
    this.unsaved.clear();
  }

  /** In the order of their keys. */
  async *entries<Section extends keyof Sections>(
    section: Section,
  ): AsyncGenerator<[key: string, value: Sections[Section]]> {
    await this.save(0);
    for await (const [name, value] of this.level.iterator({ gte: `${section} `, lt: `${section}!` }))
      yield [name.slice(`${section} `.length), value as Sections[Section]];
  }

  async discard(): Promise<void> {
    await this.level.close();
    process.off("exit", this.remove);
    this.remove();
  }
}
