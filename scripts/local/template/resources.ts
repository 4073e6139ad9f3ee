import { ACCOUNT, arnOf, REGION } from "../account.ts";
import { type Identity, type Resource, resolve, type Template } from "./intrinsics.ts";

/** These only watch, cache, protect, group, name or clean up, so the system behaves the same without them. */
const IGNORED_TYPES = [
  "AWS::CDK::Metadata",
  "AWS::CloudFront::CachePolicy",
  "AWS::CloudFront::OriginAccessControl",
  "AWS::CloudFront::OriginRequestPolicy",
  "AWS::CloudFront::ResponseHeadersPolicy",
  "AWS::CloudWatch::Alarm",
  "AWS::CloudWatch::Dashboard",
  "AWS::Cognito::UserPoolDomain",
  "AWS::Cognito::UserPoolGroup",
  "AWS::Cognito::UserPoolResourceServer",
  "AWS::EC2::RouteTable",
  "AWS::EC2::SecurityGroup",
  "AWS::EC2::SecurityGroupIngress",
  "AWS::EC2::Subnet",
  "AWS::EC2::SubnetRouteTableAssociation",
  "AWS::EC2::VPC",
  "AWS::EC2::VPCEndpoint",
  "AWS::Logs::LogGroup",
  "AWS::SecretsManager::Secret",
  "AWS::SQS::QueuePolicy",
  "Custom::S3AutoDeleteObjects",
];

const RUN_TYPES = [
  "AWS::ApiGatewayV2::Api",
  "AWS::ApiGatewayV2::Authorizer",
  "AWS::ApiGatewayV2::Integration",
  "AWS::ApiGatewayV2::Route",
  "AWS::ApiGatewayV2::Stage",
  "AWS::CloudFront::Distribution",
  "AWS::CloudFront::Function",
  "AWS::Cognito::UserPool",
  "AWS::Cognito::UserPoolClient",
  "AWS::DynamoDB::Table",
  "AWS::ElastiCache::ServerlessCache",
  "AWS::Events::EventBus",
  "AWS::Events::Rule",
  "AWS::IAM::Policy",
  "AWS::IAM::Role",
  "AWS::Kinesis::Stream",
  "AWS::Kinesis::StreamConsumer",
  "AWS::Lambda::EventSourceMapping",
  "AWS::Lambda::Function",
  "AWS::Lambda::Permission",
  "AWS::OpenSearchService::Domain",
  "AWS::S3::Bucket",
  "AWS::S3::BucketPolicy",
  "AWS::Scheduler::Schedule",
  "AWS::SQS::Queue",
] as const;

type RunType = (typeof RUN_TYPES)[number];

export interface Resolved<Properties> {
  readonly identity: Identity;
  readonly name: string;
  readonly arn: string;
  readonly properties: Properties;
  readonly metadata: Record<string, string | undefined>;
}

const CDN_DOMAIN = "local.cloudfront.net";
const API_ORIGIN = /\b(http|ws)s:\/\/\w+\.execute-api\.[\w.-]+/g;

/** A function goes by its bundle's name. Where two share one, each adds the construct that tells it apart. */
function functionNameOf(id: string, template: Template): string {
  const bundleOf = (resource?: Resource): string | undefined => resource?.Metadata?.["fanfare:bundle"];
  const pathOf = (resource?: Resource): string[] => resource?.Metadata?.["aws:cdk:path"]?.split("/") ?? [];
  const own = template.Resources[id];
  const bundle = bundleOf(own);
  const twin = Object.values(template.Resources).find((each) => each !== own && bundleOf(each) === bundle);
  if (!bundle || !twin) return bundle ?? id;
  const construct = pathOf(own).find((part, n) => part !== pathOf(twin)[n]) ?? id;
  return bundle + construct.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

function identityOf(id: string, type: string, template: Template, url: string): Identity {
  switch (type) {
    case "AWS::DynamoDB::Table": {
      const Arn = arnOf("dynamodb", `table/${id}`);
      return { Ref: id, Arn, StreamArn: `${Arn}/stream/local` };
    }
    case "AWS::Kinesis::Stream":
      return { Ref: id, Arn: arnOf("kinesis", `stream/${id}`) };
    case "AWS::Kinesis::StreamConsumer": {
      const Arn = arnOf("kinesis", `consumer/${id}`);
      return { Ref: Arn, Arn, ConsumerARN: Arn };
    }
    case "AWS::SQS::Queue": {
      const QueueUrl = `${url}/${ACCOUNT}/${id}`;
      return { Ref: QueueUrl, QueueUrl, QueueName: id, Arn: arnOf("sqs", id) };
    }
    case "AWS::Events::EventBus":
      return { Ref: id, Name: id, Arn: arnOf("events", `event-bus/${id}`) };
    case "AWS::S3::Bucket": {
      const name = id.toLowerCase();
      return { Ref: name, Arn: arnOf("s3", name), RegionalDomainName: `${name}.s3.${REGION}.amazonaws.com` };
    }
    case "AWS::Lambda::Function": {
      const name =
        (template.Resources[id]?.Properties.FunctionName as string) ?? functionNameOf(id, template);
      return { Ref: name, Arn: arnOf("lambda", `function:${name}`) };
    }
    case "AWS::CloudFront::Distribution":
      return { Ref: id, Id: id, DomainName: CDN_DOMAIN };
    case "AWS::CloudFront::Function":
      return { Ref: id, FunctionARN: id, Stage: "LIVE" };
    case "AWS::Cognito::UserPoolResourceServer":
      return { Ref: template.Resources[id]?.Properties.Identifier as string };
    case "AWS::EC2::SecurityGroup":
      return { Ref: id, GroupId: id };
    case "AWS::ElastiCache::ServerlessCache":
      return { Ref: id, "Endpoint.Address": "cache.invalid", "Endpoint.Port": "6379" };
    case "AWS::OpenSearchService::Domain":
      return { Ref: id, Arn: arnOf("es", `domain/${id}`), DomainEndpoint: "search.invalid" };
    default:
      return { Ref: id, Id: id, Arn: arnOf("local", id) };
  }
}

/** A template's resources as CloudFormation would create them, were AWS at `url`. */
export class Resources {
  private readonly identities = new Map<string, Identity>();

  constructor(
    private readonly template: Template,
    readonly url: string,
  ) {
    for (const [id, { Type }] of Object.entries(template.Resources)) {
      if (![...RUN_TYPES, ...IGNORED_TYPES].includes(Type)) {
        throw new Error(`${id} is an ${Type}, which the local stack neither runs nor lists as ignored`);
      }
      this.identities.set(id, identityOf(id, Type, template, url));
    }
  }

  ofType<Properties>(type: RunType): Resolved<Properties>[] {
    return [...this.identities].flatMap(([id, identity]) => {
      const { Type, Properties = {}, Metadata: metadata = {} } = this.template.Resources[id] as Resource;
      if (Type !== type) return [];
      const properties = this.valueOf<Properties>(Properties);
      return [{ identity, name: identity.Ref, arn: identity.Arn ?? "", properties, metadata }];
    });
  }

  /** Those resources of a type that are, or belong to, the API of this protocol. */
  ofApi<Properties>(protocol: "HTTP" | "WEBSOCKET", type: RunType): Resolved<Properties>[] {
    const api = this.ofType<{ ProtocolType: string }>("AWS::ApiGatewayV2::Api").find(
      ({ properties }) => properties.ProtocolType === protocol,
    );
    return this.ofType<Properties & { ApiId?: string }>(type).filter(
      ({ name, properties }) => (properties.ApiId ?? name) === api?.name,
    );
  }

  get outputs(): Record<string, string> {
    const outputs = Object.entries(this.template.Outputs);
    return Object.fromEntries(outputs.map(([key, { Value }]) => [key, this.valueOf<string>(Value)]));
  }

  private valueOf<Value>(value: unknown): Value {
    return JSON.parse(
      JSON.stringify(resolve(value, this.identities))
        .replaceAll(`https://${CDN_DOMAIN}`, this.url)
        .replace(API_ORIGIN, (_, scheme: string) => this.url.replace("http", scheme)),
    );
  }
}
