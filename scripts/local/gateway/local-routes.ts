import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, type Handler, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { userId } from "../../../lambdas/contract/fields.ts";
import { describeIssues } from "../../../lambdas/platform/errors.ts";
import { packageRoot } from "../../../lib/package-root.ts";
import { operatorCredentials, REGION, STACK_NAME } from "../account.ts";
import { withDetail } from "../aws/eventbridge.ts";
import type { LocalStack } from "../controls.ts";
import type { Listener } from "../http.ts";
import { TOKEN_PATH } from "../template/user-pool.ts";
import { type Burst, sendBurst } from "./bursts.ts";

/** The `/local` routes, and the console with its files. */
export const LOCAL_PATH = /^\/(local\/|(\w+\.\w+)?(\?|$))/;

const tokenRequest = z.object({
  user_id: userId,
  admin: z.boolean().optional(),
  server: z.boolean().optional(),
});
const burstRequest = z.object({
  posts: z.int().min(1).max(100_000).default(1000),
  seconds: z.number().min(0).max(3600).default(10),
});

async function bodyOf<Body>(context: Context, schema: z.ZodType<Body>): Promise<Body> {
  const json: unknown = await context.req.json().catch(() => {
    throw new HTTPException(400, { message: "body: must be JSON" });
  });
  const { data, error } = schema.safeParse(json);
  if (error) throw new HTTPException(400, { message: describeIssues(error, "body") });
  return data;
}

/** Browsers say where a request comes from. Tools say nothing, and are on this machine already. */
function isCrossSite({ req }: Context): boolean {
  const own = `http://${req.header("host")}`;
  return (req.header("origin") ?? own) !== own || /-site$/.test(req.header("sec-fetch-site") ?? "");
}

/** What only the local stack serves. None of it is in the template. */
export function localRoutesOf(stack: LocalStack, tokenEndpoint: Handler): Listener {
  const app = new Hono();
  let burst: Burst | undefined;

  app.onError((error, context) => {
    if (error instanceof HTTPException) return context.json({ message: error.message }, error.status);
    console.error(error);
    return context.json({ message: "Internal Server Error" }, 500);
  });
  app.notFound((context) => context.json({ message: "Not Found" }, 404));
  app.use(async (context, next) => {
    context.header("cache-control", "no-store");
    context.header("x-content-type-options", "nosniff");
    context.header("x-frame-options", "DENY");
    await next();
  });
  app.use("/local/*", async (context, next) => {
    if (isCrossSite(context))
      throw new HTTPException(403, { message: "Origin: other sites may not use /local" });
    await next();
  });

  app.post("/local/token", async (context) => {
    const { user_id, ...roles } = await bodyOf(context, tokenRequest);
    return context.json({ access_token: await stack.token(user_id, roles) });
  });
  app.post(TOKEN_PATH, tokenEndpoint);
  app.get("/local/users", async (context) => context.json({ user_ids: await stack.users() }));
  app.get("/local/profiles", async (context) => {
    const { profilesOf } = await import("./profiles.ts");
    return context.json({ items: await profilesOf(stack) });
  });
  app.get("/local/status", (context) => context.json(stack.status()));
  app.get("/local/usage", (context) => context.json(stack.usage()));
  app.get("/local/events", async (context) => {
    const items = (await stack.events()).map((event) => withDetail({ type: event.type }, event));
    return context.body(`{"items":[${items.join(",")}]}`, 200, { "content-type": "application/json" });
  });
  app.get("/local/pushes", async (context) =>
    context.json({ items: await stack.pushes(), enabled: stack.outputs.PushQueueUrl !== undefined }),
  );
  app.get("/local/aws", (context) =>
    context.json({
      endpoint: stack.awsEndpoint,
      region: REGION,
      credentials: operatorCredentials,
      stack_name: STACK_NAME,
    }),
  );
  app.put("/local/faults", async (context) => {
    const plan = await bodyOf(context, z.looseObject({}));
    try {
      stack.setFaults(plan);
    } catch (error) {
      throw new HTTPException(400, { message: (error as Error).message });
    }
    return context.body(null, 204);
  });
  app.delete("/local/faults", (context) => {
    stack.setFaults();
    return context.body(null, 204);
  });
  app.delete("/local/sockets", (context) => {
    stack.dropSockets();
    return context.body(null, 204);
  });
  app.get("/local/burst", (context) => context.json({ latest: burst ?? null }));
  app.post("/local/burst", async (context) => {
    const size = await bodyOf(context, burstRequest);
    if (burst?.state === "sending") throw new HTTPException(409, { message: "A burst is still being sent" });
    burst = sendBurst(stack.url, size);
    return context.json(size, 202);
  });
  app.get("*", serveStatic({ root: join(packageRoot, "dist", "console") }));

  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
