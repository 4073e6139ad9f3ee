import { admitWriter, signIn } from "../../accounts/auth/sign-in.ts";
import { chargeWrite } from "../../accounts/auth/write-limit.ts";
import { routes } from "../../contract/routes.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import { removeOwnDevice, saveDevice } from "../../preferences/device-store.ts";

export const registerDevice = endpoint(routes.registerDevice, async (ctx, { caller, params, body, now }) => {
  await saveDevice(ctx, await admitWriter(ctx, caller, now), params.token, body.platform);
  return { status: 204 };
});

/** A suspended user may do this too, since it is part of signing out. */
export const removeDevice = endpoint(routes.removeDevice, async (ctx, { caller, params, now }) => {
  const user = await signIn(ctx, caller, "strong");
  await chargeWrite(ctx, user.key, now);
  await removeOwnDevice(ctx, user, params.token);
  return { status: 204 };
});
