import type { ServerResponse } from "node:http";
import { sendJson } from "../http.ts";
import { AwsError } from "./call.ts";

export const JSON_PROTOCOL = { "content-type": "application/x-amz-json-1.0" };

export function element(name: string, text: string): string {
  return `<${name}>${text.replace(/[<>&]/g, (char) => `&#${char.charCodeAt(0)};`)}</${name}>`;
}

export function sendXml(response: ServerResponse, status: number, xml: string): void {
  response.writeHead(status, { "content-type": "application/xml" }).end(xml);
}

export function sendError(
  response: ServerResponse,
  service: string,
  { status, code, message }: AwsError,
): void {
  const xml = `<Error>${element("Code", code)}${element("Message", message)}</Error>`;
  if (service === "s3") sendXml(response, status, xml);
  else if (service === "cloudformation" || service === "sns")
    sendXml(response, status, `<ErrorResponse>${xml}</ErrorResponse>`);
  else sendJson(response, status, { __type: code, message }, { ...JSON_PROTOCOL, "x-amzn-errortype": code });
}

export function parseJson(body: Buffer): never {
  try {
    return JSON.parse(body.toString() || "{}") as never;
  } catch {
    throw new AwsError(400, "SerializationException", "The body is not JSON");
  }
}
