import { Fn } from "aws-cdk-lib";
import { MathExpression } from "aws-cdk-lib/aws-cloudwatch";
import { Construct } from "constructs";
import type { Access } from "../blocks/access.ts";
import { exempt } from "../blocks/exempt.ts";
import { MINUTE } from "../blocks/monitoring.ts";
import { keepUntilCleanup } from "../blocks/optional-grant.ts";
import { WorkQueue } from "../blocks/work-queue.ts";
import type { Config } from "../config.ts";
import type { Stores } from "./stores.ts";
import type { Tasks } from "./tasks.ts";

type Applications = NonNullable<Config["push"]>;

interface PushProps extends Stores {
  readonly applications: Applications;
  readonly upkeep: Tasks;
}

const endpointsOf = (application: string): string =>
  `${Fn.join(":endpoint/", Fn.split(":app/", application))}/*`;

function useOf(applications: Applications): Access {
  const arns = Object.values(applications).flatMap((arn) => arn ?? []);
  return {
    env: "pushApplications",
    value: JSON.stringify(applications),
    grants: [
      ...[...arns, ...arns.map(endpointsOf)].map((resource) => ({ actions: ["sns:Publish"], resource })),
      // IAM has no type of resource for these.
      {
        actions: ["sns:CreatePlatformEndpoint", "sns:SetEndpointAttributes", "sns:DeleteEndpoint"],
        resource: "*",
      },
    ],
  };
}

/** Pushes to phones, behind a queue and a function of their own, so that SNS's failures reach nothing else. */
export class Push extends Construct {
  readonly pushes: WorkQueue;

  constructor(scope: Construct, id: string, props: PushProps) {
    super(scope, id);
    const { tables, upkeep, applications, monitoring } = props;
    this.pushes = new WorkQueue(this, "Pushes", props, {
      env: "pushQueue",
      maxConcurrency: props.config.pushConcurrency,
      maxWaitSeconds: 300,
      worker: {
        bundle: "pusher",
        description: "Pushes notifications to phones through SNS",
        timeoutSeconds: 60,
        memoryMb: 512,
        needs: [
          tables.core.readAnd("UpdateItem"),
          tables.feed.readAnd("PutItem", "UpdateItem"),
          upkeep.tasks.send,
          useOf(applications),
        ],
      },
    });
    const { worker, send, wait } = this.pushes;
    exempt(worker.role, {
      IAM5: "SNS names endpoints at run time, and IAM cannot narrow the actions that manage them.",
    });
    upkeep.tasks.worker.allow([send]);
    keepUntilCleanup(this, "Senders", [upkeep.tasks.worker], send.grants);

    const [sent, failed] = [worker.metric("Pushes", "Sum"), worker.metric("FailedPushes", "Sum")];
    const failedPercent = new MathExpression({
      label: "Failed, percent",
      expression: "100 * failed / (failed + FILL(sent, 0))",
      usingMetrics: { sent, failed },
      period: MINUTE,
    });
    monitoring.alarm(this, "PushFailures", { metric: failedPercent, above: 5, minutes: 3 });
    monitoring.graphs({
      "Push: sent and failed a minute": [sent, failed],
      "Push: oldest message, seconds": [wait],
    });
  }
}
