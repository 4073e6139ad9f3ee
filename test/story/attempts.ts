import { expect } from "vitest";
import { STATUS_OF_CODE } from "../../scripts/model/refusals.ts";

export const choose = (items, pick) => items[pick % items.length];

/** Suspensions and privacy take a moment to reach every post, request and cache, and the model cannot tell when. */
export async function catchUp(world) {
  if (world.isLagging) await world.api.drain();
  world.isLagging = false;
}

/** For so long, a container may serve the counts that a celebrity's post had. */
const COUNTS_LAG_MS = 15_000;

/** For a world whose `api` has a clock. After it, every read must be exact. */
export async function settle({ api }) {
  await api.drain();
  api.advance(COUNTS_LAG_MS);
}

/** Makes a write that a suspended user is refused. `expected` is a status or a problem's code. Returns the answer to a success. */
export async function write({ api, model }, userId, operation, request, expected) {
  const answer = await api.call(userId, operation, request);
  const outcome = model.suspended.has(userId) ? "account_suspended" : expected;
  const wanted = outcome in STATUS_OF_CODE ? [STATUS_OF_CODE[outcome], outcome] : [outcome, undefined];
  expect([answer.status, answer.body?.code], `${userId} ${operation} ${JSON.stringify(request)}`).toEqual(
    wanted,
  );
  return answer.status < 300 ? answer : undefined;
}

/** A world's `cases` count how often each kind of outcome has come up. Stories may share them. */
export function countCase(world, name) {
  world.cases ??= new Map();
  world.cases.set(name, (world.cases.get(name) ?? 0) + 1);
}

export function rarest(world, attempts, pick) {
  const countOf = ({ name }) => world.cases?.get(name) ?? 0;
  const least = Math.min(...attempts.map(countOf));
  return choose(
    attempts.filter((attempt) => countOf(attempt) === least),
    pick,
  );
}

/**
 * Makes actions that look at all that anyone could try, since chance alone would seldom have an owner demote an admin.
 * Each step tries one thing that must change nothing, and then one that must succeed, both of the rarest case so far.
 *
 * `attemptsOf(world, userId)` lists what one user could try, each as `{ refusal, kind, isIdle, run() }`. `refusal`
 * is the model's verdict, `kind` names the case of a success, and `isIdle` marks a success that changes nothing.
 */
export function attempting(verb, attemptsOf) {
  return async (world, _, __, pick) => {
    await catchUp(world);
    const attempts = world.users.flatMap(({ id }) => {
      const own = attemptsOf(world, id);
      return world.model.suspended.has(id)
        ? own.filter(({ refusal }) => !refusal).map(({ run }) => ({ run, refusal: "account_suspended" }))
        : own;
    });
    const named = attempts.map((attempt) => ({
      ...attempt,
      name: `${verb}: ${attempt.refusal ?? attempt.kind}`,
    }));
    for (const changes of [false, true]) {
      const candidates = named.filter(({ refusal, isIdle }) => !(refusal || isIdle) === changes);
      const attempt = rarest(world, candidates, pick);
      if (!attempt) continue;
      countCase(world, attempt.name);
      await attempt.run();
    }
  };
}
