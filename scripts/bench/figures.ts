/** One measured value, with its target if it has one. */
export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly atMost?: number;
  readonly atLeast?: number;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)] ?? Number.NaN;
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export function passes({ value, atMost = Number.POSITIVE_INFINITY, atLeast = 0 }: Figure): boolean {
  return value <= atMost && value >= atLeast;
}

export function shown(value: number): string {
  return value.toLocaleString("en-US", { maximumFractionDigits: Math.abs(value) < 100 ? 2 : 0 });
}

export function verdictOn(figure: Figure): string {
  const { atMost, atLeast } = figure;
  if ((atMost ?? atLeast) === undefined) return "";
  const bound = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
  return `${passes(figure) ? "pass" : "FAIL"}: ${atMost === atLeast ? `exactly ${atMost}` : bound}`;
}

export function exactly(name: string, value: number, expected: number): Figure {
  return { name, value, atLeast: expected, atMost: expected };
}
