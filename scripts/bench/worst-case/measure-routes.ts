import { markActive } from "../../../lambdas/accounts/activity/activity.ts";
import { getHead } from "../../../lambdas/accounts/activity/head-store.ts";
import { beginMigration } from "../../../lambdas/background/migrations/migration-store.ts";
import { allRoutes } from "../../../lambdas/contract/all-routes.ts";
import { userKeyOf } from "../../../lambdas/contract/ids.ts";
import { quotas } from "../../../lambdas/contract/quotas.ts";
import { routeKeyOf } from "../../../lambdas/contract/route.ts";
import { refreshInBackground } from "../../../lambdas/feed/home/refresh-task.ts";
import { type Context, createContext } from "../../../lambdas/platform/context.ts";
import type { BareAws } from "../../local/bare-aws.ts";
import { type Figure, shown } from "../figures.ts";
import { callBare } from "./bare-api.ts";
import { worstCases } from "./requests.ts";
import { startEngineOf } from "./search-engine.ts";
import { World } from "./world.ts";

type Operation = keyof typeof allRoutes;

function figureOf(name: string, reads: number, writes: number, atMost: number = quotas.plainUnits): Figure {
  const value = reads + quotas.unitsPerWrite * writes;
  return { name: `${name}: units (${shown(reads)} read, ${shown(writes)} write)`, value, atMost };
}

/** A feed of so many follows is too large for a request to build. */
async function firstRebuild(aws: BareAws, ctx: Context, world: World): Promise<Figure> {
  const reader = userKeyOf(world.reader);
  await markActive(ctx, reader, await getHead(ctx, reader));
  const before = aws.usage().total;
  await refreshInBackground(ctx, { type: "feed.refresh", reader, hops: 0 });
  const { read_units, write_units } = aws.usage().total;
  const name = "in the background, a whole feed of 10,000 follows";
  return figureOf(name, read_units - before.read_units, write_units - before.write_units, 15_000);
}

export async function measureRoutes(aws: BareAws): Promise<Figure[]> {
  const missing = Object.keys(allRoutes).filter((operation) => !(operation in worstCases));
  if (missing.length > 0) throw new Error(`worstCases has no entry for ${missing.join(", ")}`);

  const ctx = createContext("background");
  // As on a new deployment, which has nothing to migrate.
  await beginMigration(ctx, "migrator", true);
  const world = new World(aws, ctx);
  await world.populate();
  const engine = await startEngineOf(world.crowded.quotes);
  const figures = [await firstRebuild(aws, ctx, world)];
  for (const [operation, requests] of Object.entries(worstCases)) {
    const route = allRoutes[operation as Operation];
    for (const { what, atMost, call } of [requests].flat()) {
      const { readUnits, writeUnits } = await callBare(aws, route, {
        as: world.reader,
        ...(await call(world)),
      });
      figures.push(
        figureOf([routeKeyOf(route), ...(what ? [what] : [])].join(", "), readUnits, writeUnits, atMost),
      );
    }
  }
  await engine.close();
  return figures;
}
