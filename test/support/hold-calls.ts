import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { vi } from "vitest";

function isAimedAt({ operation, pk = "", sk = "", text = "" }, command) {
  const input = JSON.stringify(command.input);
  const names = (attribute, prefix) => input.includes(`${attribute}":{"S":"${prefix}`);
  return (
    command.constructor.name === `${operation}Command` &&
    (!pk || names("pk", pk)) &&
    (!sk || names("sk", sk)) &&
    input.includes(text)
  );
}

/** Keeps the first table call that each aim picks from leaving. Resolves, once all are held, to the function that lets them go. */
export function holdCalls(aims) {
  const { send } = DynamoDBClient.prototype;
  const waiting = new Set(aims);
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  return new Promise((allHeld) => {
    const spy = vi.spyOn(DynamoDBClient.prototype, "send").mockImplementation(async function (command) {
      if (waiting.delete([...waiting].find((aim) => isAimedAt(aim, command)))) {
        if (waiting.size === 0) {
          spy.mockRestore();
          allHeld(release);
        }
        await released;
      }
      return send.call(this, command);
    });
  });
}

/** Runs `work`, and returns a function that lands its table writes once more, as attempts that had timed out would. */
export async function copyWrites(work) {
  const spy = vi.spyOn(DynamoDBClient.prototype, "send");
  await work();
  const calls = spy.mock.calls.map(([command], n) => ({ command, client: spy.mock.contexts[n] }));
  spy.mockRestore();
  const writes = calls.filter(({ command }) =>
    /^(Put|Update|Delete|BatchWrite|BatchExecute)/.test(command.constructor.name),
  );
  return async () => {
    for (const { command, client } of writes) {
      await client.send(new command.constructor(command.input)).catch((error) => {
        if (error.name !== "ConditionalCheckFailedException") throw error;
      });
    }
  };
}
