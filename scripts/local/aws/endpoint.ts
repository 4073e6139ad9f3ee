import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { arnOf, OPERATOR } from "../account.ts";
import type { Issuer } from "../gateway/issuer.ts";
import { readBody, segmentsOf, sendJson } from "../http.ts";
import { AwsError, type Call, type Exchange, type JsonService } from "./call.ts";
import type { Cloud } from "./cloud.ts";
import { Cognito } from "./cognito.ts";
import { describeConnectionCall } from "./connections.ts";
import { type Compute, callCloudFormation, callLambda } from "./control-plane.ts";
import { describeSearchCall, forwardToEngine } from "./opensearch.ts";
import { checkPresignedPost } from "./presigned-post.ts";
import { describeS3, objectArnOf } from "./s3.ts";
import { JSON_PROTOCOL, parseJson, sendError, sendXml } from "./wire.ts";

/** Room for the largest image that an import takes. */
const MAX_BODY_BYTES = 256 * 1024 * 1024;
const CREDENTIAL = /^AWS4-HMAC-SHA256 Credential=([^/]+)\/\d+\/[^/]+\/([^/]+)\//;
const WRITING = /^(Put|Update|Delete|BatchWrite|BatchExecute|Send|Copy|Publish)/;

/** One URL for all of AWS. A call passes its caller's role, then the faults, and then reaches its emulator. */
export class AwsEndpoint {
  private readonly services: Record<string, JsonService | undefined>;

  constructor(
    private readonly cloud: Cloud,
    private readonly compute?: Compute,
    issuer?: Issuer,
  ) {
    this.services = {
      dynamodb: cloud.dynamodb,
      kinesis: cloud.kinesis,
      sqs: cloud.sqs,
      events: cloud.eventBridge,
      "cognito-idp": issuer && new Cognito(cloud.deployment.userPool, issuer),
    };
  }

  /** Whether a request is meant for AWS: it is signed, or it is a browser's upload to a bucket. */
  serves({ headers, url = "" }: IncomingMessage): boolean {
    return (
      CREDENTIAL.test(headers.authorization ?? "") || this.cloud.s3.buckets.includes(url.replaceAll("/", ""))
    );
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, accessKeyId, service = "s3"] = CREDENTIAL.exec(request.headers.authorization ?? "") ?? [];
    try {
      const body = await readBody(request, MAX_BODY_BYTES);
      if (!body) throw new AwsError(400, "EntityTooLarge", "The request is too large");
      if (!accessKeyId) return await this.upload(request, response, body);
      // The credentials are no secret, and the API's CORS policy answers every preflight on this port.
      if (request.headers.origin)
        throw new AwsError(403, "AccessDenied", "Web pages may not call the local AWS");
      const caller = accessKeyId === OPERATOR ? { name: OPERATOR } : this.compute?.callerOf(accessKeyId);
      if (!caller)
        throw new AwsError(403, "UnrecognizedClientException", "The access key is not the local stack's");
      const exchange = { caller, request, response, body };
      if (service === "s3") await this.callS3(exchange);
      else if (service === "execute-api") await this.callConnections(exchange);
      else if (service === "lambda") await this.callLambda(exchange);
      else if (service === "sns") await this.callSns(exchange);
      else if (service === "es") await this.callSearch(exchange);
      else if (service === "cloudformation") callCloudFormation(this.cloud, exchange);
      else await this.callJson(service, exchange);
    } catch (error) {
      if (!(error instanceof AwsError)) throw error;
      sendError(response, service, error);
    }
  }

  /** Lets a call go ahead, late or not at all. A lost answer is a cut connection: the call itself still lands. */
  private async applyFaults(call: Call, response: ServerResponse): Promise<void> {
    const { faults } = this.cloud;
    const delay = faults.strike("delay", call);
    if (delay) await sleep(delay.ms, undefined, { ref: false });
    if (faults.strike("error", call))
      throw new AwsError(400, "InjectedFault", "An injected fault refused the call");
    if (call.caller.kill && WRITING.test(call.operation) && faults.strike("kill", call)) call.caller.kill();
    if (faults.strike("timeout", call)) {
      response.end = () => response.destroy();
    }
  }

  private async callJson(service: string, { caller, request, response, body }: Exchange): Promise<void> {
    const operation = String(request.headers["x-amz-target"]).replace(/.*\./, "");
    const target = this.services[service];
    if (!target) throw AwsError.unsupported(service);
    const input = parseJson(body);
    // SQS grants a batch operation by the action of its single form.
    const { arns, entries, actions = [operation.replace(/Batch$/, "")] } = target.describe(input);
    for (const action of actions)
      for (const arn of arns) this.cloud.iam.require(caller.name, `${service}:${action}`, arn);
    const call = { caller, function: caller.name, service, operation, entries };
    if (this.cloud.faults.active) await this.applyFaults(call, response);
    sendJson(response, 200, await target.run(call, input), JSON_PROTOCOL);
  }

  /** Faults strike a function's call of the moderator. The operator's calls stand for requests, not for AWS. */
  private async callLambda(exchange: Exchange): Promise<void> {
    const { caller, response } = exchange;
    const call = { caller, function: caller.name, service: "lambda", operation: "Invoke", entries: [{}] };
    if (caller.name !== OPERATOR) await this.applyFaults(call, response);
    await callLambda(this.cloud, this.compute, exchange);
  }

  private async callSns({ caller, response, body }: Exchange): Promise<void> {
    const { sns, iam } = this.cloud;
    const form = new URLSearchParams(body.toString());
    const operation = form.get("Action") ?? "";
    const { arn, entries } = sns.describe(form);
    iam.require(caller.name, `sns:${operation}`, arn);
    const call = { caller, function: caller.name, service: "sns", operation, entries };
    await this.applyFaults(call, response);
    const result = `<${operation}Result>${await sns.run(call, arn, form)}</${operation}Result>`;
    sendXml(response, 200, `<${operation}Response>${result}</${operation}Response>`);
  }

  private async callConnections({ caller, request, response, body }: Exchange): Promise<void> {
    const { deployment, iam, faults, connections } = this.cloud;
    const { operation, connectionId, arn } = describeConnectionCall(deployment.socketApi, request);
    iam.require(caller.name, "execute-api:ManageConnections", arn);
    const entries = [{ pk: connectionId, text: () => body.toString() }];
    const call = { caller, function: caller.name, service: "sockets", operation, entries };
    await this.applyFaults(call, response);
    if (faults.strike("throttle", call))
      throw new AwsError(429, "LimitExceededException", "Too Many Requests");
    if (operation === "PostToConnection") connections.post(connectionId, body.toString(), call);
    else connections.close(connectionId);
    response.writeHead(operation === "PostToConnection" ? 200 : 204).end();
  }

  private async callSearch(exchange: Exchange): Promise<void> {
    const { caller, response } = exchange;
    const { operation, arn } = describeSearchCall(this.cloud, exchange);
    this.cloud.iam.require(caller.name, `es:${operation}`, arn);
    await this.applyFaults(
      { caller, function: caller.name, service: "search", operation, entries: [{}] },
      response,
    );
    await forwardToEngine(this.cloud.searchEngineUrl, exchange);
  }

  private async callS3({ caller, request, response, body }: Exchange): Promise<void> {
    const { s3, iam, faults, meter } = this.cloud;
    const { operation, bucket, keys, needs } = describeS3(request, body);
    if (!s3.buckets.includes(bucket)) throw new AwsError(404, "NoSuchBucket", "The bucket does not exist");
    for (const need of needs) iam.require(caller.name, ...need);
    const [key = ""] = keys;
    // Only a caller that may list the bucket is told that an object is missing.
    if (/^(Get|Head)Object/.test(operation) && !(await s3.has(bucket, key))) {
      iam.require(caller.name, "s3:ListBucket", arnOf("s3", bucket), { "s3:prefix": key });
    }
    const call = {
      caller,
      function: caller.name,
      service: "s3",
      operation,
      entries: keys.map((pk) => ({ pk })),
    };
    await this.applyFaults(call, response);
    if (faults.strike("throttle", call))
      throw new AwsError(503, "SlowDown", "Please reduce your request rate");
    meter.totals.s3.requests += 1;
    if (/^(Put|Copy|Delete)Objects?$/.test(operation))
      await Promise.all(keys.map((each) => s3.setTagsFor(request, bucket, each)));
    await s3.answer(request, response, body);
  }

  /** The signed policy is all the authority there is, so a page of any origin may send it. */
  private async upload(
    request: IncomingMessage,
    response: ServerResponse,
    body: Buffer<ArrayBuffer>,
  ): Promise<void> {
    const { s3, iam, meter } = this.cloud;
    const [bucket = ""] = segmentsOf(request) ?? [];
    response.setHeader("access-control-allow-origin", "*");
    if (request.method !== "POST") throw new AwsError(403, "AccessDenied", "Access Denied");
    const { accessKeyId, key } = await checkPresignedPost(
      bucket,
      body,
      request.headers["content-type"] ?? "",
    );
    // The container that signed may be gone by now, but its key still names its function.
    iam.require(accessKeyId.replace(/\.\d+$/, ""), "s3:PutObject", objectArnOf(bucket, key));
    meter.totals.s3.requests += 1;
    await s3.answer(request, response, body);
  }
}
