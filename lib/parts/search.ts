import type { IRole } from "aws-cdk-lib/aws-iam";
import { Construct } from "constructs";
import { indexBehind } from "../../lambdas/contract/search.ts";
import type { Access } from "../blocks/access.ts";
import type { Handler } from "../blocks/handler.ts";
import { MINUTE, sumOf } from "../blocks/monitoring.ts";
import { keepUntilCleanup } from "../blocks/optional-grant.ts";
import { shortUniqueName } from "../blocks/unique-name.ts";
import { WorkQueue } from "../blocks/work-queue.ts";
import { SearchDomain } from "./search-domain.ts";
import type { Stores } from "./stores.ts";

interface SearchProps extends Stores {
  /** The functions that relay the core table's changes. */
  readonly senders: readonly Handler[];
  /** The function that serves searches. */
  readonly api: Handler;
  readonly migrator: Handler;
}

/** Post search: a domain, and a queue and a function of its own to index into it, so that its failures reach nothing else. */
export class Search extends Construct {
  readonly domainArn: string;
  readonly jobs: WorkQueue;
  /** The roles that call the domain. */
  readonly roles: readonly IRole[];

  constructor(scope: Construct, id: string, props: SearchProps) {
    super(scope, id);
    const { config, tables, senders, api, migrator, monitoring } = props;
    const given = typeof config.search === "object" ? config.search : {};
    const domain = "domainArn" in given ? given : new SearchDomain(this, "Domain", props, given);
    this.domainArn = domain.domainArn;

    // Several stacks may share the owner's domain.
    const alias = shortUniqueName(this);
    const calls = (...requests: [method: "Get" | "Post" | "Put" | "Delete", path: string][]): Access[] => [
      { env: "searchUrl", value: `https://${domain.domainEndpoint}`, grants: [] },
      {
        env: "searchIndex",
        value: alias,
        grants: requests.map(([method, path]) => ({
          actions: [`es:ESHttp${method}`],
          resource: `${domain.domainArn}/${path}`,
        })),
      },
    ];

    this.jobs = new WorkQueue(this, "Jobs", props, {
      env: "searchQueue",
      maxConcurrency: 10,
      maxWaitSeconds: 300,
      worker: {
        bundle: "search-indexer",
        description: "Keeps the search index up to date with posts",
        timeoutSeconds: 60,
        memoryMb: 512,
        needs: [tables.core.read, ...calls(["Put", `${alias}/_bulk`])],
      },
    });
    const { worker, send } = this.jobs;
    for (const sender of senders) sender.allow([send]);
    keepUntilCleanup(this, "Senders", senders, send.grants);

    api.allow(calls(["Post", `${alias}/_search`]));
    migrator.allow([
      ...calls(
        ["Put", indexBehind(alias)],
        ["Delete", indexBehind(alias)],
        ["Put", `${alias}/_bulk`],
        ["Get", `${alias}/_doc/heartbeat`],
        ["Put", `${alias}/_doc/heartbeat`],
      ),
      { env: "searchShards", value: String(config.searchShards), grants: [] },
      { ...send, grants: [] },
    ]);
    const callers = [api, worker, migrator];
    this.roles = callers.map(({ role }) => role);

    // The migrator calls the domain each minute, so this needs no traffic to notice an outage.
    const failures = sumOf("Failures", [
      ...callers.map((each) => each.metric("SearchFailures", "Sum")),
      worker.lambda.metricThrottles({ period: MINUTE }),
    ]);
    monitoring.alarm(this, "SearchFailures", { metric: failures, above: 0, minutes: 5 });
    monitoring.graphs({
      "Search: failed calls a minute": [failures],
      "Search: oldest job, seconds": [this.jobs.wait],
      "Search: posts a minute into a new index": [migrator.metric("BackfilledPosts", "Sum")],
    });
  }
}
