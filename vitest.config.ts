import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

export const everySuite = {
  globalSetup: "test/support/global-setup.ts",
  isolate: false,
  setupFiles: "test/support/fresh-file.ts",
  // A local stack keeps more than one core busy, so a file for every core would only make each slower.
  maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
  env: { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true" },
  expect: { poll: { timeout: 30_000 } },
  // These only end a test that hangs, so they leave room for a much slower machine.
  testTimeout: 240_000,
  hookTimeout: 240_000,
};

/** Tests that start whole stacks or the command line. `npm run test:stack` runs them, and `npm test` the rest. */
const STACK_TESTS = [
  "test/{cli,flows,load,local,package,transfer}/**/*.test.ts",
  "test/client/{client,store/store}.test.ts",
  "test/lambdas/trends/http.test.ts",
  "test/readme.test.ts",
];
/** Tests of handlers that play long stories. `npm run test:long` runs them. */
const LONG_TESTS = [
  "test/lambdas/feed/home/model.test.ts",
  "test/lambdas/trends/{property,week}.test.ts",
  "test/lambdas/engagement/notifications/{cases,crowding}.test.ts",
  "test/lambdas/groups/{members,races}.test.ts",
];
/** The console's tests need a browser, and have a configuration of their own. */
const BROWSER_TESTS = ["test/console/**"];

/** Vitest starts the largest files first. These are small but slow, and would be left to run alone at the end. */
const SLOW_FILES = /flows\/(budgets|stores)\.test\.ts$/;

class SlowFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number => Number(SLOW_FILES.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}

const { globalSetup, ...eachProject } = everySuite;

export default defineConfig({
  test: {
    globalSetup,
    sequence: { sequencer: SlowFilesFirst },
    projects: [
      {
        test: {
          ...eachProject,
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: [...STACK_TESTS, ...LONG_TESTS, ...BROWSER_TESTS],
        },
      },
      { test: { ...eachProject, name: "long", include: LONG_TESTS } },
      { test: { ...eachProject, name: "stack", include: STACK_TESTS } },
    ],
  },
});
