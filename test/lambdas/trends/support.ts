import { afterAll, beforeAll, beforeEach } from "vitest";
import type { PostChanged } from "../../../lambdas/contract/events.ts";
import { created, type Labels } from "../../../scripts/bench/trends/changes.ts";
import { type Query, TrendPipeline } from "../../../scripts/bench/trends/pipeline.ts";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const iso = (time: number) => new Date(time).toISOString();

/** One pipeline for a file. Each test starts at noon on a day when no earlier test's posts are kept. */
export function usePipeline(...options: Parameters<typeof TrendPipeline.start>) {
  let pipeline: TrendPipeline;
  const startAfresh = () => {
    pipeline.now += 10 * DAY - (pipeline.now % DAY) + 12 * HOUR;
  };
  beforeAll(async () => {
    pipeline = await TrendPipeline.start(...options);
  });
  beforeEach(startAfresh);
  afterAll(() => pipeline?.stop());

  return {
    get pipeline() {
      return pipeline;
    },
    startAfresh,
    /** Posts by different authors, made `ago` milliseconds before now. */
    posts: (count: number, tags: string[], { ago = 0, ...labels }: Labels & { ago?: number } = {}) =>
      Array.from({ length: count }, (_, n) => created(`u${n}`, pipeline.now - ago, tags, labels)),
    async deliver(...changes: PostChanged[][]) {
      await pipeline.count(changes.flat());
      await pipeline.drain();
    },
    /** Lets a second pass and runs the ticks that are due, but none that they send. */
    async tickOnce() {
      pipeline.now += 1000;
      await pipeline.runTicks(await pipeline.takeTicks());
    },
    async counts(query?: Query) {
      const { items } = await pipeline.list(query);
      return Object.fromEntries(items.map(({ tag, posts }) => [tag, posts]));
    },
    async order(query?: Query) {
      return (await pipeline.list(query)).items.map(({ tag }) => tag);
    },
    async usageOf(work: () => Promise<unknown>) {
      const before = pipeline.aws.usage().total;
      await work();
      const after = pipeline.aws.usage().total;
      return {
        calls: after.calls - before.calls,
        reads: after.read_units - before.read_units,
        writes: after.write_units - before.write_units,
      };
    },
  };
}
