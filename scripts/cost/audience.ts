/** Daily users, and what each does in a day. */
export interface Audience {
  readonly users: number;
  readonly pages: number;
  readonly polls: number;
  readonly posts: number;
  readonly likes: number;
  readonly follows: number;
  readonly trendLists: number;
  readonly forYouPages?: number;
  readonly explorePages?: number;
  /** Of the author of an average post, inactive ones included. */
  readonly followers: number;
  /** How long a socket is open, and in how many stretches. */
  readonly minutes: number;
  readonly connections: number;
  /** Whether apps call the gateway's own address, and not CloudFront's. */
  readonly gateway?: boolean;
  readonly sharedCache?: boolean;
  /** Whether the stack publishes events. */
  readonly events?: boolean;
  /** Pages of search results. If it is absent, the stack has no search. */
  readonly searches?: number;
  readonly searchInstances?: number;
  /** Dollars an hour. */
  readonly searchInstancePrice?: number;
}

export const DAY_MINUTES = 1440;
export const DAY_SECONDS = 86_400;
export const MONTH_HOURS = 730;
export const MONTH_DAYS = MONTH_HOURS / 24;
/** Storage is priced as it is after so long. */
export const STORED_DAYS = 365;
export const GIGABYTE = 2 ** 30;

/** A follower count is of all accounts, of which the measured workload has 60% reading. */
export const ACTIVE_SHARE = 0.6;
