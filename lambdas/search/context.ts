import type { Context } from "../platform/context.ts";
import { Engine, type EngineContext } from "./engine.ts";
import { getIndexState } from "./index-state.ts";

/** Every search asks, and the answer is one item. */
const STATE_KEPT_MS = 1000;

export interface SearchContext extends EngineContext {
  /** False while the posts that were there before the index are still being added to it. */
  isIndexFilled(): Promise<boolean>;
}

export function withSearch<Ctx extends Context>(ctx: Ctx): Ctx & SearchContext {
  let known = { isFilled: false, until: 0 };

  async function isIndexFilled(): Promise<boolean> {
    const now = Date.now();
    if (now >= known.until) {
      const state = await getIndexState(ctx, "eventual");
      known = { isFilled: state?.isFilled ?? false, until: now + STATE_KEPT_MS };
    }
    return known.isFilled;
  }

  return { ...ctx, engine: new Engine("interactive"), isIndexFilled };
}
