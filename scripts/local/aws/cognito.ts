import { randomUUID } from "node:crypto";
import type { Issuer } from "../gateway/issuer.ts";
import type { UserPoolSpec } from "../template/user-pool.ts";
import { AwsError, type Call, type CallTargets, type JsonService } from "./call.ts";

interface PoolRequest {
  UserPoolId?: string;
  Username?: string;
  Password?: string;
  Permanent?: boolean;
  ClientId?: string;
  AuthFlow?: string;
  AuthParameters?: { USERNAME?: string; PASSWORD?: string };
}

interface User {
  readonly sub: string;
  /** Only a permanent one: with any other, Cognito sets a challenge and gives no token. */
  password?: string;
}

const ADMIN_FLOW = "ADMIN_USER_PASSWORD_AUTH";

/** The calls by which an operator adds a user to the pool, signs them in and removes them. Users are not stored. */
export class Cognito implements JsonService<PoolRequest> {
  private readonly users = new Map<string, User>();

  constructor(
    private readonly pool: UserPoolSpec | undefined,
    private readonly issuer: Issuer,
  ) {}

  describe(request: PoolRequest): CallTargets {
    return { arns: [this.poolOf(request).arn], entries: [{ pk: request.Username }] };
  }

  async run({ operation }: Call, request: PoolRequest): Promise<object> {
    const { Username = "" } = request;
    switch (operation) {
      case "AdminCreateUser":
        return this.create(Username);
      case "AdminSetUserPassword":
        this.userOf(Username).password = request.Permanent ? request.Password : undefined;
        return {};
      case "AdminInitiateAuth":
        return this.signIn(request);
      case "AdminDeleteUser":
        this.userOf(Username);
        this.users.delete(Username);
        return {};
      case "DescribeUserPoolClient":
        return {
          UserPoolClient: { ClientId: request.ClientId, ClientSecret: this.clientOf(request).secret },
        };
      case "ListUsers":
        return { Users: [...this.users.values()].map(({ sub }) => ({ Username: sub })) };
      default:
        throw AwsError.unsupported(operation);
    }
  }

  private create(email: string): object {
    if (this.users.has(email)) throw new AwsError(400, "UsernameExistsException", "The user exists already");
    const sub = randomUUID();
    this.users.set(email, { sub });
    return { User: { Username: sub, Attributes: [{ Name: "sub", Value: sub }] } };
  }

  private async signIn(request: PoolRequest): Promise<object> {
    const { AuthFlow, AuthParameters: { USERNAME = "", PASSWORD } = {} } = request;
    const { issuer } = this.poolOf(request);
    const client = this.clientOf(request);
    if (AuthFlow !== ADMIN_FLOW) throw AwsError.unsupported(`the flow ${AuthFlow}`);
    if (!client.authFlows.includes(`ALLOW_${ADMIN_FLOW}`)) {
      throw new AwsError(400, "InvalidParameterException", `The client does not allow ${ADMIN_FLOW}`);
    }
    const user = this.users.get(USERNAME);
    if (!user?.password || user.password !== PASSWORD) {
      throw new AwsError(400, "NotAuthorizedException", "The user name or the password is wrong");
    }
    const AccessToken = await this.issuer.token(user.sub, { claims: { iss: issuer, client_id: client.id } });
    return { AuthenticationResult: { AccessToken, TokenType: "Bearer" } };
  }

  private poolOf({ UserPoolId }: PoolRequest): UserPoolSpec {
    if (this.pool && this.pool.id === UserPoolId) return this.pool;
    throw new AwsError(400, "ResourceNotFoundException", `There is no user pool ${UserPoolId}`);
  }

  private clientOf(request: PoolRequest): UserPoolSpec["clients"][number] {
    const client = this.poolOf(request).clients.find(({ id }) => id === request.ClientId);
    if (!client)
      throw new AwsError(400, "ResourceNotFoundException", `There is no client ${request.ClientId}`);
    return client;
  }

  private userOf(email: string): User {
    const user = this.users.get(email);
    if (!user) throw new AwsError(400, "UserNotFoundException", "There is no such user");
    return user;
  }
}
