import { Duration, Stack } from "aws-cdk-lib";
import type { IRole } from "aws-cdk-lib/aws-iam";
import { Schedule, ScheduleExpression, ScheduleTargetInput } from "aws-cdk-lib/aws-scheduler";
import { LambdaInvoke } from "aws-cdk-lib/aws-scheduler-targets";
import { Construct } from "constructs";
import type { MigratorRequest } from "../../lambdas/contract/data-format.ts";
import { Handler } from "../blocks/handler.ts";
import { MINUTE } from "../blocks/monitoring.ts";
import type { Stores } from "./stores.ts";
import type { Tasks } from "./tasks.ts";

/** A deployment that changes the distribution can take a good part of this. */
const MAX_STALL = Duration.minutes(30);

/** Migrates the data to the code's format after an upgrade, and raises an alarm if the data is newer than the code. */
export class Migrator extends Construct {
  readonly worker: Handler;

  constructor(scope: Construct, id: string, props: Stores & { upkeep: Tasks; scheduleRole: IRole }) {
    super(scope, id);
    const { tables, media, cleaner, upkeep, monitoring } = props;
    const { stackId } = Stack.of(this);

    const worker = new Handler(this, "Worker", props, {
      bundle: "migrator",
      description: "Migrates the data after an upgrade",
      // Each minute starts another invocation, so a long migration gathers speed gradually, as an on-demand table needs.
      timeoutSeconds: 900,
      memoryMb: 1024,
      needs: [
        tables.core.readWrite,
        tables.feed.readWrite,
        tables.bucket.readWrite,
        upkeep.tasks.send,
        media.migrate,
        cleaner.invoke,
      ],
    });
    this.worker = worker;
    worker.grant([
      { actions: ["dynamodb:Scan"], resource: tables.core.table.tableArn },
      { actions: ["sqs:GetQueueAttributes"], resource: upkeep.tasks.queue.queueArn },
      { actions: ["cloudformation:DescribeStacks"], resource: stackId },
    ]);

    const request: MigratorRequest = { stackId };
    new Schedule(this, "EachMinute", {
      description: "Starts or carries on a migration, if the data needs one",
      schedule: ScheduleExpression.rate(MINUTE),
      target: new LambdaInvoke(worker.lambda, {
        role: props.scheduleRole,
        input: ScheduleTargetInput.fromObject(request),
        retryAttempts: 0,
        maxEventAge: MINUTE,
      }),
    });

    const stall = worker.metric("MigrationStall", "Maximum");
    monitoring.alarm(this, "MigrationStalled", {
      metric: stall,
      above: MAX_STALL.toSeconds(),
      minutes: 10,
      silenceIsFailure: true,
    });
    monitoring.alarm(this, "DataAhead", {
      metric: worker.metric("FormatsAhead", "Maximum"),
      above: 0,
      minutes: 1,
    });
    monitoring.graphs({
      "Migration: items a minute": [
        worker.metric("MigratedItems", "Sum"),
        worker.metric("MigrationFailures", "Sum"),
      ],
      "Migration: seconds without progress": [stall],
    });
  }
}
