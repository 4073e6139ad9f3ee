import type { ProblemCode } from "./types.ts";

/** An answer that was not a success. A request that got none fails with fetch's own error, or a TimeoutError. */
export class FanfareError extends Error {
  override readonly name = "FanfareError";

  constructor(
    message: string,
    readonly status: number,
    /** Absent when the answer came from API Gateway, CloudFront or S3, not from a handler. */
    readonly code?: ProblemCode,
    readonly requestId?: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}

/** What token functions have thrown. One that fetches can throw the very TypeError of a lost connection. */
const tokenFailures = new WeakSet<Error>();

export function noteTokenFailure(error: unknown): void {
  if (error instanceof Error) tokenFailures.add(error);
}

export function isTokenFailure(error: unknown): boolean {
  return error instanceof Error && tokenFailures.has(error);
}

/** The stack lacks the feature. */
const NOT_ENABLED = 501;

/** Whether the same request may succeed later. fetch reports a lost connection as a TypeError. */
export function isTransient(error: unknown): boolean {
  if (isTokenFailure(error)) return false;
  if (error instanceof FanfareError)
    return error.status === 429 || (error.status >= 500 && error.status !== NOT_ENABLED);
  return error instanceof TypeError || (error instanceof Error && error.name === "TimeoutError");
}

export function waitAskedBy(error: unknown): number {
  return error instanceof FanfareError ? (error.retryAfterSeconds ?? 0) * 1000 : 0;
}

interface Refusal {
  readonly detail?: string;
  readonly message?: string;
  readonly code?: ProblemCode;
  readonly request_id?: string;
}

/** S3 answers in XML, and proxies in anything. */
function refusalIn(text: string): Refusal | null {
  try {
    return JSON.parse(text);
  } catch {
    return { message: text.match(/<Message>([^<]+)/)?.[1] };
  }
}

export async function errorOf(response: Response): Promise<FanfareError> {
  const body = refusalIn(await response.text().catch(() => ""));
  const retryAfter = Number.parseInt(response.headers.get("retry-after") ?? "", 10);
  return new FanfareError(
    body?.detail ?? body?.message ?? `The server answered ${response.status}`,
    response.status,
    body?.code,
    body?.request_id,
    retryAfter >= 0 ? retryAfter : undefined,
  );
}
