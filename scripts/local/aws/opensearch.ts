import { AwsError, type Exchange } from "./call.ts";
import type { Cloud } from "./cloud.ts";

/** The IAM action and resource of a request to the search domain. */
export function describeSearchCall(
  { deployment }: Cloud,
  { request: { method = "", url = "" } }: Exchange,
): { operation: string; arn: string } {
  const operation = `ESHttp${method.charAt(0)}${method.slice(1).toLowerCase()}`;
  return { operation, arn: deployment.outputs.SearchDomainArn + url.replace(/\?.*/s, "") };
}

/** Passes a request on to the engine, as the front of a managed domain does. */
export async function forwardToEngine(
  engineUrl: string | undefined,
  { request, response, body }: Exchange,
): Promise<void> {
  if (!engineUrl) throw AwsError.unsupported("OpenSearch without the prop search");
  const url = new URL(engineUrl + request.url);
  // A drained stack then has nothing left to become searchable. On AWS that takes up to a second more.
  if (url.pathname.endsWith("/_bulk")) url.searchParams.set("refresh", "true");
  const answer = await fetch(url, {
    method: request.method,
    headers: { "content-type": request.headers["content-type"] ?? "application/json" },
    body: body.length > 0 ? body.toString() : undefined,
  })
    .then(async (each) => ({ status: each.status, text: await each.text() }))
    .catch(() => Promise.reject(new AwsError(502, "BadGateway", "OpenSearch does not answer")));
  response.writeHead(answer.status, { "content-type": "application/json" }).end(answer.text);
}
