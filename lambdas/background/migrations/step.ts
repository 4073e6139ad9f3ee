import type { CleaningContext } from "../../media/storage/cleaner.ts";
import type { Item } from "../../records/record-type.ts";
import type { TrendContext } from "../../trends/context.ts";

/** The core, feed and bucket tables, the upkeep queue, the images' bucket and the image cleaner. */
export type MigrationContext = CleaningContext & TrendContext;

/**
 * Brings one item of the core table up to date, and ignores items that are not its own. It is called at least once for
 * every item, under live traffic, so the item may have changed since it was read. If it throws, the item is tried again.
 */
export type Step = (ctx: MigrationContext, item: Item) => Promise<void>;
