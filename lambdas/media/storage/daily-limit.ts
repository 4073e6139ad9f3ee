import type { UserKey } from "../../contract/ids.ts";
import { limits } from "../../contract/limits.ts";
import type { Context } from "../../platform/context.ts";
import { bestEffort } from "../../platform/degrade.ts";
import { when } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import { ttlAt } from "../../platform/dynamodb/table.ts";
import { Problem } from "../../platform/errors.ts";

// How many bytes of media a user has attached in one UTC day. Like the other quotas, it fails open.

export const attachedBytesKeys = keyFormat("attached#{user:user}", "{dayEnd}");

const DAY_MS = 86_400_000;

function dayEndOf(now: number): number {
  return now - (now % DAY_MS) + DAY_MS;
}

function limitReached(dayEnd: number): Problem {
  return new Problem(
    "rate_limited",
    `A user may attach ${limits.dailyMediaBytes / 2 ** 30} GB of media a day, counted from midnight UTC`,
    Math.max(1, Math.ceil((dayEnd - Date.now()) / 1000)),
  );
}

/** Refuses uploads that cannot fit, before any time is spent on cleaning them. */
export async function requireRoomToday(ctx: Context, user: UserKey, bytes: number): Promise<void> {
  const dayEnd = dayEndOf(Date.now());
  const read = ctx.feed.get<{ bytes: number }>(attachedBytesKeys.keyOf({ user, dayEnd }), "eventual");
  const today = await bestEffort("read a user's attached bytes", read);
  if ((today?.bytes ?? 0) + bytes > limits.dailyMediaBytes) throw limitReached(dayEnd);
}

/** Counts the bytes if they fit, and throws if not. The condition holds for any number of requests at once. */
export async function countAttachedBytes(ctx: Context, user: UserKey, bytes: number): Promise<void> {
  const dayEnd = dayEndOf(Date.now());
  const counted = ctx.feed.update(attachedBytesKeys.keyOf({ user, dayEnd }), {
    add: { bytes },
    set: { ttl: ttlAt(dayEnd) },
    condition: when`attribute_not_exists(#bytes) OR #bytes <= ${limits.dailyMediaBytes - bytes}`,
  });
  if ((await bestEffort("count a user's attached bytes", counted.then(Boolean))) === false)
    throw limitReached(dayEnd);
}
