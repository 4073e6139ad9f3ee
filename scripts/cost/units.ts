/** What one operation uses, with everything that it sets off in the background. */
export interface Units {
  readonly read_units: number;
  readonly write_units: number;
  readonly invocations: number;
  readonly gb_seconds: number;
  readonly log_bytes: number;
  readonly api_requests: number;
  readonly response_bytes: number;
  readonly queue_requests: number;
  /** Each is under the kilobyte that Kinesis bills a record as. */
  readonly stream_records: number;
}

type Operation =
  | "page"
  | "returning_page"
  | "poll"
  | "post"
  /** One post's fan-out, for each follower of its author. */
  | "follower"
  | "like"
  | "follow"
  /** With `sharedCache`. */
  | "cached_page"
  | "cached_like"
  | "trend_list"
  /** A first page, whose walk reaches its bounds. */
  | "for_you_page"
  | "explore_page"
  /** A socket's address, opening and closing. */
  | "connection"
  | "keep_alive"
  /** An empty poll with the unread count. */
  | "catch_up"
  | "signal"
  /** A sweep for a celebrity's post, before the sockets that it reads. */
  | "round"
  | "search_page"
  /** Writing one post to the search index. */
  | "indexed_post"
  | "bus_event"
  /** Counting a post that has a tick to itself. */
  | "trends_lone_post"
  /** A post's share of building the trends' larger buckets. */
  | "trend_roll_ups";

export type Operations<Name extends Operation> = Readonly<Record<Name, Units>>;

/** The contents of measured.json, which `npm run bench -- units` writes. */
export interface Measurements {
  readonly made_by: string;
  readonly ecpus_per_page: number;
  readonly operations: Operations<Operation>;
  /** A second of counting trends, at each of several rates. */
  readonly trend_seconds: readonly (Units & { readonly posts_per_second: number })[];
  /** A container's read units for the change log, a celebrity's timeline and their new post; its write units. */
  readonly hot_keys: Readonly<Record<"log_read" | "timeline_read" | "new_post_read" | "post_writes", number>>;
  /** What a follow, a post and a like add to the core table; and to the feed table, a post for each follower, and a socket. Last, a post in the trends. */
  readonly stored_bytes: Readonly<
    Record<"follow" | "post" | "like" | "follower" | "socket" | "trend_post", number>
  >;
}

/** The total of some operations, each taken a number of times. */
export function totalOf(...terms: readonly (readonly [Units, times: number])[]): Units {
  const fields = Object.keys(terms[0]?.[0] ?? {}) as (keyof Units)[];
  const sums = fields.map((field) => [
    field,
    terms.reduce((sum, [units, times]) => sum + units[field] * times, 0),
  ]);
  return Object.fromEntries(sums) as Record<keyof Units, number>;
}
