import { Stack } from "aws-cdk-lib";
import { Domain, EngineVersion } from "aws-cdk-lib/aws-opensearchservice";
import { expect, test } from "vitest";
import { configOf } from "../../lib/config.ts";
import { propsFromContext } from "../../lib/context.ts";
import { Fanfare } from "../../lib/index.ts";
import { newApp, readable, synth } from "./synth.ts";

const KEY = "arn:aws:kms:us-east-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab";
const sized = synth({ search: { instanceType: "m7g.large.search", instances: 4 }, encryptionKey: KEY });

/** By bundle: each request that its role may send to the domain. */
function requestsIn(template, domain) {
  const requests = template.all("Lambda::Function").map(({ Metadata, Properties }) => [
    Metadata["fanfare:bundle"],
    template
      .statementsOf(Properties)
      .flatMap(({ Action, Resource }) => Action.map((action) => `${action} ${Resource}`))
      .filter((grant) => grant.startsWith("es:"))
      .map((grant) =>
        grant.replace(`${domain}/${Properties.Environment.Variables.FANFARE_SEARCH_INDEX}`, "alias"),
      ),
  ]);
  return Object.fromEntries(requests.filter(([, some]) => some.length > 0));
}

const REQUESTS = {
  "posts-api": ["es:ESHttpPost alias/_search"],
  "search-indexer": ["es:ESHttpPut alias/_bulk"],
  migrator: [
    "es:ESHttpPut alias-posts",
    "es:ESHttpDelete alias-posts",
    "es:ESHttpPut alias/_bulk",
    "es:ESHttpGet alias/_doc/heartbeat",
    "es:ESHttpPut alias/_doc/heartbeat",
  ],
};

test("the domain is encrypted, spread over zones, and open only to the requests that each function makes", () => {
  const domain = sized.one("OpenSearchService::Domain");
  expect(domain).toMatchObject({
    ClusterConfig: {
      InstanceType: "m7g.large.search",
      InstanceCount: 4,
      ZoneAwarenessConfig: { AvailabilityZoneCount: 3 },
    },
    EncryptionAtRestOptions: { Enabled: true, KmsKeyId: KEY },
    NodeToNodeEncryptionOptions: { Enabled: true },
    DomainEndpointOptions: { EnforceHTTPS: true },
  });
  // A domain with a name of its own could not be replaced.
  for (const property of ["AccessPolicies", "VPCOptions", "DomainName"])
    expect(domain).not.toHaveProperty(property);
  expect(requestsIn(sized, "<FanfareSearchDomain.Arn>")).toEqual(REQUESTS);
});

test("turning search on adds 14 resources, and updates the relay only once its jobs have a worker", () => {
  expect(sized.resources.filter(({ id }) => id.startsWith("FanfareSearch"))).toHaveLength(14);
  expect(sized.find("Lambda::Function", /Relay/).DependsOn).toContain(
    sized.find("Lambda::EventSourceMapping", /Search/).logicalId,
  );
});

test("turning it off leaves those that relay changes their grant until they have been updated", () => {
  expect(sized.one("IAM::Policy", /SearchSenders/)).toMatchObject({
    Roles: ["<FanfareIntakeRelayRole>", "<FanfareOverflowRecordsWorkerRole>"],
    PolicyDocument: { Statement: [{ Action: "sqs:SendMessage", Resource: "<FanfareSearchJobsQueue.Arn>" }] },
  });
});

test("the owner's domain is used as it is", () => {
  const stack = new Stack(newApp(), "Shop");
  const search = new Domain(stack, "Own", { version: EngineVersion.OPENSEARCH_3_5 });
  const { searchRoles } = new Fanfare(stack, "Fanfare", { search });
  const template = readable(stack);
  expect(template.all("OpenSearchService::Domain").map(({ id }) => id)).toEqual(["Own"]);
  expect(requestsIn(template, "<Own.Arn>")).toEqual(REQUESTS);
  const { Variables } = template.one("Lambda::Function", /ApiPosts/).Environment;
  expect([Variables.FANFARE_SEARCH_URL, searchRoles.length]).toEqual(["https://<Own.DomainEndpoint>", 3]);
});

const searchOf = (search) => configOf(propsFromContext({ search }), "Fanfare").search;
const domainAt = (domainEndpoint) =>
  JSON.stringify({ domainArn: "arn:aws:es:us-east-1:111122223333:domain/own", domainEndpoint });

test("the command line gives the prop as JSON", () => {
  expect(["true", "false", '{"instances":3}'].map(searchOf)).toEqual([true, false, { instances: 3 }]);
  expect(searchOf(domainAt("search-own.us-east-1.es.amazonaws.com"))).toHaveProperty("domainArn");
});

test.for([
  ["large", /search: must be true, \{ instanceType/],
  ['{"nodes":3}', /search: .*(nodes|instances)/],
  ['{"instances":11}', /search.instances: .*10/],
  ['{"instanceType":"m7g.large"}', /search.instanceType: must be an instance type/],
  [domainAt("vpc-own.us-east-1.es.amazonaws.com"), /search: .*outside a VPC/],
  [domainAt("https://search-own.us-east-1.es.amazonaws.com"), /search: .*the host name/],
])("search=%s is refused", ([text, message]) => {
  expect(() => searchOf(text)).toThrow(message);
});
