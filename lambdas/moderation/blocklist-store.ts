import { randomInt } from "node:crypto";
import { inParallel } from "../platform/batching.ts";
import type { Context } from "../platform/context.ts";
import { isAtMost, type Key } from "../platform/dynamodb/expressions.ts";
import { keyFormat } from "../platform/dynamodb/key-format.ts";
import { SHARDS } from "../platform/dynamodb/key-ranges.ts";
import { updateInOrder } from "../platform/dynamodb/ordered-update.ts";
import { fingerprintsOf, WordMatcher } from "./word-matcher.ts";

export interface StoredBlocklist {
  readonly words: string[];
  readonly version: number;
}

export const blocklistKeys = keyFormat("settings", "blocklist");

/** Every post reads the list's version, so that is kept apart from the list, in several copies. */
export const blocklistVersionKeys = keyFormat("blocklist#{copy}", "version");

const versionKey = (copy: string | number): Key => blocklistVersionKeys.keyOf({ copy });

/** Reload this often anyway, in case a request stored a list and crashed before raising the version. */
const MAX_CACHED_MS = 60_000;

export async function readBlocklist(ctx: Context): Promise<StoredBlocklist> {
  return (
    (await ctx.core.get<StoredBlocklist>(blocklistKeys.keyOf({}), "strong")) ?? { words: [], version: 0 }
  );
}

export async function writeBlocklist(ctx: Context, words: readonly string[]): Promise<void> {
  const { version = 0 } =
    (await updateInOrder<StoredBlocklist>(ctx.core, blocklistKeys.keyOf({}), "version", {
      set: { words },
    })) ?? {};
  await inParallel(SHARDS, (copy) =>
    ctx.core.put({ ...versionKey(copy), version }, isAtMost("version", version)),
  );
}

/** A container's copy of the blocklist, ready for matching. */
export class CachedBlocklist {
  private cached?: { readonly matcher: WordMatcher; readonly version: number; readonly readAt: number };

  constructor(private readonly ctx: Context) {}

  /** The list as it is now, for one read unit unless it has changed. */
  async current(): Promise<WordMatcher> {
    const now = Date.now();
    if (this.cached && now < this.cached.readAt + MAX_CACHED_MS) {
      const copy = await this.ctx.core.get<{ version: number }>(
        versionKey(randomInt(SHARDS.length)),
        "strong",
      );
      if ((copy?.version ?? 0) <= this.cached.version) return this.cached.matcher;
    }
    const { words, version } = await readBlocklist(this.ctx);
    const matcher =
      version === this.cached?.version ? this.cached.matcher : new WordMatcher(fingerprintsOf(words));
    this.cached = { matcher, version, readAt: now };
    return matcher;
  }
}
