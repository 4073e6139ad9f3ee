/** The environment variables that the construct sets and the handlers read. */
export const envNames = {
  settings: "FANFARE_SETTINGS",
  coreTable: "FANFARE_CORE_TABLE",
  feedTable: "FANFARE_FEED_TABLE",
  bucketTable: "FANFARE_BUCKET_TABLE",
  topKTable: "FANFARE_TOP_K_TABLE",
  stream: "FANFARE_STREAM",
  smallLaneQueue: "FANFARE_SMALL_LANE_QUEUE",
  largeLaneQueue: "FANFARE_LARGE_LANE_QUEUE",
  upkeepQueue: "FANFARE_UPKEEP_QUEUE",
  tickQueue: "FANFARE_TICK_QUEUE",
  overflowQueue: "FANFARE_OVERFLOW_QUEUE",
  signalQueue: "FANFARE_SIGNAL_QUEUE",
  rejectedQueue: "FANFARE_REJECTED_QUEUE",
  outboxQueue: "FANFARE_OUTBOX_QUEUE",
  pushQueue: "FANFARE_PUSH_QUEUE",
  /** The ARNs of the owner's SNS platform applications, as JSON. */
  pushApplications: "FANFARE_PUSH_APPLICATIONS",
  eventBus: "FANFARE_EVENT_BUS",
  /** Set on every function of a stack that has an event bus. */
  publishEvents: "FANFARE_PUBLISH_EVENTS",
  /** Set on every function of a stack that has a shared cache. Only the feed's function gets its address. */
  sharedCache: "FANFARE_SHARED_CACHE",
  cacheUrl: "FANFARE_CACHE_URL",
  searchQueue: "FANFARE_SEARCH_QUEUE",
  searchUrl: "FANFARE_SEARCH_URL",
  /** The alias of the stack's index. */
  searchIndex: "FANFARE_SEARCH_INDEX",
  searchShards: "FANFARE_SEARCH_SHARDS",
  /** The ARN of the owner's function, where there is one. */
  moderator: "FANFARE_MODERATOR",
  mediaBucket: "FANFARE_MEDIA_BUCKET",
  imageCleaner: "FANFARE_IMAGE_CLEANER",
  /** Where clients open sockets, and where the stack sends to them. */
  socketUrl: "FANFARE_SOCKET_URL",
  socketApiUrl: "FANFARE_SOCKET_API_URL",
  /** The origin that images are served from, with no trailing slash. */
  publicUrl: "FANFARE_PUBLIC_URL",
  /** Known only to CloudFront and the API. It is sent in `ORIGIN_SECRET_HEADER`, and also signs image URLs. */
  edgeSecret: "FANFARE_EDGE_SECRET",
  /** The same secret, set only when a web ACL guards CloudFront: every request must then carry it. */
  originSecret: "FANFARE_ORIGIN_SECRET",
} as const;

export type EnvKey = keyof typeof envNames;

export const ORIGIN_SECRET_HEADER = "x-fanfare-origin";

/** The header in which CloudFront reports the address and port that a request came from. */
export const VIEWER_ADDRESS_HEADER = "cloudfront-viewer-address";
