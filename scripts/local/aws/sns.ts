import { createHash, randomUUID } from "node:crypto";
import { z } from "zod";
import type { Entry, Faults } from "../faults.ts";
import type { Storage } from "../storage.ts";
import { AwsError, type Call } from "./call.ts";
import { element } from "./wire.ts";

const ENDPOINT_PREFIX = "sns-endpoint~";
const PUSH_PREFIX = "sns-push~";
const KEPT_PUSHES = 10_000;
const MAX_PAYLOAD_BYTES = 4096;
const COLLAPSE_ID = "AWS.SNS.MOBILE.APNS.COLLAPSE_ID";

export interface SnsEndpoint {
  readonly token: string;
  readonly enabled: boolean;
}

/** What a phone would get. */
export interface LocalPush {
  readonly token: string;
  readonly platform: "apns" | "fcm";
  readonly title: string;
  readonly body: string;
  readonly data: Record<string, string>;
  readonly badge: number;
  readonly collapse_key?: string;
}

const alert = z.strictObject({ title: z.string(), body: z.string() });
const data = z.record(z.string(), z.string());

const apnsPayload = z
  .object({ aps: z.object({ alert, badge: z.int() }), data })
  .transform(({ aps, data }) => ({ platform: "apns" as const, ...aps.alert, data, badge: aps.badge }));

const android = z.object({ notification: z.object({ tag: z.string() }) });
const apns = z.object({ payload: z.object({ aps: z.object({ badge: z.int() }) }) });

const fcmPayload = z
  .object({ fcmV1Message: z.object({ message: z.object({ notification: alert, data, android, apns }) }) })
  .transform(({ fcmV1Message: { message } }) => {
    const { tag: collapse_key } = message.android.notification;
    const { badge } = message.apns.payload.aps;
    return { platform: "fcm" as const, ...message.notification, data: message.data, badge, collapse_key };
  });

const invalid = (parameter: string, reason: string): AwsError =>
  new AwsError(400, "InvalidParameter", `Invalid parameter: ${parameter} Reason: ${reason}`);

/** The query protocol spells a map as numbered entries. */
function entryOf(
  form: URLSearchParams,
  name: string,
  keyField: string,
  valueField: string,
): string | undefined {
  const [field] = [...form].find(([key, value]) => key.endsWith(keyField) && value === name) ?? [];
  return (field && form.get(field.replace(keyField, valueField))) ?? undefined;
}

function pushIn(form: URLSearchParams, service: string, token: string): LocalPush {
  const payload = form.get("MessageStructure") === "json" && JSON.parse(form.get("Message") ?? "{}")[service];
  if (typeof payload !== "string") throw invalid("Message", `JSON must contain an entry for '${service}'.`);
  if (Buffer.byteLength(payload) > MAX_PAYLOAD_BYTES) throw invalid("Message", "Notification is too long");
  const { data: push, error } = (service === "GCM" ? fcmPayload : apnsPayload).safeParse(JSON.parse(payload));
  if (error) throw invalid("Message", z.prettifyError(error));
  return { token, collapse_key: entryOf(form, COLLAPSE_ID, ".Name", ".Value.StringValue"), ...push };
}

const keyOf = (sequence: number): string => PUSH_PREFIX + String(sequence).padStart(15, "0");

/** SNS's mobile push, with any application and any token. Endpoints and the latest pushes are kept across restarts. */
export class Sns {
  readonly endpoints = new Map<string, SnsEndpoint>();
  private next = 0;

  constructor(
    private readonly storage: Storage,
    private readonly faults: Faults,
  ) {}

  async resume(): Promise<void> {
    for (const [key, endpoint] of await this.storage.list<SnsEndpoint>(ENDPOINT_PREFIX))
      this.endpoints.set(key.slice(ENDPOINT_PREFIX.length), endpoint);
    const [lastKey] = (await this.storage.list(PUSH_PREFIX)).at(-1) ?? [];
    if (lastKey) this.next = Number(lastKey.slice(PUSH_PREFIX.length)) + 1;
  }

  /** Oldest first. */
  async latest(): Promise<LocalPush[]> {
    return (await this.storage.list<LocalPush>(PUSH_PREFIX)).map(([, push]) => push);
  }

  /** A fault's `contains` picks a device by its token. */
  describe(form: URLSearchParams): { arn: string; entries: Entry[] } {
    const arn = form.get("TargetArn") ?? form.get("EndpointArn") ?? form.get("PlatformApplicationArn") ?? "";
    const token = form.get("Token") ?? this.endpoints.get(arn)?.token ?? "";
    return { arn, entries: [{ text: () => token }] };
  }

  /** Returns the XML inside the operation's result. */
  async run(call: Call, arn: string, form: URLSearchParams): Promise<string> {
    if (this.faults.strike("throttle", call)) throw new AwsError(429, "Throttled", "Rate exceeded");
    switch (call.operation) {
      case "CreatePlatformEndpoint":
        return element("EndpointArn", await this.create(arn, form.get("Token") ?? ""));
      case "SetEndpointAttributes": {
        const endpoint = this.endpoints.get(arn);
        if (!endpoint) throw new AwsError(404, "NotFound", "Endpoint does not exist");
        await this.save(arn, { ...endpoint, enabled: entryOf(form, "Enabled", ".key", ".value") === "true" });
        return "";
      }
      case "DeleteEndpoint":
        this.endpoints.delete(arn);
        await this.storage.write({ type: "del", key: ENDPOINT_PREFIX + arn });
        return "";
      case "Publish":
        await this.publish(call, arn, form);
        return element("MessageId", randomUUID());
      default:
        throw AwsError.unsupported(call.operation);
    }
  }

  private async create(application: string, token: string): Promise<string> {
    const id = createHash("sha256").update(token).digest("hex").slice(0, 32);
    const arn = `${application.replace(":app/", ":endpoint/")}/${id}`;
    if (!this.endpoints.has(arn)) await this.save(arn, { token, enabled: true });
    return arn;
  }

  private save(arn: string, endpoint: SnsEndpoint): Promise<void> {
    this.endpoints.set(arn, endpoint);
    return this.storage.write({ type: "put", key: ENDPOINT_PREFIX + arn, value: endpoint });
  }

  private async publish(call: Call, arn: string, form: URLSearchParams): Promise<void> {
    const endpoint = this.endpoints.get(arn);
    if (!endpoint) throw invalid("TargetArn", "No endpoint found for the target arn specified");
    if (!endpoint.enabled) throw new AwsError(400, "EndpointDisabled", "Endpoint is disabled");
    const push = pushIn(form, arn.split("/")[1] ?? "", endpoint.token);
    // SNS takes a push for a dead token, and learns of it only from Apple's or Google's answer.
    if (this.faults.strike("poison", call)) return this.save(arn, { ...endpoint, enabled: false });
    const sequence = this.next++;
    await this.storage.write(
      { type: "put", key: keyOf(sequence), value: push },
      ...(sequence >= KEPT_PUSHES ? [{ type: "del" as const, key: keyOf(sequence - KEPT_PUSHES) }] : []),
    );
  }
}
