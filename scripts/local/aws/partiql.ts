import type { AttributeValue } from "aws-lambda";
import { AwsError } from "./call.ts";
import type { Item } from "./dynalite.ts";

// Dynalite has no PartiQL. Fanfare sends two forms of statement, and each is run as the write that it stands for.

export interface Statement {
  Statement: string;
  Parameters?: AttributeValue[];
}

export interface StatementWrite {
  /** What IAM calls it. */
  readonly action: "PartiQLInsert" | "PartiQLUpdate";
  readonly operation: "PutItem" | "UpdateItem";
  readonly request: { TableName: string; Item?: Item; Key?: Item; [expression: string]: unknown };
}

export interface StatementResponse {
  TableName: string;
  Error?: { Code: string; Message: string };
}

const MAX_STATEMENTS = 25;
const MAX_STATEMENT_LENGTH = 8192;
const INSERT = /^INSERT INTO "([\w.-]+)" VALUE \{('\w+': \?(?:, '\w+': \?)*)\}$/;
const UPDATE =
  /^UPDATE "([\w.-]+)"((?: SET "\w+" = \?)+) WHERE "pk" = \? AND "sk" = \? AND "(\w+)" IS MISSING$/;

const invalid = (message: string): AwsError => new AwsError(400, "ValidationException", message);

/** Gives each of the `names` its parameter. */
function bind(names: readonly string[], parameters: readonly AttributeValue[]): Item {
  if (names.length !== parameters.length)
    throw invalid("The number of parameters does not match the statement");
  return Object.fromEntries(parameters.map((value, n) => [names[n], value]));
}

function insertOf([, TableName = "", fields = ""]: string[], parameters: AttributeValue[]): StatementWrite {
  const Item = bind(fields.match(/\w+/g) ?? [], parameters);
  const request = { TableName, Item, ConditionExpression: "attribute_not_exists(pk)" };
  return { action: "PartiQLInsert", operation: "PutItem", request };
}

function updateOf(
  [, TableName = "", sets = "", missing = ""]: string[],
  parameters: AttributeValue[],
): StatementWrite {
  const names = sets.match(/\w+(?=")/g) ?? [];
  const request = {
    TableName,
    Key: bind(["pk", "sk"], parameters.slice(-2)),
    UpdateExpression: `SET ${names.map((name) => `#${name} = :${name}`).join(", ")}`,
    ConditionExpression: `attribute_exists(pk) AND attribute_not_exists(#${missing})`,
    ExpressionAttributeNames: Object.fromEntries([...names, missing].map((name) => [`#${name}`, name])),
    ExpressionAttributeValues: bind(
      names.map((name) => `:${name}`),
      parameters.slice(0, -2),
    ),
  };
  return { action: "PartiQLUpdate", operation: "UpdateItem", request };
}

export function writeOf({ Statement, Parameters = [] }: Statement): StatementWrite {
  if (Statement.length > MAX_STATEMENT_LENGTH) throw invalid("The statement is too long");
  const insert = INSERT.exec(Statement);
  if (insert) return insertOf(insert, Parameters);
  const update = UPDATE.exec(Statement);
  if (update) return updateOf(update, Parameters);
  throw AwsError.unsupported("this form of PartiQL");
}

/** What DynamoDB refuses as a whole. */
export function checkBatch(writes: readonly StatementWrite[]): void {
  if (writes.length < 1 || writes.length > MAX_STATEMENTS)
    throw invalid(`A batch has 1 to ${MAX_STATEMENTS} statements`);
  const keys = writes.map(({ request: { TableName, Item, Key = Item } }) =>
    JSON.stringify([TableName, Key?.pk, Key?.sk]),
  );
  if (new Set(keys).size < keys.length) throw invalid("Provided list of item keys contains duplicates");
}

/** A statement's failure is a part of the batch's answer. */
export async function responseTo(
  { operation, request: { TableName } }: StatementWrite,
  running: Promise<unknown>,
): Promise<StatementResponse> {
  try {
    await running;
    return { TableName };
  } catch (error) {
    const codes: Record<string, string | undefined> = {
      ConditionalCheckFailedException: operation === "PutItem" ? "DuplicateItem" : "ConditionalCheckFailed",
      ProvisionedThroughputExceededException: "ProvisionedThroughputExceeded",
      ResourceNotFoundException: "ResourceNotFound",
      ValidationException: "ValidationError",
    };
    const Code = error instanceof AwsError && codes[error.code];
    if (!Code) throw error;
    return { TableName, Error: { Code, Message: error.message } };
  }
}
