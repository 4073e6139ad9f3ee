import { quotas } from "../../contract/quotas.ts";
import { chargeUnits, reserveUnits } from "../../platform/quotas/meter.ts";

// The meter sees only DynamoDB calls, so the costs of media are added to it here.

const { perWrite, perMegabyte, perCleaningSecond, perUpload, perVideoUpload } = quotas.mediaUnits;

/** An image and its thumbnail. */
const OBJECTS_PER_IMAGE = 2;

const unitsToStore = (bytes: number): number => (bytes / 2 ** 20) * perMegabyte;

/** Reserves the user's quota before files of these sizes are cleaned or copied, which limits how many are at once. */
export function reserveForMedia(sizes: readonly number[]): Promise<void> {
  const units = sizes.map((bytes) => Math.max(quotas.reservationUnits, Math.ceil(unitsToStore(bytes))));
  return reserveUnits(units.reduce((sum, each) => sum + each, 0));
}

/** The file goes straight to the bucket, so a form is charged as if the largest were kept until it expires. */
export async function chargeForUpload(isVideo: boolean): Promise<void> {
  if (isVideo) await reserveUnits(perVideoUpload);
  chargeUnits(isVideo ? perVideoUpload : perUpload);
}

export function chargeForCleaning(ms: number): void {
  chargeUnits(OBJECTS_PER_IMAGE * perWrite + (ms / 1000) * perCleaningSecond);
}

export function chargeForStoring(bytes: number): void {
  chargeUnits(OBJECTS_PER_IMAGE * perWrite + unitsToStore(bytes));
}

/**
 * Charges for images that become public again, and in advance for withholding them. So a user who keeps switching is
 * slowed, but going private never waits for quota.
 */
export function chargeForOpening(count: number): void {
  chargeUnits(2 * count * OBJECTS_PER_IMAGE * perWrite);
}
