import type { StoredAccount } from "../accounts/profiles/account.ts";
import { getAccount } from "../accounts/profiles/account-store.ts";
import { deviceLimits } from "../contract/devices.ts";
import type { UserKey } from "../contract/ids.ts";
import { inParallel } from "../platform/batching.ts";
import type { Context } from "../platform/context.ts";
import { type Device, dropDevice, listDevices } from "./device-store.ts";

/** Those of a user's devices, given newest first, that count: not from before an erasure, and not beyond the limit. */
export function devicesInUse(devices: readonly Device[], account: StoredAccount | undefined): Device[] {
  const erasedAt = account?.erasedAt ?? 0;
  return devices.filter(({ ownerErasure }) => ownerErasure >= erasedAt).slice(0, deviceLimits.perUser);
}

/** Drops the others. Call it after listing a device, so that racing registrations and erasures see each other. */
export async function trimDevices(ctx: Context, user: UserKey): Promise<void> {
  const [devices, account] = await Promise.all([listDevices(ctx, user), getAccount(ctx, user, "strong")]);
  const kept = devicesInUse(devices, account);
  await inParallel(
    devices.filter((device) => !kept.includes(device)),
    (device) => dropDevice(ctx, device),
  );
}
