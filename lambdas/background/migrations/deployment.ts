import {
  CloudFormationClient,
  DescribeStacksCommand,
  type StackStatus,
} from "@aws-sdk/client-cloudformation";
import { httpOptions } from "../../platform/clients.ts";

/** In each of these, every function runs the code of one deployment, and CloudFormation will not take it back. */
const AT_REST: readonly (StackStatus | undefined)[] = [
  "CREATE_COMPLETE",
  "UPDATE_COMPLETE",
  "UPDATE_ROLLBACK_COMPLETE",
  "IMPORT_COMPLETE",
  "IMPORT_ROLLBACK_COMPLETE",
];

export interface Deployment {
  readonly isComplete: boolean;
  /** The stack has never been updated, so no other code has written to its tables. */
  readonly isFirst: boolean;
  readonly startedAt: number;
}

export interface DeploymentContext {
  readonly cloudFormation: CloudFormationClient;
}

export function createStackClient(): CloudFormationClient {
  return new CloudFormationClient({ requestHandler: httpOptions });
}

export async function latestDeployment(client: CloudFormationClient, stackId: string): Promise<Deployment> {
  const { Stacks: [stack] = [] } = await client.send(new DescribeStacksCommand({ StackName: stackId }));
  return {
    isComplete: AT_REST.includes(stack?.StackStatus),
    isFirst: stack?.StackStatus === "CREATE_COMPLETE",
    startedAt: (stack?.LastUpdatedTime ?? stack?.CreationTime)?.getTime() ?? Date.now(),
  };
}
