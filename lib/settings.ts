/** The handlers' settings. Each is also a `cdk deploy -c` value and an `npm start -- --set` flag. */
export interface FanfareSettings {
  /**
   * An author with more followers than this is pulled when a feed is read, not pushed.
   * @default 10000
   */
  readonly celebrityThreshold?: number;

  /**
   * A reader who has been away for longer gets no pushes, and is rebuilt on their return.
   * @default 2592000 (30 days)
   */
  readonly inactiveAfterSeconds?: number;

  /**
   * How long a pushed feed item is kept. Older pages are pulled.
   * @default 604800 (7 days)
   */
  readonly inboxSeconds?: number;

  /**
   * How many posts a rebuild gathers, and how many candidates ranking scores. At most 2000.
   * @default 500
   */
  readonly feedDepth?: number;

  /**
   * How many API writes one user may make in a minute. 0 turns the limit off, and `unitsPerMinute` with it.
   * @default 600
   */
  readonly writesPerMinute?: number;

  /**
   * How many DynamoDB read units one user's expensive requests may use in a minute, with a write unit counted as five.
   * The background work that they cause has as many again. 0 turns the limit off.
   * @default 30000
   */
  readonly unitsPerMinute?: number;

  /**
   * How many feeds may be rebuilt at once. Other returning readers get partial pages meanwhile.
   * @default 200
   */
  readonly maxConcurrentRebuilds?: number;

  /**
   * How many partitions hold the open sockets. Allow one for every 50,000 that are open at once.
   * @default 8
   */
  readonly socketShards?: 8 | 64 | 512;

  /**
   * The kinds of like, as up to 12 emoji or short words. The first is a plain like.
   * @default ["❤️","👍","🔥","😂","😮","😢"]
   */
  readonly reactions?: readonly string[];

  /**
   * The weight of a post's age in the ranked feed.
   * @default 1
   */
  readonly rankRecencyWeight?: number;

  /**
   * The weight of the reader's past likes of the author in the ranked feed.
   * @default 1
   */
  readonly rankAffinityWeight?: number;

  /**
   * The weight of a post's likes in the ranked feed.
   * @default 1
   */
  readonly rankEngagementWeight?: number;

  /**
   * The age at which a post's recency has halved.
   * @default 21600 (6 hours)
   */
  readonly rankHalfLifeSeconds?: number;

  /**
   * How many parts the trend roll-up is divided into, from 1 to 64. A new value starts from empty buckets.
   * @default 1
   */
  readonly trendPartitions?: number;

  /**
   * How many trending lists, beyond the global ones, are kept materialised while they are asked for. At most 100.
   * @default 12
   */
  readonly trendListsInDemand?: number;

  /**
   * How many trending lists a minute may be computed on request, for all callers together.
   * @default 3000
   */
  readonly trendQueriesPerMinute?: number;
}
