import type { FanfareProps } from "../../../lib/props.ts";
import { arnOf } from "../account.ts";

/** Locally `push` may also be a flag, since there are no platform applications to name. */
export type LocalProps = Omit<FanfareProps, "push"> & { readonly push?: FanfareProps["push"] | boolean };

const applications = { apns: arnOf("sns", "app/APNS/local"), fcm: arnOf("sns", "app/GCM/local") };

export function withLocalApplications({ push, ...props }: LocalProps = {}): FanfareProps {
  return { ...props, push: push === true ? applications : push || undefined };
}
