export const METRIC_NAMESPACE = "Fanfare";

/** Each metric has one dimension, `service`, whose value is the function's POWERTOOLS_SERVICE_NAME. */
export const metricUnits = {
  FanOutLag: "Seconds",
  Deliveries: "Count",
  Rebuilds: "Count",
  PartialPages: "Count",
  ForYouPosts: "Count",
  SimilarLikesPosts: "Count",
  QueuedPosts: "Count",
  SignedOutRefusals: "Count",
  Deferrals: "Count",
  Signals: "Count",
  FailedSignals: "Count",
  Pushes: "Count",
  FailedPushes: "Count",
  RejectedRecords: "Count",
  TrendStaleness: "Seconds",
  PostsTooOldForTrends: "Count",
  MigratedItems: "Count",
  MigrationFailures: "Count",
  MigrationStall: "Seconds",
  FormatsAhead: "Count",
  SearchFailures: "Count",
  BackfilledPosts: "Count",
} as const;

export type MetricName = keyof typeof metricUnits;
