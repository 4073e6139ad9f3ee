import {
  CreatePlatformEndpointCommand,
  DeleteEndpointCommand,
  PublishCommand,
  SetEndpointAttributesCommand,
  SNSClient,
} from "@aws-sdk/client-sns";
import { pushApplications } from "../../contract/push.ts";
import { httpOptions } from "../../platform/clients.ts";
import { env } from "../../platform/config.ts";
import { hasName } from "../../platform/errors.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import type { Push } from "./push-text.ts";
import { snsMessageOf } from "./sns-message.ts";

// SNS tells these cases apart only in the text of an `InvalidParameter`.
const EXISTING_ENDPOINT = /Endpoint (arn:\S+) already exists/;
const REFUSED_TOKEN = /Invalid parameter: Token/;
const MISSING_ENDPOINT = /No endpoint found/;

/** A push takes at most four calls, which must end within the function's timeout. A failed one is queued again. */
const QUICKLY = { requestHandler: httpOptions, maxAttempts: 1 };

export type Publication = "sent" | "dead token" | "no endpoint";

function invalidParameterOf(error: unknown): string {
  return error instanceof Error && error.name === "InvalidParameterException" ? error.message : "";
}

/** One of the owner's SNS platform applications. An endpoint in it holds a token, and nothing about a user. */
export class PlatformApplication {
  private readonly sns: SNSClient;

  constructor(readonly arn: string) {
    const [, , , region] = arn.split(":");
    this.sns = new SNSClient({ ...QUICKLY, region });
  }

  /** The token's endpoint, which is created if there is none. Undefined if SNS refuses the token. */
  async endpointOf(Token: string): Promise<string | undefined> {
    try {
      const command = new CreatePlatformEndpointCommand({ PlatformApplicationArn: this.arn, Token });
      return (await this.sns.send(command)).EndpointArn;
    } catch (error) {
      const cause = invalidParameterOf(error);
      const [, existing] = EXISTING_ENDPOINT.exec(cause) ?? [];
      if (existing || REFUSED_TOKEN.test(cause)) return existing;
      throw error;
    }
  }

  /** SNS disables an endpoint when its token is reported dead, and creating it again leaves it so. */
  async enable(EndpointArn: string): Promise<void> {
    await this.sns.send(new SetEndpointAttributesCommand({ EndpointArn, Attributes: { Enabled: "true" } }));
  }

  async delete(EndpointArn: string): Promise<void> {
    await this.sns.send(new DeleteEndpointCommand({ EndpointArn }));
  }

  async publish(TargetArn: string, push: Push): Promise<Publication> {
    try {
      await this.sns.send(new PublishCommand({ TargetArn, ...snsMessageOf(push, this.arn) }));
      return "sent";
    } catch (error) {
      if (hasName(error, "EndpointDisabledException")) return "dead token";
      if (hasName(error, "NotFoundException") || MISSING_ENDPOINT.test(invalidParameterOf(error)))
        return "no endpoint";
      throw error;
    }
  }
}

export interface PushContext extends CacheContext {
  readonly applications: ReadonlyMap<string, PlatformApplication>;
}

export function withApplications(ctx: CacheContext): PushContext {
  const arns = Object.entries(pushApplications.parse(JSON.parse(env("pushApplications"))));
  return { ...ctx, applications: new Map(arns.map(([name, arn]) => [name, new PlatformApplication(arn)])) };
}
