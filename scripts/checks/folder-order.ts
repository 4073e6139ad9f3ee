/** Every folder of lambdas/ and scripts/. Within its list, a folder imports only those before it. */
export const folderOrder: Record<string, readonly string[]> = {
  lambdas: [
    "contract",
    "platform",
    "media",
    "accounts",
    "groups",
    "posts",
    "engagement",
    "feed",
    "trends",
    "moderation",
    "preferences",
    "search",
    "reading",
    "records",
    "writing",
    "background",
    "api",
    "handlers",
  ],
  scripts: [
    "model",
    "build",
    "cost",
    "target",
    "load",
    "operate",
    "local",
    "console",
    "cli",
    "chaos",
    "bench",
    "openapi",
    "checks",
  ],
};

/**
 * What each top folder may import from the others. None may import the tests. A folder within one may have a rule of
 * its own: the model would repeat the product's mistakes if it shared its code.
 */
export const allowedOutside: Record<string, readonly string[]> = {
  lambdas: [],
  lib: ["lambdas/contract/"],
  client: [],
  scripts: ["client/src/", "lambdas/", "lib/"],
  "scripts/model": [],
  bin: ["lambdas/", "lib/", "scripts/"],
};

export const bannedPackages = [
  {
    within: "lambdas/",
    packages: /^(aws-cdk-lib|constructs)(\/|$)/,
    why: "deployed code never loads the CDK",
  },
  { within: "client/", packages: /./, why: "the client has no dependencies" },
  { within: "lambdas/contract/", packages: /^@aws-sdk\//, why: "the contract knows nothing of AWS" },
];
