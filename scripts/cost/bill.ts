import { settingsSchema } from "../../lambdas/contract/settings.ts";
import {
  ACTIVE_SHARE,
  type Audience,
  DAY_SECONDS,
  GIGABYTE,
  MONTH_DAYS,
  MONTH_HOURS,
  STORED_DAYS,
} from "./audience.ts";
import { prices } from "./prices.ts";
import { dailySearchUse, searchBill } from "./search.ts";
import { cacheBill, dailyReadsToKeepWarm } from "./shared-cache.ts";
import { dailySocketUse, socketTraffic } from "./sockets.ts";
import { type Measurements, totalOf, type Units } from "./units.ts";

/** Of a day's readers, one in fifty is back from a long absence. */
const RETURNING_SHARE = 1 / 50;
const TREND_DAYS = 9;
const STREAM_CONSUMERS = 3;

/** A line of the access log, which no emulator writes, with the 26 bytes that CloudWatch adds. Lambda's own lines are off. */
const ACCESS_LOG_BYTES = 130;

/** Far more than one stack can serve. */
const MOST_USERS = 1e10;

/** The alarms and the dashboard, and an idle stack's polling and schedule, as docs/costs.md has them. */
const FIXED_DOLLARS = { monitoring: 10, idling: 2 };

/**
 * Quiet posts each pay for a tick, and busy ones share them. So a rate costs no more than a higher one that was
 * measured, nor more for each post than a lower one. This is the least of those bounds.
 */
function trendCounting(postsPerDay: number, { operations, trend_seconds }: Measurements): Units {
  return trend_seconds
    .map(({ posts_per_second, ...second }) =>
      totalOf([second, Math.max(DAY_SECONDS, postsPerDay / posts_per_second)]),
    )
    .reduce(
      (least, bound) => (bound.write_units < least.write_units ? bound : least),
      totalOf([operations.trends_lone_post, postsPerDay]),
    );
}

/** A like and a follow each notify someone, which is an event too. */
function busEventsPerDay({ events, users, posts, likes, follows }: Audience): number {
  return events ? users * (posts + 2 * (likes + follows)) : 0;
}

export function dailyUse(audience: Audience, measured: Measurements): Units {
  const { users, pages, polls, posts, likes, follows, trendLists, followers, sharedCache } = audience;
  const { operations } = measured;
  const returns = Math.min(pages, RETURNING_SHARE);
  const perUser = totalOf(
    [sharedCache ? operations.cached_page : operations.page, pages - returns],
    [operations.returning_page, returns],
    [operations.poll, polls],
    [operations.post, posts],
    [operations.follower, posts * followers],
    [sharedCache ? operations.cached_like : operations.like, likes],
    [operations.follow, follows],
    [operations.trend_list, trendLists],
    [operations.trend_roll_ups, posts],
    [operations.for_you_page, audience.forYouPages ?? 0],
    [operations.explore_page, audience.explorePages ?? 0],
  );
  const used = totalOf(
    [perUser, users],
    [trendCounting(users * posts, measured), 1],
    [dailySocketUse(audience, measured), 1],
    [dailySearchUse(audience, measured), 1],
    [operations.bus_event, busEventsPerDay(audience)],
  );
  return { ...used, read_units: used.read_units + (sharedCache ? dailyReadsToKeepWarm(audience) : 0) };
}

/** The follow graph, a year of posts and likes, and the feed rows and trends that have not yet expired. */
function storedBytes(
  { users, posts, likes, followers }: Audience,
  { stored_bytes: bytes }: Measurements,
): number {
  const inboxDays = settingsSchema.parse({}).inboxSeconds / DAY_SECONDS;
  const graph = (followers / ACTIVE_SHARE) * bytes.follow;
  const history = STORED_DAYS * (posts * bytes.post + likes * bytes.like);
  const trends = TREND_DAYS * posts * bytes.trend_post;
  return users * (graph + history + trends + inboxDays * posts * followers * bytes.follower);
}

/** Dollars a month, by service. */
export function monthlyBill(audience: Audience, measured: Measurements): Record<string, number> {
  const used = totalOf([dailyUse(audience, measured), MONTH_DAYS]);
  const { dynamoDb, lambda, httpApi, cloudFront, kinesisOnDemand: kinesis, sqs, cloudWatch } = prices;
  const { keepAlives, signals, minutes } = socketTraffic(audience);
  const socketDollars = (keepAlives + signals) * prices.webSocket.message + minutes * prices.webSocket.minute;
  const streamGigabytes = (used.stream_records * 1024) / GIGABYTE;
  const logBytes = used.log_bytes + used.api_requests * ACCESS_LOG_BYTES;
  const gigabytesOut = used.response_bytes / GIGABYTE;
  return {
    "DynamoDB reads": used.read_units * dynamoDb.readUnit,
    "DynamoDB writes": used.write_units * dynamoDb.writeUnit,
    "DynamoDB storage": (storedBytes(audience, measured) / GIGABYTE) * dynamoDb.gigabyteMonth,
    Lambda: used.invocations * lambda.request + used.gb_seconds * lambda.gigabyteSecond,
    "API Gateway": used.api_requests * httpApi.request + MONTH_DAYS * socketDollars,
    ...(audience.gateway
      ? { "Data transfer": gigabytesOut * httpApi.gigabyteOut }
      : { CloudFront: used.api_requests * cloudFront.request + gigabytesOut * cloudFront.gigabyteOut }),
    ...(audience.sharedCache && cacheBill(audience, measured)),
    ...(audience.searches !== undefined && searchBill(audience)),
    Kinesis:
      MONTH_HOURS * kinesis.streamHour +
      streamGigabytes * (kinesis.gigabyteIn + STREAM_CONSUMERS * kinesis.gigabyteOut),
    SQS: used.queue_requests * sqs.request + FIXED_DOLLARS.idling,
    ...(audience.events && {
      EventBridge: MONTH_DAYS * busEventsPerDay(audience) * prices.eventBridge.event,
    }),
    CloudWatch:
      (logBytes / GIGABYTE) * (cloudWatch.logGigabyteIn + cloudWatch.logGigabyteMonth) +
      FIXED_DOLLARS.monitoring,
  };
}

export function monthlyTotal(audience: Audience, measured: Measurements): number {
  return Object.values(monthlyBill(audience, measured)).reduce((sum, dollars) => sum + dollars, 0);
}

/** From how many daily users with these habits the shared cache lowers the bill, to two digits. Undefined if it never does. */
export function usersForCacheToPay(audience: Audience, measured: Measurements): number | undefined {
  const totalAt = (users: number, sharedCache: boolean): number =>
    monthlyTotal({ ...audience, users, sharedCache }, measured);
  for (let users = 1; users <= MOST_USERS; users += 10 ** Math.max(0, String(users).length - 2)) {
    if (totalAt(users, true) < totalAt(users, false)) return users;
  }
  return undefined;
}
