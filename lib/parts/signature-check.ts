import { SIGNED_PATH } from "../../lambdas/contract/media.ts";

/**
 * The CloudFront Function that checks signed URLs. It runs before the cache, and rewrites a valid URL to its object's
 * key. The runtime is not Node: it has little beyond ES5, and no constant-time comparison.
 */
export function signatureCheck(secret: string): string {
  return `var crypto = require("crypto");

function sign(text) {
  return crypto.createHmac("sha256", "${secret}").update(text).digest("base64url");
}

function handler(event) {
  var request = event.request;
  var until = (request.querystring.until || {}).value || "";
  var given = (request.querystring.sig || {}).value || "";
  // Both are signed once more, so the time that comparing takes tells nothing.
  var isSigned = sign(given) === sign(sign(request.uri + " " + until));
  if (!isSigned || !(Date.now() < Number(until) * 1000)) {
    return { statusCode: 403, statusDescription: "Forbidden" };
  }
  request.uri = request.uri.slice(${SIGNED_PATH.length});
  return request;
}
`;
}
