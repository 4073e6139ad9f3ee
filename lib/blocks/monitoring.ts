import { Duration } from "aws-cdk-lib";
import {
  Alarm,
  ComparisonOperator,
  Dashboard,
  GraphWidget,
  type IMetric,
  MathExpression,
  TreatMissingData,
} from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { Topic } from "aws-cdk-lib/aws-sns";
import { Construct } from "constructs";
import type { Config } from "../config.ts";

export const MINUTE = Duration.minutes(1);

/** Each kind of alarm, by its heading in docs/runbook.md. */
const meanings = {
  ApiErrors: "More than 1% of requests fail with a 5xx",
  ApiLatency: "The slowest 1% of requests are slow",
  SocketErrors: "Sockets cannot be opened or signalled",
  FanOutLag: "Posts reach feeds late",
  TrendStaleness: "Trending lists are out of date",
  StreamLag: "A consumer has fallen behind its stream",
  QueueBacklog: "Work waits in a queue for too long",
  Overload: "Background work keeps being put off for lack of capacity",
  DeadLetters: "Messages were given up on and wait to be redriven",
  StreamFailures: "Stream records were given up on and wait in the failure bucket",
  RejectedRecords: "A producer sent records that can never succeed",
  TableThrottles: "DynamoDB is throttling a table",
  StreamThrottles: "Kinesis is throttling writes",
  BusThrottles: "Events for the owner's bus keep being put off",
  PushFailures: "More than 5% of pushes cannot be handed to SNS",
  FunctionThrottles: "Lambda is refusing invocations",
  SignedOutRefusals: "Signed-out reads are refused for lack of capacity",
  SearchFailures: "Calls to the search domain fail, so searches answer 503 or posts are indexed late",
  SearchStorage: "The search domain is running out of storage",
  MigrationStalled: "The migration of the data makes no progress, or the migrator does not run",
  DataAhead:
    "The data is of a later format than the deployed code, so the API answers 503 and background work waits",
} as const;

interface AlarmRule {
  readonly metric: IMetric;
  readonly above: number;
  /** How many minutes in a row the metric must be above the threshold. */
  readonly minutes: number;
  /** For a metric that is recorded every minute while all is well. */
  readonly silenceIsFailure?: boolean;
}

export function sumOf(label: string, metrics: readonly IMetric[]): IMetric {
  const usingMetrics = Object.fromEntries(metrics.map((metric, n) => [`m${n}`, metric]));
  const expression = `SUM([${Object.keys(usingMetrics).join(", ")}])`;
  return new MathExpression({ label, expression, usingMetrics, period: MINUTE });
}

/** The dashboard, and the settings that all alarms share. Each part adds its own graphs and alarms. */
export class Monitoring extends Construct {
  readonly alarms: Alarm[] = [];
  private readonly dashboard = new Dashboard(this, "Dashboard", { defaultInterval: Duration.hours(3) });
  private readonly notify?: SnsAction;

  constructor(scope: Construct, id: string, { alarmTopicArn }: Config) {
    super(scope, id);
    if (alarmTopicArn) this.notify = new SnsAction(Topic.fromTopicArn(this, "Topic", alarmTopicArn));
  }

  alarm(scope: Construct, kind: keyof typeof meanings, rule: AlarmRule): void {
    const alarm = new Alarm(scope, `${kind}Alarm`, {
      alarmDescription: `${meanings[kind]} (${scope.node.path}). See ${kind} in Fanfare's docs/runbook.md.`,
      metric: rule.metric,
      threshold: rule.above,
      comparisonOperator: ComparisonOperator.GREATER_THAN_THRESHOLD,
      evaluationPeriods: rule.minutes,
      treatMissingData: rule.silenceIsFailure ? TreatMissingData.BREACHING : TreatMissingData.NOT_BREACHING,
    });
    if (this.notify) {
      alarm.addAlarmAction(this.notify);
      alarm.addOkAction(this.notify);
    }
    this.alarms.push(alarm);
  }

  watchThrottles(scope: Construct, functions: readonly IFunction[]): void {
    const throttles = functions.map((each) => each.metricThrottles());
    this.alarm(scope, "FunctionThrottles", { metric: sumOf("Throttles", throttles), above: 0, minutes: 3 });
  }

  /** Adds one row to the dashboard, with a graph for each title. */
  graphs(row: Record<string, IMetric[]>): void {
    const graphs = Object.entries(row);
    const width = Math.floor(24 / graphs.length);
    this.dashboard.addWidgets(...graphs.map(([title, left]) => new GraphWidget({ title, left, width })));
  }
}
