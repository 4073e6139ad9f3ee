import { z } from "zod";
import { kindsOfLike } from "./reactions.ts";
import { trendSettings } from "./trending.ts";

const DAY_SECONDS = 86_400;
const weight = z.number().min(0).max(1000);

export const settingsSchema = z.strictObject({
  celebrityThreshold: z.int().min(0).default(10_000),
  inactiveAfterSeconds: z
    .int()
    .min(1)
    .default(30 * DAY_SECONDS),
  inboxSeconds: z
    .int()
    .min(1)
    .default(7 * DAY_SECONDS),
  feedDepth: z.int().min(1).max(2000).default(500),
  writesPerMinute: z.int().min(0).default(600),
  unitsPerMinute: z.int().min(0).default(30_000),
  maxConcurrentRebuilds: z.int().min(1).default(200),
  socketShards: z.literal([8, 64, 512]).default(8),
  reactions: kindsOfLike,
  rankRecencyWeight: weight.default(1),
  rankAffinityWeight: weight.default(1),
  rankEngagementWeight: weight.default(1),
  rankHalfLifeSeconds: z
    .int()
    .min(1)
    .default(6 * 3600),
  ...trendSettings,
});

export type Settings = z.output<typeof settingsSchema>;
