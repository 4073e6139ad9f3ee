import { type UserKey, userKeyOf } from "../../contract/ids.ts";
import { shownKind } from "../../contract/reactions.ts";
import { routes } from "../../contract/routes.ts";
import { listReactors } from "../../engagement/counts/member-store.ts";
import { likedPostsSource } from "../../engagement/reactions/reaction-store.ts";
import { type Endpoint, endpoint } from "../../platform/http/endpoint.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { maySeeReactions } from "../../reading/filter.ts";
import { findTarget } from "../../reading/find-post.ts";
import { pageOfPosts } from "../../reading/post-pages.ts";
import { pageOfUsers, type UserSource } from "../../reading/user-pages.ts";
import { signInViewer } from "../../reading/viewer.ts";

export const listMyLikes = endpoint(routes.listMyLikes, async (ctx: CacheContext, { caller, query }) => {
  const viewer = await signInViewer(ctx, caller);
  const listing = { name: "likes", sources: [likedPostsSource(ctx, viewer.key)] };
  return { status: 200, body: await pageOfPosts(ctx, viewer, listing, query) };
});

function reactorList(
  route: (typeof routes)["listLikers" | "listReposters"],
  of: "likes" | "reposts",
): Endpoint<CacheContext> {
  return endpoint(route, async (ctx: CacheContext, { caller, params, query }) => {
    const viewer = await signInViewer(ctx, caller);
    const target = await findTarget(viewer, params.post_id);
    const { id } = target.item.post;
    const kinds = new Map<UserKey, string>();
    const source: UserSource = async (span) => {
      if (!maySeeReactions(target)) return { items: [] };
      const { items, last } = await listReactors(ctx, { of, id }, span);
      for (const { member, choices } of of === "likes" ? items : [])
        kinds.set(member, shownKind(ctx.settings.reactions, choices?.[0]));
      return { items: items.map(({ member }) => member), last };
    };
    const page = await pageOfUsers(
      ctx,
      viewer.relationships,
      { name: `${of} ${id}`, source, aspect: "card" },
      query,
    );
    const items = page.items.map((card) => ({ ...card, reaction: kinds.get(userKeyOf(card.user_id)) }));
    return { status: 200, body: { ...page, items } };
  });
}

export const listLikers = reactorList(routes.listLikers, "likes");
export const listReposters = reactorList(routes.listReposters, "reposts");
