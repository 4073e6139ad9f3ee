import { z } from "zod";
import { givenGroupId, pageQuery, postId, searchText, userId } from "./fields.ts";

export const postSearch = pageQuery.extend({
  q: searchText.describe(
    'Words that must all be in a post\'s text or `alt`. `"a phrase"` matches words in order, and `-word` leaves posts out.',
  ),
  order: z
    .enum(["latest", "top"])
    .default("latest")
    .describe("`top` begins with the most liked and reposted, and then lists the rest newest first."),
  author_id: userId.optional(),
  group_id: givenGroupId
    .optional()
    .describe("Searches this group, in place of public posts and the caller's own."),
});

export type PostSearch = z.output<typeof postSearch>;

/** What the search queue holds: posts whose documents are out of date. */
export const indexJob = z.object({ postIds: z.array(postId), queuedAt: z.int() });

export type IndexJob = z.output<typeof indexJob>;

/** The functions know the index by an alias. This is its own name. */
export function indexBehind(alias: string): string {
  return `${alias}-posts`;
}
