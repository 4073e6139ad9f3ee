import { defineConfig } from "vitest/config";
import { everySuite } from "../../vitest.config.ts";

// These need opensearch, which `npm test` does not.
export default defineConfig({
  test: {
    ...everySuite,
    globalSetup: [everySuite.globalSetup, "test/search/global-setup.ts"],
    include: ["test/search/*.search.ts", "test/flows/crawl.test.ts"],
    // Every local stack gives its index the same name.
    fileParallelism: false,
    env: {
      ...everySuite.env,
      WITH_SEARCH: "true",
      POWERTOOLS_LOG_LEVEL: "SILENT",
      POWERTOOLS_METRICS_DISABLED: "true",
    },
  },
});
