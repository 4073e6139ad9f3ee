import { z } from "zod";
import { deviceToken, platform } from "./devices.ts";
import { storedNotification } from "./domain-events.ts";
import { userKey } from "./fields.ts";

export const pushLimits = {
  /** What Apple and Google take, which here also covers the JSON that SNS wraps it in. */
  payloadBytes: 4096,
  /** Of a post's text, in characters as a reader sees them. */
  excerptLength: 200,
  /** An older notification is no longer pushed. */
  maxAgeMs: 86_400_000,
  /** The longest that SQS can delay a message, which a summary waits for. */
  windowMs: 900_000,
  /** Further notifications of one user in one window are pushed as one summary at its end. */
  perWindow: 50,
} as const;

/** The ARNs of the owner's SNS platform applications. */
export const pushApplications = z.partialRecord(platform, z.string());

/** Present once a push has failed for one device, which is named by its item's partition key. */
const retry = z.object({ device: z.string(), attempts: z.int() }).optional();

/** Of several messages that call for one push, the one whose id is stored sends it, as often as it is delivered. */
const id = z.string();

export const pushMessage = z.discriminatedUnion("type", [
  z.object({ type: z.literal("push.notification"), id, notification: storedNotification, retry }),
  z.object({ type: z.literal("push.summary"), id, user: userKey, windowEnd: z.int(), retry }),
  z.object({ type: z.literal("push.forget"), token: deviceToken, platform }),
]);

export type PushMessage = z.output<typeof pushMessage>;
export type PushMessageOf<Type extends PushMessage["type"]> = Extract<PushMessage, { type: Type }>;
