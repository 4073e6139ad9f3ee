import fc from "fast-check";
import { expect, test } from "vitest";
import { alignDown, BUCKET_SIZES } from "../../../lambdas/trends/counting/buckets.ts";
import { mayHavePosts, withOccupied } from "../../../lambdas/trends/counting/occupancy.ts";
import { propertyRuns } from "../../support/factories.ts";

const START = 29_000_000;
const minute = fc.integer({ min: START, max: START + 14_000 });

test("a bucket is passed over exactly when it is known that none of its minutes, or none of its hours, has had a post", () => {
  const batches = fc.array(fc.array(minute, { maxLength: 30 }), { maxLength: 5 });
  fc.assert(
    fc.property(batches, minute, fc.constantFrom(...BUCKET_SIZES), (added, within, size) => {
      const start = alignDown(within, size);
      const occupancy = [[], ...added].reduce(withOccupied, { from: 0, bits: "0" });
      const mayHave = (length, keptHours) =>
        added.flat().some((each) => alignDown(each, length) === alignDown(start, length)) ||
        start < alignDown(Math.max(...added.flat()), keptHours === 20 ? 1 : 60) - keptHours * 60;
      expect(mayHavePosts(occupancy, { start, size })).toBe(
        mayHave(size, 20) && mayHave(Math.max(60, size), 200),
      );
    }),
    propertyRuns(500, 1),
  );
});
