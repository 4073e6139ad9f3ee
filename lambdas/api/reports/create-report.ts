import { admitWriter } from "../../accounts/auth/sign-in.ts";
import { authorOf, userKeyOf } from "../../contract/ids.ts";
import { viewerFields } from "../../contract/posts.ts";
import { stringifyJson } from "../../contract/raw-json.ts";
import { routes } from "../../contract/routes.ts";
import type { MediaContext } from "../../media/storage/media-client.ts";
import { reserveForMedia } from "../../media/storage/media-costs.ts";
import { mediaIdOf, mediaUrl } from "../../media/storage/media-paths.ts";
import { largestSizesIn, withAddresses } from "../../moderation/evidence.ts";
import { reconcileEvidence } from "../../moderation/evidence-copies.ts";
import type { StoredReport } from "../../moderation/report.ts";
import { fileReport } from "../../moderation/report-store.ts";
import type { Context } from "../../platform/context.ts";
import { bestEffort } from "../../platform/degrade.ts";
import type { Request } from "../../platform/http/endpoint.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { findGroup } from "../../reading/find-group.ts";
import { findReportablePost, findReportableUser } from "../../reading/find-reportable.ts";
import { presentPost, presentProfileFields } from "../../reading/present.ts";
import { presentGroup } from "../../reading/present-group.ts";
import { openViewer, type Viewer } from "../../reading/viewer.ts";

type Reported = Pick<StoredReport, "postId"> & Required<Pick<StoredReport, "subject">>;

async function reportedPost(reporter: Viewer, id: string): Promise<Reported> {
  const visible = await findReportablePost(reporter, id);
  const { post } = visible.item;
  // Leave out the fields about other users and the group, whose erasure or deletion would not find them here.
  const { original, mentions, group, ...shown } = presentPost(visible);
  const evidence = Object.fromEntries(Object.entries(shown).filter(([field]) => !(field in viewerFields)));
  const author = { key: authorOf(post.id), userId: post.author.userId, revision: post.authorRevision };
  // A signed address would open the image to whoever read the report from the table or an export.
  const plain = withAddresses(stringifyJson(evidence), author.key, mediaUrl);
  return { postId: post.id, subject: { ...author, evidence: plain } };
}

async function reportedUser(ctx: Context, reporter: Viewer, userId: string): Promise<Reported> {
  const visible = await findReportableUser(ctx, reporter, userKeyOf(userId));
  const { key, revision } = visible.item.account;
  return { subject: { key, userId, revision, evidence: stringifyJson(presentProfileFields(visible)) } };
}

async function reportedGroup(reporter: Viewer, id: string): Promise<Reported> {
  const visible = await findGroup(reporter, id);
  const { id: key, avatar: path } = visible.item.group;
  const { role, member_count, ...fields } = presentGroup(visible);
  const avatar = path ? { media_id: mediaIdOf(path), url: mediaUrl(path) } : null;
  return {
    subject: { key, evidence: stringifyJson({ ...fields, avatar_url: avatar?.url ?? null, avatar }) },
  };
}

function reportedIn(
  ctx: Context,
  reporter: Viewer,
  body: Request<typeof routes.createReport>["body"],
): Promise<Reported> {
  if (body.user_id) return reportedUser(ctx, reporter, body.user_id);
  return typeof body.group_id === "string"
    ? reportedGroup(reporter, body.group_id)
    : reportedPost(reporter, body.post_id ?? "");
}

export const createReport = endpoint(
  routes.createReport,
  async (ctx: CacheContext & MediaContext, { caller, body, now }) => {
    const account = await admitWriter(ctx, caller, now);
    const { key, userId, revision } = account;
    const viewer = await openViewer(ctx, key);
    const reported = await reportedIn(ctx, viewer, body);
    const reporter = { key, userId, revision, comment: body.comment || undefined };
    const draft = { ...reported, reporter, reason: body.reason, createdAt: now };
    const sizes = largestSizesIn(draft.subject.evidence, draft.subject.key);
    if (sizes.length > 0) await reserveForMedia(sizes);
    const reportId = await fileReport(ctx, account, draft);
    // The table's stream does this too, but the author might delete the post before then.
    if (sizes.length > 0) await bestEffort("copy a report's images", reconcileEvidence(ctx, { reportId }));
    return { status: 201, body: { report_id: reportId } };
  },
);
