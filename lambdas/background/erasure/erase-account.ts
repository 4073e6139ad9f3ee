import { getAccount } from "../../accounts/profiles/account-store.ts";
import type { TaskOf } from "../../contract/tasks.ts";
import type { MediaContext } from "../../media/storage/media-client.ts";
import { nextHop, schedule } from "../../platform/messaging/tasks.ts";
import { records } from "../../records/all-records.ts";

const steps = records.flatMap(({ kind, erasure }) =>
  typeof erasure === "function" ? [{ kind, read: erasure }] : [],
);

/** Erases one page of an account's data, and queues the next. Counts and trends follow from the table's stream. */
export async function eraseAccount(
  ctx: MediaContext,
  { user, erasedAt, from, hops }: Omit<TaskOf<"account.erase">, "type">,
): Promise<void> {
  const first = steps.findIndex(({ kind }) => kind === from?.kind);
  const remaining = steps.slice(Math.max(first, 0));
  for (const [n, { kind, read }] of remaining.entries()) {
    const erase = await read(ctx, user, kind === from?.kind ? from.after : undefined);
    if (!erase) continue;
    // Checked after the read, so that a late repeat can never take what a returning user has made since.
    const account = await getAccount(ctx, user, "strong");
    if (account?.erasure !== "running" || account.erasedAt !== erasedAt) return;
    const after = await erase(account);
    const next = after === undefined ? remaining[n + 1]?.kind : kind;
    if (next)
      await schedule(ctx, [
        { type: "account.erase", user, erasedAt, from: { kind: next, after }, hops: nextHop(hops) },
      ]);
    return;
  }
}
