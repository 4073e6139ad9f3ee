import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { age } from "../format.ts";

const TICK_MS = 30_000;

export const now = signal(Date.now());

setInterval(() => {
  now.value = Date.now();
}, TICK_MS);

export function Age({ time }: { time: string }): VNode {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {age(time, now.value)}
    </time>
  );
}
