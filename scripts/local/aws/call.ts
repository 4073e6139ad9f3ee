import type { IncomingMessage, ServerResponse } from "node:http";
import type { Entry, Subject } from "../faults.ts";
import type { Units } from "../meter.ts";

/** An error in AWS's terms, which the SDK turns into an exception of the same name. */
export class AwsError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }

  static unsupported(operation: string): AwsError {
    return new AwsError(400, "UnknownOperationException", `The local stack does not support ${operation}`);
  }
}

/** Whoever holds an access key: the operator, or one container of a function. */
export interface Caller {
  readonly name: string;
  /** Where the DynamoDB use of the running invocation is added up. */
  readonly units?: Units;
  /** True while it serves a GET, whose writes no client is waiting to see. */
  readonly onlyReading?: boolean;
  kill?(): void;
}

/** A signed request whose body has been read. */
export interface Exchange {
  readonly caller: Caller;
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly body: Buffer;
}

export interface Call extends Subject {
  readonly caller: Caller;
  readonly operation: string;
}

/** What a call touches: its resources for IAM, and its items, records or messages for faults. */
export interface CallTargets {
  readonly arns: string[];
  readonly entries: Entry[];
  /** What IAM must allow, where that is not named after the operation. */
  readonly actions?: string[];
}

/** A service that speaks AWS's JSON protocol. */
export interface JsonService<Input = never> {
  describe(input: Input): CallTargets;
  run(call: Call, input: Input): Promise<object>;
}
