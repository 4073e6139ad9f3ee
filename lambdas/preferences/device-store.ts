import type { Writer } from "../accounts/profiles/user-rows.ts";
import type { Platform } from "../contract/devices.ts";
import { digest, type UserKey } from "../contract/ids.ts";
import type { Context } from "../platform/context.ts";
import { type DerivedRows, writeDerivedRows } from "../platform/dynamodb/derived-rows.ts";
import { isAmongKeys, type Key, removing, when } from "../platform/dynamodb/expressions.ts";
import { keyFormat } from "../platform/dynamodb/key-format.ts";
import { LATEST_LANDING_MS, updateInOrder } from "../platform/dynamodb/ordered-update.ts";
import { ttlAt } from "../platform/dynamodb/table.ts";

// A token has one item, so it has one owner whatever the races. A user's list of devices is derived from those items.

const HASH_LENGTH = 22;

export interface DeviceItem extends Key {
  /** When it was last registered or removed. An earlier write is refused. */
  readonly version: number;
  /** A removed device stays for a while with none of these, to refuse late writes. */
  readonly owner?: UserKey;
  /** The owner's `erasedAt` at the time, or 0. */
  readonly ownerErasure?: number;
  readonly token?: string;
  readonly platform?: Platform;
  /** Its SNS endpoint in one platform application. Each registration clears it, so the next push enables it again. */
  readonly endpoint?: { readonly application: string; readonly arn: string };
}

export type Device = DeviceItem & Required<Omit<DeviceItem, "endpoint">>;

export const deviceKeys = keyFormat("device#{hash}", "device");
export const ownDeviceKeys = keyFormat("devices#{user:user}", "{hash}");

const deviceKey = (token: string): Key => deviceKeys.keyOf({ hash: digest(token, HASH_LENGTH) });
const deviceKeyOfRow = (row: Key): Key => deviceKeys.keyOf(ownDeviceKeys.parse(row));

export function isRegistered(item: DeviceItem | undefined): item is Device {
  return item?.owner !== undefined;
}

/** The row that lists a device under its owner, if it has one. */
export function ownDeviceRowsOf(item: DeviceItem): Key[] {
  return isRegistered(item) ? [ownDeviceKeys.keyOf({ user: item.owner, ...deviceKeys.parse(item) })] : [];
}

export const ownDeviceRows: DerivedRows = {
  kind: "own-device",
  async readSources(ctx, rows) {
    const items = await ctx.core.getAll<DeviceItem>(rows.map(deviceKeyOfRow), "strong");
    return isAmongKeys(items.flatMap(ownDeviceRowsOf));
  },
};

export async function getDevice(ctx: Context, token: string): Promise<Device | undefined> {
  const item = await ctx.core.get<DeviceItem>(deviceKey(token), "strong");
  return isRegistered(item) ? item : undefined;
}

/** The devices in a user's list that are still theirs, the most recently registered first. */
export async function listDevices(ctx: Context, user: UserKey): Promise<Device[]> {
  const { items: rows } = await ctx.core.query<Key>(ownDeviceKeys.rangeOf({ user }), "strong");
  const items = await ctx.core.getAll<DeviceItem>(rows.map(deviceKeyOfRow), "strong");
  return items
    .filter(isRegistered)
    .filter(({ owner }) => owner === user)
    .sort((a, b) => b.version - a.version || (a.pk < b.pk ? -1 : 1));
}

/** It costs half a read unit. */
export async function mayHaveDevices(ctx: Context, user: UserKey): Promise<boolean> {
  const range = { ...ownDeviceKeys.rangeOf({ user }), limit: 1 };
  return (await ctx.core.query<Key>(range, "eventual")).items.length > 0;
}

export async function saveDevice(
  ctx: Context,
  writer: Writer,
  token: string,
  platform: Platform,
): Promise<void> {
  const owned = { owner: writer.key, ownerErasure: writer.erasedAt ?? 0, token, platform };
  const item = await updateInOrder<DeviceItem>(ctx.core, deviceKey(token), "version", {
    set: { kind: "device", ...owned, endpoint: undefined, ttl: undefined },
    // A request from before an erasure leaves what its user has registered since their return.
    condition: when`attribute_not_exists(#owner) OR #owner <> ${owned.owner} OR #ownerErasure <= ${owned.ownerErasure}`,
  });
  // Background work would list it too, but perhaps only after the user's next notification.
  if (item) await writeDerivedRows(ctx, ownDeviceRows.kind, ownDeviceRowsOf(item), []);
}

function removal(): Record<string, unknown> {
  const fields = removing(["owner", "ownerErasure", "token", "platform", "endpoint"]);
  return { kind: "device", ...fields, ttl: ttlAt(Date.now() + LATEST_LANDING_MS) };
}

/** It leaves a token that another user, or this one after an erasure, has registered since. */
export async function removeOwnDevice(ctx: Context, writer: Writer, token: string): Promise<void> {
  await updateInOrder(ctx.core, deviceKey(token), "version", {
    set: removal(),
    condition: when`attribute_not_exists(#owner) OR #owner = ${writer.key} AND #ownerErasure <= ${writer.erasedAt ?? 0}`,
  });
}

/** False if it has been registered again, or removed, since it was read. */
export async function dropDevice(ctx: Context, { pk, sk, version }: Device): Promise<boolean> {
  const change = { set: removal(), add: { version: 1 }, condition: when`#version = ${version}` };
  return (await ctx.core.update({ pk, sk }, change)) !== undefined;
}

/** False if the device has been registered again, or removed, since it was read. */
export async function saveEndpoint(
  ctx: Context,
  { pk, sk, version }: Device,
  endpoint: Device["endpoint"],
): Promise<boolean> {
  const change = { set: { endpoint }, condition: when`#version = ${version}` };
  return (await ctx.core.update({ pk, sk }, change)) !== undefined;
}
