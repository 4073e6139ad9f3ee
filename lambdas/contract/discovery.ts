import { z } from "zod";
import { country, label, listOf, pageQuery } from "./fields.ts";
import { post } from "./posts.ts";

export const exploreQuery = pageQuery.extend({
  country: country.optional().describe("An ISO 3166-1 alpha-2 code."),
  category: label.optional(),
});

const recommendedPost = post
  .omit({ score: true, score_parts: true })
  .extend({
    reason: z.enum(["similar_likes", "follows", "popular"]).describe("Why it was chosen."),
  })
  .meta({ id: "RecommendedPost" });

export const forYouPage = listOf(recommendedPost).meta({ id: "ForYouPage" });

export type ExploreQuery = z.output<typeof exploreQuery>;
export type Reason = z.output<typeof recommendedPost>["reason"];
export type ForYouPage = z.output<typeof forYouPage>;
