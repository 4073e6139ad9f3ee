import type { Burst, BurstSize } from "../local/gateway/bursts.ts";
import type { LocalProfile } from "../local/gateway/profiles.ts";
import type { Usage } from "../local/meter.ts";
import type { Status } from "../local/progress.ts";

const TIMEOUT_MS = 15_000;
/** The gauges are answered from memory, so even a short silence is news. */
const GAUGE_TIMEOUT_MS = 2500;

interface Question {
  /** Makes it a POST. */
  readonly body?: object;
  readonly timeoutMs?: number;
}

/** Calls one of the routes that only the local stack has. */
async function ask<Answer>(route: string, { body, timeoutMs = TIMEOUT_MS }: Question = {}): Promise<Answer> {
  const response = await fetch(`/local/${route}`, {
    ...(body && { method: "POST", body: JSON.stringify(body) }),
    signal: AbortSignal.timeout(timeoutMs),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

export async function localToken(userId: string, roles?: { admin?: boolean }): Promise<string> {
  return (await ask<{ access_token: string }>("token", { body: { user_id: userId, ...roles } })).access_token;
}

export async function localUserIds(): Promise<string[]> {
  return (await ask<{ user_ids: string[] }>("users")).user_ids;
}

export async function localProfiles(): Promise<LocalProfile[]> {
  return (await ask<{ items: LocalProfile[] }>("profiles")).items;
}

interface Push {
  readonly token: string;
  readonly title: string;
  readonly body: string;
}

/** Oldest first. Null on a stack without `push`. */
export async function localPushes(): Promise<Push[] | null> {
  const { items, enabled } = await ask<{ items: Push[]; enabled: boolean }>("pushes");
  return enabled ? items : null;
}

export interface Gauges {
  readonly status: Status;
  readonly usage: Usage;
  readonly burst: Burst | null;
}

export async function localGauges(): Promise<Gauges> {
  const quickly = { timeoutMs: GAUGE_TIMEOUT_MS };
  const [status, usage, { latest }] = await Promise.all([
    ask<Status>("status", quickly),
    ask<Usage>("usage", quickly),
    ask<{ latest: Burst | null }>("burst", quickly),
  ]);
  return { status, usage, burst: latest };
}

export function startBurst(size: BurstSize): Promise<unknown> {
  return ask("burst", { body: size });
}
