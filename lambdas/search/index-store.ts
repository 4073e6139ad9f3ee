import { indexBehind } from "../contract/search.ts";
import { chunk } from "../platform/batching.ts";
import { env } from "../platform/config.ts";
import type { StoredPost } from "../posts/store/post.ts";
import { documentOf, fieldMappings, isIndexed } from "./document.ts";
import { type EngineContext, engineFailure } from "./engine.ts";

// Writes go through an alias and require it. Otherwise a write to a lost index would make a new one, with no mapping.

/** Even the longest posts then make a request of well under the 10 MiB that a small instance takes. */
const POSTS_PER_CALL = 50;

/** The call waits until every shard has started. */
const CREATION_MS = 40_000;

/** A document that holds nothing. Its version is the time at which the index was last known to be whole. */
const HEARTBEAT = "heartbeat";

/** 409 means that a later revision is there. 404 means that there is no index, and the next will be filled from the table. */
const HARMLESS_STATUSES = [404, 409];

/** Replaces the index with an empty one. */
export async function resetIndex({ engine }: EngineContext): Promise<void> {
  const index = indexBehind(env("searchIndex"));
  const settings = {
    number_of_shards: Number(env("searchShards")),
    auto_expand_replicas: "0-1",
    refresh_interval: "1s",
    // A search for the latest posts can then stop at its first hits.
    sort: { field: "id", order: "desc" },
  } as const;
  const mappings = { dynamic: "strict", _source: { enabled: false }, properties: fieldMappings } as const;
  const body = { settings, mappings, aliases: { [env("searchIndex")]: {} } };
  await engine.call((client) => client.indices.delete({ index }, { ignore: [404] }));
  await engine.call((client) => client.indices.create({ index, body }, { requestTimeout: CREATION_MS }));
}

export async function writeHeartbeat({ engine }: EngineContext, time: number): Promise<void> {
  const heartbeat = { index: env("searchIndex"), id: HEARTBEAT, body: {}, require_alias: true };
  await engine.call((client) =>
    client.index({ ...heartbeat, version: time, version_type: "external" }, { ignore: [409] }),
  );
}

/** Zero if the index or its heartbeat is missing. */
export async function readHeartbeat({ engine }: EngineContext): Promise<number> {
  const heartbeat = { index: env("searchIndex"), id: HEARTBEAT };
  return (await engine.call((client) => client.get(heartbeat, { ignore: [404] })))._version ?? 0;
}

/** Writes each post's document, unless the index has a later revision. A new count raises no revision, so an equal one is replaced. */
export async function indexPosts({ engine }: EngineContext, posts: readonly StoredPost[]): Promise<void> {
  for (const some of chunk(posts.filter(isIndexed), POSTS_PER_CALL)) {
    const body = some.flatMap((post) => [
      { index: { _id: post.id, version: post.revision, version_type: "external_gte" } },
      documentOf(post),
    ]);
    const { items } = await engine.call((client) =>
      client.bulk({ index: env("searchIndex"), require_alias: true, body }),
    );
    const failed = items
      .map(({ index }) => index)
      .find((item) => item?.error && !HARMLESS_STATUSES.includes(item.status));
    if (!failed) continue;
    // An error's reason may quote the document.
    const cause = `${failed.error?.type} for ${failed._id}`;
    throw failed.status === 400 ? new Error(`The engine refused a document: ${cause}`) : engineFailure(cause);
  }
}
