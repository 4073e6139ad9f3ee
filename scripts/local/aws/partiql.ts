import { AwsError } from "./call.ts";
import type { Item } from "./dynalite.ts";

// Dynalite has no PartiQL. Fanfare sends one form of statement, an insert of parameters, which is a conditional put.

export interface Statement {
  Statement: string;
  Parameters?: Item[string][];
}

export interface StatementResponse {
  TableName: string;
  Error?: { Code: string; Message: string };
}

const MAX_STATEMENTS = 25;
const MAX_STATEMENT_LENGTH = 8192;
const INSERT = /^INSERT INTO "([\w.-]+)" VALUE \{('\w+': \?(?:, '\w+': \?)*)\}$/;

const invalid = (message: string): AwsError => new AwsError(400, "ValidationException", message);

export function putOf({ Statement, Parameters = [] }: Statement) {
  const [, TableName, fields] = INSERT.exec(Statement) ?? [];
  if (!TableName) throw AwsError.unsupported("any PartiQL but an INSERT of parameters");
  if (Statement.length > MAX_STATEMENT_LENGTH) throw invalid("The statement is too long");
  const names = fields?.match(/\w+/g) ?? [];
  if (names.length !== Parameters.length)
    throw invalid("Number of parameters in request and statement don't match");
  const Item: Item = Object.fromEntries(Parameters.map((value, n) => [names[n], value]));
  return { TableName, Item, ConditionExpression: "attribute_not_exists(pk)" };
}

export type Put = ReturnType<typeof putOf>;

/** What DynamoDB refuses as a whole. */
export function checkBatch(puts: readonly Put[]): void {
  if (puts.length < 1 || puts.length > MAX_STATEMENTS)
    throw invalid(`A batch has 1 to ${MAX_STATEMENTS} statements`);
  const keys = new Set(puts.map(({ TableName, Item }) => JSON.stringify([TableName, Item.pk, Item.sk])));
  if (keys.size < puts.length) throw invalid("Provided list of item keys contains duplicates");
}

const STATEMENT_ERRORS: Record<string, string | undefined> = {
  ConditionalCheckFailedException: "DuplicateItem",
  ProvisionedThroughputExceededException: "ProvisionedThroughputExceeded",
  ResourceNotFoundException: "ResourceNotFound",
  ValidationException: "ValidationError",
};

/** A statement's failure is a part of the batch's answer. */
export async function responseTo({ TableName }: Put, put: Promise<unknown>): Promise<StatementResponse> {
  try {
    await put;
    return { TableName };
  } catch (error) {
    const Code = error instanceof AwsError && STATEMENT_ERRORS[error.code];
    if (!Code) throw error;
    return { TableName, Error: { Code, Message: error.message } };
  }
}
