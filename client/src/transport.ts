import { addressOf } from "./address.ts";
import { errorOf, FanfareError, isTransient, noteTokenFailure, waitAskedBy } from "./error.ts";
import type { CallOptions, ProblemCode } from "./types.ts";
import { pause, withTimeout } from "./waiting.ts";

export interface ClientOptions {
  /** The stack's `Url` output, or the address that `fanfare start` prints. */
  readonly url: string;
  /** An access token, or a function that is asked for one before each attempt. If it throws, the call ends. */
  readonly token?: string | (() => string | undefined | Promise<string | undefined>);
  /** With a token of the `server` role: the user that every call is made as. */
  readonly actAs?: string;
  /** How many times a call is repeated after a 429, a 5xx, a timeout or a lost connection. Default 3. */
  readonly retries?: number;
  /** A call fails at once if Retry-After asks for a longer wait than this. Default 60. */
  readonly maxWaitSeconds?: number;
  /** The longest that one attempt may take. Default 30,000, just over the API's own limit. */
  readonly timeoutMs?: number;
  /** The same for sending a file's bytes. Default 300,000. */
  readonly uploadTimeoutMs?: number;
  readonly fetch?: typeof fetch;
}

export interface Call extends CallOptions {
  readonly query?: object;
  readonly headers?: Record<string, string>;
  readonly body?: object;
  /** Names no user, so it needs no sign-in, and a browser sends it with no preflight. */
  readonly isAnonymous?: boolean;
  /** The codes by which a repeat learns that an earlier attempt did the work. */
  readonly doneIf?: readonly ProblemCode[];
  /** Called if the answer is a 202. */
  readonly onQueued?: () => void;
}

const FIRST_BACKOFF_MS = 200;

/** Sends requests, and repeats those that may yet succeed. Every route of the API is safe to repeat. */
export class Transport {
  constructor(private readonly options: ClientOptions) {
    // fetch would report this as it does a lost connection, and polling would wait for ever.
    if (!/^(https?:\/)?\//i.test(options.url)) {
      throw new TypeError(`url: must start with https://, http:// or / (got ${options.url})`);
    }
  }

  async call<Result = void>(
    method: string,
    route: string,
    { query, body, signal, doneIf, onQueued, isAnonymous, ...call }: Call = {},
  ): Promise<Result> {
    const { url, actAs, timeoutMs = 30_000 } = this.options;
    const address = addressOf(url, route, query);
    const attempt = async (signal: AbortSignal): Promise<string> => {
      const headers = { ...call.headers };
      const bearer = !isAnonymous && (await this.token());
      if (bearer) headers.authorization = `Bearer ${bearer}`;
      if (actAs !== undefined && !isAnonymous) headers["fanfare-act-as"] = encodeURIComponent(actAs);
      if (body) headers["content-type"] = "application/json";
      return this.send(address, { method, headers, body: JSON.stringify(body), signal }, onQueued);
    };
    const text = await this.retrying(attempt, { signal, timeoutMs, doneIf });
    return (text ? JSON.parse(text) : undefined) as Result;
  }

  /** Posts a presigned form, which must not carry the user's token. */
  async submit(url: string, form: FormData, { signal }: CallOptions): Promise<void> {
    const { uploadTimeoutMs: timeoutMs = 300_000 } = this.options;
    await this.retrying((signal) => this.send(url, { method: "POST", body: form, signal }), {
      signal,
      timeoutMs,
    });
  }

  private async token(): Promise<string | undefined> {
    const { token } = this.options;
    try {
      return typeof token === "function" ? await token() : token;
    } catch (error) {
      noteTokenFailure(error);
      throw error;
    }
  }

  private async send(url: string, init: RequestInit, onQueued?: () => void): Promise<string> {
    const response = await (this.options.fetch ?? fetch)(url, init);
    if (!response.ok) throw await errorOf(response);
    if (response.status === 202) onQueued?.();
    return response.text();
  }

  private async retrying(
    attempt: (signal: AbortSignal) => Promise<string>,
    { signal, timeoutMs, doneIf = [] }: Call & { timeoutMs: number },
  ): Promise<string> {
    const { retries = 3, maxWaitSeconds = 60 } = this.options;
    for (let failures = 0; ; failures++) {
      try {
        return await withTimeout(attempt, timeoutMs, signal);
      } catch (error) {
        const isDone = error instanceof FanfareError && doneIf.some((code) => code === error.code);
        if (isDone && failures > 0) return "";
        const asked = waitAskedBy(error);
        const mayWait = failures < retries && asked <= maxWaitSeconds * 1000 && !signal?.aborted;
        if (!isTransient(error) || !mayWait) throw error;
        // Jitter keeps clients that failed together from coming back together.
        await pause(asked + Math.random() * FIRST_BACKOFF_MS * 2 ** failures, signal);
      }
    }
  }
}
