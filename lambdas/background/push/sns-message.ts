import type { PublishCommandInput } from "@aws-sdk/client-sns";
import { pushLimits } from "../../contract/push.ts";
import type { Push } from "./push-text.ts";

// Pure functions that put a push into the forms that SNS, APNs and FCM take.

export type SnsMessage = Pick<PublishCommandInput, "Message" | "MessageStructure" | "MessageAttributes">;

const characters = new Intl.Segmenter("en", { granularity: "grapheme" });

/** `mutable-content` lets an app's extension rewrite the text, such as into its user's language. */
const apsOf = ({ badge }: Push) => ({ badge, sound: "default", "mutable-content": 1 });

function apnsPayloadOf(push: Push): object {
  const { title, body, data } = push;
  return { aps: { alert: { title, body }, ...apsOf(push) }, data };
}

/**
 * For FCM's HTTP v1 API, which also reaches iPhones.
 * On Android it is the tag that replaces a shown notification, and a launcher works out the badge by itself.
 */
function fcmPayloadOf(push: Push): object {
  const { title, body, data, collapseKey } = push;
  const message = {
    notification: { title, body },
    data,
    android: { collapse_key: collapseKey, notification: { tag: collapseKey } },
    apns: { headers: { "apns-collapse-id": collapseKey }, payload: { aps: apsOf(push) } },
  };
  return { fcmV1Message: { message } };
}

/** Encodes a push with as much of its excerpt as fits, cut between characters. */
function fitted({ excerpt = "", ...push }: Push, encode: (push: Push) => string): string {
  const all = Array.from(characters.segment(excerpt), ({ segment }) => segment);
  for (let length = Math.min(all.length, pushLimits.excerptLength); length > 0; length--) {
    const shown = all.slice(0, length).join("") + (length < all.length ? "…" : "");
    const message = encode({ ...push, body: `${push.body}: ${shown}` });
    if (Buffer.byteLength(message) <= pushLimits.payloadBytes) return message;
  }
  return encode(push);
}

const text = (StringValue: string) => ({ DataType: "String", StringValue });

/** An application's ARN names its service, `APNS`, `APNS_SANDBOX` or `GCM`, under which SNS looks for the payload. */
export function snsMessageOf(push: Push, applicationArn: string): SnsMessage {
  const [, service = ""] = applicationArn.split("/");
  const isFcm = service === "GCM";
  const payloadOf = isFcm ? fcmPayloadOf : apnsPayloadOf;
  const apnsHeaders = {
    "AWS.SNS.MOBILE.APNS.PUSH_TYPE": text("alert"),
    "AWS.SNS.MOBILE.APNS.COLLAPSE_ID": text(push.collapseKey),
  };
  return {
    MessageStructure: "json",
    Message: fitted(push, (each) => JSON.stringify({ [service]: JSON.stringify(payloadOf(each)) })),
    MessageAttributes: isFcm ? undefined : apnsHeaders,
  };
}
