import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { packageRoot } from "../../lib/package-root.ts";
import { emptyProject, tool } from "./project.ts";

const sources = {
  tarball: async (project) => {
    await project.run("npm", "pack", "--silent", packageRoot);
    return `./${readdirSync(project.dir).find((name) => name.endsWith(".tgz"))}`;
  },
  // This installs the last commit, not the working tree.
  git: async () => `git+${pathToFileURL(packageRoot)}`,
};

const chosen = Object.entries(sources).filter(([name]) => name === (process.env.PACKAGE_SOURCE ?? name));

describe.each(chosen)("installed from %s", (_name, source) => {
  const project = emptyProject();
  const installed = join(project.dir, "node_modules", "fanfare-feed");

  beforeAll(async () => {
    await project.run("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", await source(project));
  });
  afterAll(project.remove);

  it("takes replayed posts to a feed and a trend, as its client sees", async () => {
    const url = await project.start();
    project.write("follows.csv", "follower_id,followee_id", "bob,ann");
    project.write("posts.jsonl", JSON.stringify({ id: "1", author_id: "ann", text: "Shipped it! #Launch" }));
    await project.run(
      "npx",
      "--no",
      "fanfare",
      "replay",
      "posts.jsonl",
      "--follows",
      "follows.csv",
      "--url",
      url,
    );

    const minted = await fetch(`${url}/local/token`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ user_id: "bob" }),
    });
    project.write(
      "read.js",
      'import { FanfareClient } from "fanfare-feed/client";',
      "const [url, token] = process.argv.slice(2);",
      "const client = new FanfareClient({ url, token });",
      "for await (const post of client.getFeed()) console.log(post.text);",
      "for (const { tag, posts } of (await client.getTrending()).items) console.log(tag, posts);",
    );
    const seen = await project.run("node", "read.js", url, (await minted.json()).access_token);
    expect(seen).toBe("Shipped it! #Launch\nlaunch 1\n");

    expect(await project.run("npx", "--no", "fanfare", "smoke", "--url", url)).toContain("works");
    for (const path of ["/", "/main.js", "/main.css"]) expect((await fetch(url + path)).status).toBe(200);
  });

  it("synthesises the manual's five-line app, with the flags of `cdk init`, into a valid template", async () => {
    const manual = readFileSync(join(packageRoot, "docs", "deploying.md"), "utf8");
    const app = manual.match(/```ts\n(.+?)\n```/s)[1];
    expect(app.split("\n").length).toBeLessThanOrEqual(5);
    const flags = join(project.dir, "node_modules", "aws-cdk-lib", "recommended-feature-flags.json");
    const context = JSON.parse(readFileSync(flags, "utf8"));
    expect(context["@aws-cdk/core:validateAgainstDefaultRules"]).toBe(true);
    project.write("app.js", app);
    project.write("cdk.json", JSON.stringify({ app: "node app.js", context }));

    await project.run(tool("cdk"), "synth", "--strict", "--quiet", "--no-notices", "--no-lookups");

    const template = JSON.parse(readFileSync(join(project.dir, "cdk.out", "Social.template.json"), "utf8"));
    expect(
      Object.values(template.Resources).filter(({ Type }) => Type === "AWS::Lambda::Function"),
    ).toHaveLength(20);
    expect(template.Outputs).toHaveProperty("Url");
  });

  it("exports the OpenAPI document", async () => {
    expect(await project.run("node", "--print", 'require("fanfare-feed/openapi.json").info.title')).toBe(
      "Fanfare\n",
    );
  });

  it("loads every command, which asking for help does", async () => {
    expect(await project.run("npx", "--no", "--", "fanfare", "--help")).toMatch(
      /rebuild[\s\S]*export[\s\S]*import/,
    );
  });

  it("has types that accept right use and refuse wrong use", async () => {
    project.write(
      "typed.ts",
      'import { App } from "aws-cdk-lib";',
      'import { FanfareStack } from "fanfare-feed";',
      'import type { Post } from "fanfare-feed/client";',
      'export const url: string = new FanfareStack(new App(), "A", { feedDepth: 100 }).fanfare.url;',
      "export const likes = (post: Post): number => post.like_count;",
      "// @ts-expect-error",
      'new FanfareStack(new App(), "B", { feedDepth: "deep" });',
      "// @ts-expect-error",
      "export const text = (post: Post): number => post.text;",
    );
    const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"];
    expect(await project.run(tool("tsc"), ...options, "typed.ts")).toBe("");
  });

  it("has a client that brings nothing else into a browser's bundle", async () => {
    const { metafile } = await build({
      stdin: { contents: 'export * from "fanfare-feed/client";', resolveDir: project.dir },
      absWorkingDir: project.dir,
      bundle: true,
      write: false,
      metafile: true,
    });
    const foreign = Object.keys(metafile.inputs).filter((path) => !path.includes("/client/src/"));
    expect(foreign).toEqual(["<stdin>"]);
  });

  it("has one small bundle for each handler, which loads with nothing installed beside it", async () => {
    const bare = emptyProject();
    const handlers = readdirSync(join(packageRoot, "lambdas", "handlers")).map((file) => file.slice(0, -3));
    expect(readdirSync(join(installed, "dist", "lambdas")).sort()).toEqual(handlers.sort());
    for (const name of handlers) {
      const folder = join(installed, "dist", "lambdas", name);
      expect(statSync(join(folder, "index.mjs")).size, name).toBeLessThan(1_500_000);
      cpSync(folder, join(bare.dir, name), { recursive: true });
      const script = `process.env.FANFARE_SETTINGS = "{}";
        process.env.FANFARE_SOCKET_API_URL = "http://127.0.0.1";
        process.env.FANFARE_PUSH_APPLICATIONS = "{}";
        import("./${name}/index.mjs").then(({ handler }) => console.log(typeof handler))`;
      expect(await bare.run("node", "--eval", script), name).toBe("function\n");
    }
    bare.remove();
  });
});
