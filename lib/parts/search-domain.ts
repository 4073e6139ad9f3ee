import { Stack } from "aws-cdk-lib";
import { MathExpression, Metric } from "aws-cdk-lib/aws-cloudwatch";
import { CfnDomain, EngineVersion, TLSSecurityPolicy } from "aws-cdk-lib/aws-opensearchservice";
import { Construct } from "constructs";
import { exempt } from "../blocks/exempt.ts";
import { MINUTE } from "../blocks/monitoring.ts";
import type { PartProps } from "../blocks/part.ts";
import type { SearchSize } from "../props.ts";

const MAX_ZONES = 3;

/** AWS blocks writes at about 80% on a small volume. */
const MAX_USED_PERCENT = 70;

/** A managed OpenSearch domain. It has no access policy, so it answers only signed requests that IAM allows. */
export class SearchDomain extends Construct {
  readonly domainArn: string;
  readonly domainEndpoint: string;

  constructor(scope: Construct, id: string, { encryptionKey, monitoring }: PartProps, size: SearchSize) {
    super(scope, id);
    const { instanceType = "t3.small.search", instances = 1, volumeGb = 10 } = size;
    const zones = Math.min(instances, MAX_ZONES);
    const domain = new CfnDomain(this, "Resource", {
      engineVersion: EngineVersion.OPENSEARCH_3_5.version,
      clusterConfig: {
        instanceType,
        instanceCount: instances,
        zoneAwarenessEnabled: zones > 1,
        zoneAwarenessConfig: zones > 1 ? { availabilityZoneCount: zones } : undefined,
        multiAzWithStandbyEnabled: false,
      },
      ebsOptions: { ebsEnabled: true, volumeType: "gp3", volumeSize: volumeGb },
      encryptionAtRestOptions: { enabled: true, kmsKeyId: encryptionKey?.keyArn },
      nodeToNodeEncryptionOptions: { enabled: true },
      domainEndpointOptions: { enforceHttps: true, tlsSecurityPolicy: TLSSecurityPolicy.TLS_1_2_PFS },
      softwareUpdateOptions: { autoSoftwareUpdateEnabled: true },
    });
    // Without this, a later engine version would replace the domain.
    domain.cfnOptions.updatePolicy = { enableVersionUpgrade: true };
    exempt(domain, {
      OS1: "IAM guards the domain. A VPC would put its callers in one too, and they would then need a NAT gateway.",
      OS3: "Lambda's addresses are not fixed. Every request must be signed by a role that IAM allows.",
      OS4: "The domain has at most ten nodes, and its index is made again from the table if it is lost.",
      OS5: "The domain has no access policy, so no unsigned request is allowed.",
      OS7: "The default domain has one node. A larger one is spread over zones.",
      OS9: "Slow logs would hold users' queries and posts.",
    });
    this.domainArn = domain.attrArn;
    this.domainEndpoint = domain.attrDomainEndpoint;

    const metric = (metricName: string, statistic: string): Metric =>
      new Metric({
        namespace: "AWS/ES",
        metricName,
        dimensionsMap: { DomainName: domain.ref, ClientId: Stack.of(this).account },
        statistic,
        period: MINUTE,
      });
    const used = new MathExpression({
      label: "Fullest volume, percent",
      expression: `100 - 100 * freeMb / ${volumeGb * 1024}`,
      usingMetrics: { freeMb: metric("FreeStorageSpace", "Minimum") },
      period: MINUTE,
    });
    monitoring.alarm(this, "SearchStorage", { metric: used, above: MAX_USED_PERCENT, minutes: 5 });
    monitoring.graphs({
      "Search domain: storage, percent": [used],
      "Search domain: CPU and memory, percent": [
        metric("CPUUtilization", "Maximum"),
        metric("JVMMemoryPressure", "Maximum"),
      ],
    });
  }
}
