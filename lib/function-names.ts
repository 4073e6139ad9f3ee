/** The functions' names, as `memoryMb` takes them: the files under `lambdas/handlers`. Both lanes run `fan-out`. */
export const functionNames = [
  "health-api",
  "posts-api",
  "people-api",
  "groups-api",
  "feed-api",
  "trends-api",
  "admin-api",
  "public-api",
  "images",
  "sockets",
  "signals",
  "ingest",
  "relay",
  "planner",
  "fan-out",
  "upkeep",
  "overflow",
  "trend-counter",
  "trend-rollup",
  "publisher",
  "pusher",
  "search-indexer",
  "migrator",
] as const;

export type FunctionName = (typeof functionNames)[number];
