import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";
import { bundleDirOf, packageRoot } from "../../lib/package-root.ts";
import { imageLibrary, useWasmSharp } from "./image-library.ts";

export type Bundle = { readonly name: string; readonly options: BuildOptions };

const common: BuildOptions = { absWorkingDir: packageRoot, bundle: true, format: "esm" };

/** esbuild shakes a namespace import, but through `{ z }` it keeps all of zod: 350 KB, mostly translations. */
const shakeZod: Plugin = {
  name: "shake-zod",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      loader: "ts",
      contents: (await readFile(path, "utf8")).replace('import { z } from "zod"', 'import * as z from "zod"'),
    }));
  },
};

/**
 * esbuild keeps any object that has a computed key, and with it the AWS SDK's schemas of operations that are never
 * called: up to 200 KB. Those keys are all constants, so this writes them out.
 */
const shakeSdkSchemas: Plugin = {
  name: "shake-sdk-schemas",
  setup(build) {
    build.onLoad({ filter: /@aws-sdk[\\/].*schemas_0\.js$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      const constants = new Map(
        Array.from(source.matchAll(/^const (\w+) = ("\w+");$/gm), ([, name, value]) => [
          `[${name}]:`,
          `${value}:`,
        ]),
      );
      return { contents: source.replace(/\[\w+\]:/g, (key) => constants.get(key) ?? key) };
    });
  },
};

/** twitter-text imports polyfills for old browsers, none of which does anything on Node. */
const dropPolyfills: Plugin = {
  name: "drop-polyfills",
  setup(build) {
    build.onLoad({ filter: /[\\/]core-js[\\/]modules[\\/]/ }, () => ({ contents: "" }));
  },
};

/**
 * OpenSearch's client loads hundreds of operations, its helpers and a parser for long numbers: 400 KB in all. This
 * keeps the six operations that are called, and puts something in the others' place that the client can construct.
 */
const shakeSearchClient: Plugin = {
  name: "shake-search-client",
  setup(build) {
    const optional =
      /[\\/](@opensearch-project[\\/]opensearch[\\/](api[\\/]\w+[\\/]|lib[\\/]Helpers)|json11[\\/])/;
    const called = /[\\/](_core[\\/](bulk|get|index|search)|indices[\\/](_api|create|delete))\.js$/;
    build.onLoad({ filter: optional }, ({ path }) =>
      called.test(path) ? undefined : { contents: "module.exports = Object" },
    );
  },
};

function handlerBundle(name: string): Bundle {
  const options: BuildOptions = {
    ...common,
    entryPoints: [`lambdas/handlers/${name}.ts`],
    outfile: join(bundleDirOf(name), "index.mjs"),
    platform: "node",
    // Lambda runs Node 24, but the local stack runs the same bundles on the developer's Node.
    target: "node20",
    // The AWS SDK's ES modules let unused commands be left out.
    mainFields: ["module", "main"],
    // Lambda puts credentials in the environment, so the SDK never goes on to load these.
    external: [
      ...["ini", "sso", "process", "web-identity", "http"].map(
        (source) => `@aws-sdk/credential-provider-${source}`,
      ),
      "@smithy/credential-provider-imds",
    ],
    // The reader of packed Kinesis records has its schema as JSON, and needs no parser of .proto files.
    alias: { protobufjs: "protobufjs/light.js" },
    plugins: [shakeZod, shakeSdkSchemas, dropPolyfills, shakeSearchClient, useWasmSharp],
    // Names stay, so that stack traces are readable without source maps. `keepNames` would cost CPU on every call.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  };
  return { name, options };
}

const consoleBundle: Bundle = {
  name: "console",
  options: {
    ...common,
    entryPoints: ["scripts/console/index.html", "scripts/console/main.tsx", "scripts/console/favicon.svg"],
    outdir: "dist/console",
    loader: { ".html": "copy", ".svg": "copy" },
    target: "es2022",
    minify: true,
  },
};

/** One bundle for each Lambda handler, the image library, and the local stack's web console. */
export function allBundles(): Bundle[] {
  const handlers = readdirSync(join(packageRoot, "lambdas", "handlers")).map((file) => basename(file, ".ts"));
  const library = { name: "image-library", options: { ...common, ...imageLibrary() } };
  return [...handlers.map(handlerBundle), library, consoleBundle];
}
