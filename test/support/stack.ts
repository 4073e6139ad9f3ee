import { afterAll, beforeAll, onTestFinished } from "vitest";
import { operatorCredentials, REGION } from "../../scripts/local/account.ts";
import type { TokenOptions } from "../../scripts/local/gateway/issuer.ts";
import { type LocalStack, type LocalStackOptions, startLocalStack } from "../../scripts/local/stack.ts";
import { expectMatchesOpenApi } from "./openapi.ts";
import { searchEngineUrl } from "./search-engine.ts";
import { cacheProps } from "./shared-cache.ts";

type HeaderValues = Record<string, string>;

export interface Answer {
  status: number;
  headers: Headers;
  // biome-ignore lint/suspicious/noExplicitAny: the OpenAPI document has checked its shape.
  body: any;
}

/** Text and bytes are sent as they are, and anything else as JSON. */
async function send(
  url: string,
  method: string,
  path: string,
  body: unknown,
  headers: HeaderValues,
): Promise<Answer> {
  const isRaw = typeof body === "string" || body instanceof Uint8Array;
  const response = await fetch(url + path, {
    method,
    headers: { ...(body !== undefined && { "content-type": "application/json" }), ...headers },
    body: isRaw ? (body as BodyInit) : JSON.stringify(body),
  });
  const text = await response.text();
  const parsed =
    text && response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text || undefined;
  expectMatchesOpenApi(method, path, response.status, response.headers, parsed);
  return { status: response.status, headers: response.headers, body: parsed };
}

/** A stack for all the tests of a file or a `describe`. Its members can be used once the tests run. */
export function useStack(options: LocalStackOptions = {}) {
  const stack = {} as LocalStack;
  beforeAll(async () => {
    // Cold starts are most of a short test's time.
    const props = { ...cacheProps, ...options.props };
    Object.assign(
      stack,
      await startLocalStack({ retrySeconds: 1, containers: 1, searchEngineUrl, ...options, props }),
    );
  });
  afterAll(() => stack.stop?.());

  /** An HTTP client that keeps one token for `userId`, or sends none if there is no user. */
  function as(userId?: string, tokenOptions?: TokenOptions) {
    let token: Promise<string> | undefined;
    const request =
      (method: string) =>
      async (path: string, body?: unknown, headers: HeaderValues = {}) => {
        if (userId === undefined) return send(stack.url, method, path, body, headers);
        token ??= stack.token(userId, tokenOptions);
        return send(stack.url, method, path, body, { authorization: `Bearer ${await token}`, ...headers });
      };
    return {
      get: request("GET"),
      post: request("POST"),
      put: request("PUT"),
      patch: request("PATCH"),
      delete: request("DELETE"),
    };
  }

  /** The configuration of an SDK client that calls the stack as the operator. */
  const awsConfig = () => ({ endpoint: stack.awsEndpoint, region: REGION, credentials: operatorCredentials });

  function holdForTest(functionName: string) {
    stack.hold(functionName);
    onTestFinished(() => stack.release(functionName));
  }
  return Object.assign(stack, { as, awsConfig, holdForTest });
}
