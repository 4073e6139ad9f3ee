import { expect, test } from "vitest";
import { configOf } from "../../lib/config.ts";
import { propsFromContext } from "../../lib/context.ts";
import { synth } from "./synth.ts";

const SNS = "arn:aws:sns:us-east-1:111122223333";
const push = { apns: `${SNS}:app/APNS_SANDBOX/club`, fcm: `${SNS}:app/GCM/club` };

test("only the pusher reaches SNS, and it publishes only to the owner's applications", () => {
  const template = synth({ push });
  const grants = template.all("Lambda::Function").flatMap(({ Metadata, Properties }) =>
    template
      .statementsOf(Properties)
      .filter(({ Action }) => String(Action).includes("sns:"))
      .map(({ Action, Resource }) => ({
        bundle: Metadata["fanfare:bundle"],
        Action: [Action].flat(),
        Resource,
      })),
  );
  expect([...new Set(grants.map(({ bundle }) => bundle))]).toEqual(["pusher"]);
  const published = grants
    .filter(({ Action }) => Action.includes("sns:Publish"))
    .flatMap(({ Resource }) => Resource);
  expect(published.sort()).toEqual([
    push.apns,
    push.fcm,
    `${SNS}:endpoint/APNS_SANDBOX/club/*`,
    `${SNS}:endpoint/GCM/club/*`,
  ]);
});

test("the prop can be given on the command line", () => {
  expect(configOf(propsFromContext({ push: `apns:${push.apns},fcm:${push.fcm}` }), "Feeds").push).toEqual(
    push,
  );
});

test.for([
  [true, /push: must give the ARN of an SNS platform application/],
  [{}, /push: must give the ARN/],
  [{ apns: push.fcm }, /push.apns: must be the ARN of an SNS platform application for APNS or APNS_SANDBOX/],
])("the prop cannot be %j", ([given, message]) => {
  expect(() => configOf({ push: given }, "Feeds")).toThrow(message);
});
