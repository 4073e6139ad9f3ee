import { NotFoundException } from "@aws-sdk/client-sns";

export const PUSH_APPLICATIONS = { apns: "arn:aws:sns:us-east-1:000000000000:app/APNS/sweep" };

/** One platform application, in which every token is alive. */
export class Sns {
  /** The token of each endpoint, by its ARN. One that is deleted and created again gets a new ARN. */
  endpoints = new Map();
  /** The `data` of each push that has been sent, with its `token`. */
  pushes = [];
  #created = 0;

  #tokenOf(arn) {
    if (!this.endpoints.has(arn))
      throw new NotFoundException({ message: arn, $metadata: { httpStatusCode: 404 } });
    return this.endpoints.get(arn);
  }

  CreatePlatformEndpoint({ Token }) {
    const existing = [...this.endpoints.keys()].find((arn) => this.endpoints.get(arn) === Token);
    const EndpointArn = existing ?? `endpoint/${++this.#created}`;
    this.endpoints.set(EndpointArn, Token);
    return { EndpointArn };
  }

  SetEndpointAttributes({ EndpointArn }) {
    this.#tokenOf(EndpointArn);
    return {};
  }

  DeleteEndpoint({ EndpointArn }) {
    this.endpoints.delete(EndpointArn);
    return {};
  }

  Publish({ TargetArn, Message }) {
    this.pushes.push({ ...JSON.parse(JSON.parse(Message).APNS).data, token: this.#tokenOf(TargetArn) });
    return {};
  }
}
