import { beforeEach } from "vitest";
import { userKeyOf } from "../../../../lambdas/contract/ids.ts";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** The lists are shared by everyone, so each test begins once all earlier posts are too old for them. */
export function startEachAfresh(pipeline) {
  beforeEach(async () => {
    await pipeline.drain();
    pipeline.advance(31 * DAY);
  });
}

export async function likeAll(users, ...posts) {
  for (const user of users) for (const post of posts) await user.like(post);
}

export const on = ({ post_id }) => ({ params: { post_id } });

export const operate = (pipeline, operation, user) =>
  pipeline.call("operator", operation, { params: { user_id: user.id }, admin: true });

export const postAt = (user, text, time) =>
  user.succeed("createPost", { body: { text, created_at: new Date(time).toISOString() }, server: true });

/** A like's row as an import writes it. */
export const importedLike = (user, { post_id }, importedMadeAt) => ({
  pk: `likes#${userKeyOf(user.id)}`,
  sk: post_id,
  kind: "like",
  version: Date.now(),
  lastErasure: 0,
  importedMadeAt,
});

export async function exploreRows(pipeline, { post_id }) {
  return (await pipeline.scan("CoreTableName")).filter(
    ({ pk, sk }) => pk.startsWith("explore#") && sk.endsWith(post_id),
  );
}
