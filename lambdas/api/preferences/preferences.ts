import { invalidateView } from "../../accounts/activity/head-store.ts";
import { admitWriter, signIn } from "../../accounts/auth/sign-in.ts";
import { routes } from "../../contract/routes.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import { copyMuting } from "../../preferences/copy-muting.ts";
import { preferencesAfter, presentPreferences } from "../../preferences/preferences.ts";
import { readPreferences, revisePreferences } from "../../preferences/preferences-store.ts";

export const getPreferences = endpoint(routes.getPreferences, async (ctx, { caller }) => ({
  status: 200,
  body: presentPreferences(await readPreferences(ctx, await signIn(ctx, caller))),
}));

export const updatePreferences = endpoint(routes.updatePreferences, async (ctx, { caller, body, now }) => {
  const user = await admitWriter(ctx, caller, now);
  const row = await revisePreferences(ctx, user, (current) => preferencesAfter(current, body));
  // Background work does this too, but the caller's next read must show the change.
  if (body.muted_words !== undefined || body.notifications !== undefined) {
    await copyMuting(ctx, row);
    await invalidateView(ctx, user.key);
  }
  return { status: 200, body: presentPreferences(row) };
});
