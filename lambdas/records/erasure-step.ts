import type { StoredAccount } from "../accounts/profiles/account.ts";
import { eraseUserRows } from "../accounts/profiles/user-rows.ts";
import type { UserKey } from "../contract/ids.ts";
import type { MediaContext } from "../media/storage/media-client.ts";
import type { Key, Range } from "../platform/dynamodb/expressions.ts";
import type { Page } from "../platform/dynamodb/table.ts";

const PAGE = 200;

/** Removes a page that has been read. Returns where to go on from, or undefined after the last page. */
type Erase = (account: StoredAccount) => Promise<string | undefined>;

/** Reads one page of a user's records of one kind. Returns undefined if none is left. */
export type ErasureStep = (ctx: MediaContext, user: UserKey, after?: string) => Promise<Erase | undefined>;

interface Paging<Found> {
  list(ctx: MediaContext, user: UserKey, page: { after?: string; limit: number }): Promise<Page<Found>>;
  erase(ctx: MediaContext, found: Found[], account: StoredAccount): Promise<unknown>;
}

export function pageByPage<Found>({ list, erase }: Paging<Found>): ErasureStep {
  return async (ctx, user, after) => {
    const { items, last } = await list(ctx, user, { after, limit: PAGE });
    if (items.length === 0 && last === undefined) return undefined;
    return (account) => erase(ctx, items, account).then(() => last);
  };
}

/** Deletes what it reads, and reads from the top again until nothing is left. */
export function untilEmpty<Found>(
  list: (ctx: MediaContext, user: UserKey, limit: number) => Promise<Found[]>,
  erase: Paging<Found>["erase"],
): ErasureStep {
  return pageByPage({
    async list(ctx, user, { limit }) {
      const items = await list(ctx, user, limit);
      return { items, last: items.length > 0 ? "again" : undefined };
    },
    erase,
  });
}

/** Deletes the rows in a user's range that were written before the erasure, of whichever kinds share that range. */
export function deleteUserRows(keys: { rangeOf(parts: { user: UserKey }): Range }): ErasureStep {
  return pageByPage({
    list: (ctx, user, page) => ctx.core.query<Key>({ ...keys.rangeOf({ user }), ...page }, "strong"),
    erase: (ctx, rows, { erasedAt = 0 }) => eraseUserRows(ctx, rows, erasedAt),
  });
}
