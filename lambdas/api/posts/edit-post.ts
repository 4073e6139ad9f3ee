import { admitWriter } from "../../accounts/auth/sign-in.ts";
import { routes } from "../../contract/routes.ts";
import { Problem } from "../../platform/errors.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import { outdateCachedPostNow } from "../../posts/cache/memory/outdate-posts.ts";
import { chargeForGroupChange } from "../../posts/groups/group-costs.ts";
import { chargeForAudienceChanges } from "../../posts/store/audience-costs.ts";
import { unknownPost } from "../../posts/store/post.ts";
import { showOwnPost } from "../../reading/find-post.ts";
import { knowingMuting, openViewer } from "../../reading/viewer.ts";
import { applyEdit } from "../../writing/apply-edit.ts";
import { findEditable } from "../../writing/permissions.ts";
import type { PublishingContext } from "../../writing/prepare-post.ts";

export const editPost = endpoint(
  routes.editPost,
  async (ctx: PublishingContext, { caller, params, body, now }) => {
    const author = await admitWriter(ctx, caller, now);
    const viewer = knowingMuting(await openViewer(ctx, author.key), author);
    const { item } = await findEditable(viewer, params.post_id);
    if (item.post.repostOf) throw new Problem("invalid_request", "post_id: a repost has nothing to edit");
    const edited = await applyEdit(ctx, author, item, body);
    if (!edited) throw unknownPost();
    if (edited.revision > item.post.revision) {
      chargeForAudienceChanges([{ before: item.post, after: edited }]);
      chargeForGroupChange(edited.id, item.group);
      await outdateCachedPostNow(ctx, edited);
    }
    return { status: 200, body: await showOwnPost(ctx, viewer, edited, "old") };
  },
);
