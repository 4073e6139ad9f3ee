import { z } from "zod";
import { tag, userId } from "../fields.ts";

// Ids are opaque to clients, so one of the wrong shape is a 404 like any other unknown post.
export const byPost = z.object({ post_id: z.string() });
export const byUser = z.object({ user_id: userId });
export const byTag = z.object({ tag });
export const byGroup = z.object({ group_id: z.string() });
