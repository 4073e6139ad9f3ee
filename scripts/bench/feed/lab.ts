import type { FeedPage } from "../../../lambdas/contract/feed.ts";
import type { UploadRequest } from "../../../lambdas/contract/media.ts";
import type { Post } from "../../../lambdas/contract/posts.ts";
import { inParallel } from "../../../lambdas/platform/batching.ts";
import { followRecordsOf, sendFollows } from "../../load/replay/send-follows.ts";
import { sendPosts } from "../../load/replay/send-posts.ts";
import { newRunId, submissionsOf } from "../../load/replay/submissions.ts";
import type { PostRow } from "../../load/workload.ts";
import { type LocalStack, type LocalStackOptions, startLocalStack } from "../../local/stack.ts";
import { connect, type Target } from "../../target/target.ts";
import { type Figure, millisecondsOf } from "../figures.ts";
import { picture } from "../media/picture.ts";
import { functionGroups, usedBetween } from "../usage.ts";

export interface Cost {
  readonly readUnits: number;
  readonly writeUnits: number;
}

export interface Metered<Body> extends Cost {
  readonly body: Body;
  readonly roundTrips: number;
}

interface AnyPage {
  readonly items: readonly unknown[];
  readonly partial?: boolean;
}

/** Of about the length of a usual post. */
export const TEXT = "Just shipped the new release, and it went better than we had dared to hope. ".repeat(2);

export function named(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, n) => `${prefix}-${n}`);
}

/** A local stack, with the moves that the feed's measurements are made of. */
export class Lab {
  private readonly tokens = new Map<string, string>();

  constructor(
    readonly stack: LocalStack,
    readonly target: Target,
  ) {}

  static async run(options: LocalStackOptions, measure: (lab: Lab) => Promise<Figure[]>): Promise<Figure[]> {
    const stack = await startLocalStack(options);
    try {
      return await measure(new Lab(stack, await connect({ url: stack.url })));
    } finally {
      await stack.stop();
    }
  }

  async request<Body>(user: string, method: string, path: string, json?: object): Promise<Metered<Body>> {
    const token = this.tokens.get(user) ?? (await this.stack.token(user));
    this.tokens.set(user, token);
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(this.stack.url + path, { method, headers, body: JSON.stringify(json) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    const metered = (name: string): number => Number(response.headers.get(`x-local-${name}`) ?? Number.NaN);
    return {
      body: JSON.parse(text || "null"),
      readUnits: metered("read-units"),
      writeUnits: metered("write-units"),
      roundTrips: metered("round-trips"),
    };
  }

  /** Fails unless the page holds `expected` items, so that no figure comes from a short one. */
  async list<Page extends AnyPage>(reader: string, path: string, expected = 20): Promise<Metered<Page>> {
    const page = await this.request<Page>(reader, "GET", path);
    const { items, partial } = page.body;
    if (items.length !== expected || partial)
      throw new Error(`A page had ${items.length} of ${expected} items: ${path}`);
    return page;
  }

  /** The same, from a container that holds nothing. */
  async coldList<Page extends AnyPage>(
    reader: string,
    path: string,
    expected?: number,
  ): Promise<Metered<Page>> {
    for (const api of ["feed-api", "posts-api", "people-api"]) await this.stack.recycleContainers(api);
    return this.list(reader, path, expected);
  }

  page(reader: string, query = "", expected?: number): Promise<Metered<FeedPage>> {
    return this.list(reader, `/v1/feed?${query}`, expected);
  }

  coldPage(reader: string, query = "", expected?: number): Promise<Metered<FeedPage>> {
    return this.coldList(reader, `/v1/feed?${query}`, expected);
  }

  async post(author: string, fields: object = {}): Promise<Post> {
    return (await this.request<Post>(author, "POST", "/v1/posts", { text: TEXT, ...fields })).body;
  }

  async upload(author: string, file: Buffer, request: Partial<UploadRequest> = {}): Promise<string> {
    type Form = { media_id: string; upload: { url: string; fields: Record<string, string> } };
    const { body } = await this.request<Form>(author, "POST", "/v1/media", {
      content_type: "image/png",
      ...request,
    });
    const form = new FormData();
    for (const [name, value] of Object.entries(body.upload.fields)) form.set(name, value);
    form.set("file", new Blob([new Uint8Array(file)]));
    await fetch(body.upload.url, { method: "POST", body: form });
    return body.media_id;
  }

  async postWithImage(author: string): Promise<Post> {
    return this.post(author, {
      media_ids: [await this.upload(author, await picture(2, 2).png().toBuffer(), { alt: TEXT })],
    });
  }

  async like(reader: string, posts: readonly Post[]): Promise<void> {
    await inParallel(posts, (post) => this.request(reader, "POST", `/v1/posts/${post.post_id}/like`));
    await this.stack.drained();
  }

  /** Everyone in `followers` follows everyone in `followees`, by import. */
  async follow(followers: readonly string[], followees: readonly string[], active = true): Promise<void> {
    const follows = followees.flatMap((followee) =>
      followers.map((follower) => ({ follower, followee, active })),
    );
    await sendFollows(this.target, followRecordsOf(follows));
    await this.stack.drained();
  }

  /** One post by each author through the stream, a second apart, the last `ageMs` old. */
  submit(authors: readonly string[], ageMs = 0): Promise<void> {
    const last = Date.now() - ageMs;
    return this.submitRows(
      authors.map((author, n) => ({ author, createdAt: last - (authors.length - 1 - n) * 1000 })),
    );
  }

  async submitRows(rows: readonly Omit<PostRow, "text">[]): Promise<void> {
    const posts = rows.map((row) => ({ createdAt: Date.now(), ...row, text: TEXT }));
    await sendPosts(this.target, submissionsOf(newRunId(), posts), {
      speed: Number.POSITIVE_INFINITY,
      shiftMs: 0,
    });
    await this.stack.drained();
  }

  /** What one post by `author` costs from request to last delivery. */
  costOfPost(author: string): Promise<Cost> {
    return this.costOf(() => this.post(author));
  }

  /** What some requests cost, with all that they set off but trends. */
  async costOf(requests: () => Promise<unknown>): Promise<Cost> {
    const before = this.stack.usage();
    await requests();
    await this.stack.drained();
    const used = usedBetween(before, this.stack.usage(), functionGroups.feeds, 1);
    return { readUnits: used.read_units, writeUnits: used.write_units };
  }

  /** From sending a post until a follower's feed has it. */
  timeToDeliver(author: string, follower: string): Promise<number> {
    return millisecondsOf(async () => {
      const { post_id } = await this.post(author);
      for (let reads = 0; reads < 5000; reads++) {
        const { body } = await this.request<FeedPage>(follower, "GET", "/v1/feed?limit=1");
        if (body.items[0]?.post_id === post_id) return;
      }
      throw new Error("A post was never delivered");
    });
  }
}
