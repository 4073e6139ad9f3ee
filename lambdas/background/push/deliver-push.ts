import type { Account } from "../../accounts/profiles/account.ts";
import type { PushMessageOf } from "../../contract/push.ts";
import { inParallel } from "../../platform/batching.ts";
import { bestEffort } from "../../platform/degrade.ts";
import { hasName } from "../../platform/errors.ts";
import { recordMetric } from "../../platform/telemetry.ts";
import {
  type Device,
  dropDevice,
  getDevice,
  listDevices,
  saveEndpoint,
} from "../../preferences/device-store.ts";
import { devicesInUse } from "../../preferences/devices.ts";
import type { PlatformApplication, Publication, PushContext } from "./platform-application.ts";
import type { Push } from "./push-text.ts";
import { forgetDevice, queueForSns } from "./queue-pushes.ts";

/** The waits between them double from a second. After these, SQS retries the message and then dead-letters it. */
const QUICK_ATTEMPTS = 9;

/** AWS refuses a call this long after it was signed. */
const LAST_LANDING_SECONDS = 15 * 60;

type Sendable = PushMessageOf<"push.notification" | "push.summary">;

/** A call that timed out may create the endpoint after its device has gone, so that is checked once it cannot. */
async function endpointOf(
  ctx: PushContext,
  application: PlatformApplication,
  { token, platform }: Pick<Device, "token" | "platform">,
): Promise<{ arn?: string; timeout?: unknown }> {
  try {
    return { arn: await application.endpointOf(token) };
  } catch (error) {
    if (!hasName(error, "TimeoutError")) throw error;
    await queueForSns(ctx, [{ type: "push.forget", token, platform }], LAST_LANDING_SECONDS);
    return { timeout: error };
  }
}

async function publishToNewEndpoint(
  ctx: PushContext,
  application: PlatformApplication,
  device: Device,
  push: Push,
): Promise<Publication> {
  const { arn, timeout } = await endpointOf(ctx, application, device);
  if (timeout) throw timeout;
  if (!arn) return "dead token";
  await application.enable(arn);
  if (await saveEndpoint(ctx, device, { application: application.arn, arn }))
    return application.publish(arn, push);
  // If the device has been removed, its endpoint may have been deleted before it was created here.
  await forgetDevice(ctx, device);
  return "no endpoint";
}

/** False if the device changed meanwhile, so that it has to be read again. */
async function pushTo(ctx: PushContext, device: Device, push: Push): Promise<boolean> {
  const { platform, endpoint } = device;
  const application = ctx.applications.get(platform);
  if (!application) return true;
  let outcome =
    endpoint?.application === application.arn ? await application.publish(endpoint.arn, push) : "no endpoint";
  if (outcome === "no endpoint") outcome = await publishToNewEndpoint(ctx, application, device, push);
  if (outcome === "sent") recordMetric("Pushes", 1);
  return outcome === "dead token" ? dropDevice(ctx, device) : outcome === "sent";
}

/** Sends a push to the user's devices. Each that fails gets a message of its own, so that the others get no repeats. */
export async function deliverPush(
  ctx: PushContext,
  account: Account,
  message: Sendable,
  push: Push,
): Promise<void> {
  const { retry } = message;
  const devices = devicesInUse(await listDevices(ctx, account.key), account).filter(
    ({ pk }) => !retry || pk === retry.device,
  );
  const outcomes = await inParallel(devices, (device) =>
    bestEffort("send a push", pushTo(ctx, device, push)),
  );
  recordMetric("FailedPushes", outcomes.filter((outcome) => outcome === undefined).length);

  const attempts = (retry?.attempts ?? 0) + 1;
  const again = devices.flatMap(({ pk: device }, n) =>
    outcomes[n] ? [] : [{ ...message, retry: { device, attempts } }],
  );
  if (again.length > 0 && attempts > QUICK_ATTEMPTS) throw new Error(`A push has failed ${attempts} times`);
  await queueForSns(ctx, again, 2 ** (attempts - 1));
}

/** Deletes a removed device's endpoint. It is found by the token, since a crash may have kept its ARN from being stored. */
export async function deleteEndpoint(
  ctx: PushContext,
  { token, platform }: PushMessageOf<"push.forget">,
): Promise<void> {
  const application = ctx.applications.get(platform);
  if (!application || (await getDevice(ctx, token))?.platform === platform) return;
  const { arn } = await endpointOf(ctx, application, { token, platform });
  if (arn) await application.delete(arn);
}
