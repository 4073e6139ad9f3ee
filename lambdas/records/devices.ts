import { inParallel } from "../platform/batching.ts";
import {
  type DeviceItem,
  deviceKeys,
  isRegistered,
  listDevices,
  ownDeviceKeys,
  ownDeviceRows,
  ownDeviceRowsOf,
} from "../preferences/device-store.ts";
import { trimDevices } from "../preferences/devices.ts";
import { derivedRow } from "./derived-row.ts";
import { pageByPage } from "./erasure-step.ts";
import type { RecordType } from "./record-type.ts";

/** A user's list of devices. An erasure finds their devices by it. */
const ownDeviceRecord = derivedRow({
  key: ownDeviceKeys,
  rows: ownDeviceRows,
  afterCheck: (ctx, rows) =>
    inParallel(new Set(rows.map((row) => ownDeviceKeys.parse(row).user)), (user) => trimDevices(ctx, user)),
});

export const deviceRecord: RecordType<DeviceItem> = {
  kind: "device",
  keys: [deviceKeys],
  erasure: pageByPage({
    list: async (ctx, user) => ({ items: await listDevices(ctx, user) }),
    erase: (ctx, _, { key }) => trimDevices(ctx, key),
  }),
  // Whoever holds a token can take over its pushes, and an old one may be in another user's phone by now.
  transfer: "not exported",
  indexes: [{ record: ownDeviceRecord, keysOf: ownDeviceRowsOf }],
  changed({ before, after }) {
    if (!isRegistered(before) || before.platform === after?.platform) return [];
    return [{ type: "device.removed", token: before.token, platform: before.platform }];
  },
};
