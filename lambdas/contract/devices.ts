import { z } from "zod";

export const deviceLimits = {
  /** A further device replaces the one that was registered longest ago. */
  perUser: 10,
  tokenLength: 4096,
} as const;

export const platform = z.enum(["apns", "fcm"]);

/** Apple and Google say to treat a token as opaque, so its shape is not checked. */
export const deviceToken = z
  .string()
  .max(deviceLimits.tokenLength, `must be at most ${deviceLimits.tokenLength} characters`)
  .regex(/^[!-~]+$/, "must be ASCII with no spaces");

export const deviceRegistration = z.object({ platform }).meta({ id: "DeviceRegistration" });

export type Platform = z.output<typeof platform>;
