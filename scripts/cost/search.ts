import { type Audience, GIGABYTE, MONTH_HOURS, STORED_DAYS } from "./audience.ts";
import { prices } from "./prices.ts";
import { type Measurements, totalOf, type Units } from "./units.ts";

/** As `npm run bench -- search` measured it on real tweets. */
const INDEX_BYTES_PER_POST = 403;

/** The alarm on the domain's storage fires above this. */
const USABLE_SHARE = 0.7;
const LEAST_GIGABYTES = 10;

/** A post is indexed when it is made, and when its likes double. They double most often if every post has as many. */
function indexingsPerUser({ posts, likes }: Audience): number {
  return posts > 0 ? posts + Math.min(likes, posts * Math.ceil(Math.log2(1 + likes / posts))) : likes;
}

export function dailySearchUse(audience: Audience, { operations }: Measurements): Units {
  const { users, searches } = audience;
  return totalOf(
    [operations.search_page, users * (searches ?? 0)],
    [operations.indexed_post, searches === undefined ? 0 : users * indexingsPerUser(audience)],
  );
}

/** Dollars a month. The instances are the owner's choice, since no emulator tells what one can serve. */
export function searchBill(audience: Audience): Record<string, number> {
  const { smallInstanceHour, gigabyteMonth } = prices.openSearch;
  const { users, posts, searchInstances = 1, searchInstancePrice = smallInstanceHour } = audience;
  const copies = Math.min(searchInstances, 2);
  const gigabytes = (copies * STORED_DAYS * users * posts * INDEX_BYTES_PER_POST) / GIGABYTE / USABLE_SHARE;
  return {
    OpenSearch:
      searchInstances * MONTH_HOURS * searchInstancePrice +
      Math.max(gigabytes, searchInstances * LEAST_GIGABYTES) * gigabyteMonth,
  };
}
