import type { VNode } from "preact";
import type { Group, Post, Report, User } from "../../../client/src/index.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { PersonRow } from "../people/person.tsx";
import { Warning } from "../posts/folds.tsx";
import { PostContent } from "../posts/post-content.tsx";
import { linkTo } from "../routing.ts";
import { useSession } from "../session.ts";
import { useApiList } from "../shell/page-lists.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { Age } from "../ui/age.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { List } from "../ui/list.tsx";
import { reasons } from "./reasons.ts";
import { SanctionButton } from "./sanctions.tsx";

const idOf = (report: Report): string => report.report_id;
const labelOf = (reason: string): string | undefined =>
  Object.hasOwn(reasons, reason) ? reasons[reason] : reason;

function GroupLink({ group }: { group: Group }): VNode {
  return (
    <a class="person" href={linkTo("inspect-group", group.group_id)}>
      <Avatar user={group} />
      <bdi class="name">{group.name}</bdi>
    </a>
  );
}

function Evidence({ post_id, group_id, evidence }: Report): VNode {
  if (!evidence) return <p class="quoted hint">The account has been erased, and the evidence with it.</p>;
  // The contract leaves the evidence untyped, since it is a post, a profile or a group.
  const subject = evidence as unknown as Post & User & Group;
  const { author, text, media = [], avatar, bio, description, content_warning, link, poll } = subject;
  const images = avatar ? [avatar] : media;
  const kept = images.filter(({ url }) => url);
  return (
    <blockquote class="quoted evidence">
      {group_id ? (
        <GroupLink group={subject} />
      ) : (
        <PersonRow user={post_id ? author : subject} view="inspect" />
      )}
      <Warning text={content_warning} />
      <PostContent content={{ text: text ?? bio ?? description ?? "", media: kept, link, poll }} />
      {link && (
        <p class="hint">
          The link leads to <bdi>{link.url}</bdi>
        </p>
      )}
      {kept.length < images.length && (
        <p class="hint">The media were removed {limits.evidenceDays} days after the report was resolved.</p>
      )}
    </blockquote>
  );
}

function Verdicts({ report_id, post_id, user_id, group_id }: Report): VNode {
  const { moderate } = useSession();
  const resolve = (): Promise<void> => moderate((api) => api.resolveReport(report_id));
  return (
    <div class="buttons">
      {post_id && <SanctionButton sanction="removePost" subject={post_id} onDone={resolve} />}
      {group_id && <SanctionButton sanction="removeGroup" subject={group_id} onDone={resolve} />}
      {user_id && <SanctionButton sanction="suspendUser" subject={user_id} onDone={resolve} />}
      <ActionButton label="Dismiss" act={resolve} />
    </div>
  );
}

function ReportCard({ report }: { report: Report }): VNode {
  const { reason, reporter_id, comment, post_id, group_id, resolved_at } = report;
  return (
    <article class="report" data-row={report.report_id} tabIndex={-1}>
      <header>
        <h2>
          <bdi>{reporter_id ? labelOf(reason) : "Reason erased"}</bdi>
        </h2>
        <Age time={report.created_at} />
      </header>
      <p class="hint">
        {post_id ? "A post" : group_id ? "A group" : "An account"}, as it was when{" "}
        {reporter_id ? (
          <a href={linkTo("inspect", reporter_id)}>
            <bdi>{reporter_id}</bdi>
          </a>
        ) : (
          "an erased account"
        )}{" "}
        reported it{comment ? ": " : "."}
        {comment && <q dir="auto">{comment}</q>}
      </p>
      <Evidence {...report} />
      {resolved_at ? (
        <small>Resolved {new Date(resolved_at).toLocaleString()}</small>
      ) : (
        <Verdicts {...report} />
      )}
    </article>
  );
}

export function ReportQueue({ status }: { status: "open" | "resolved" }): VNode {
  const { moderator } = useSession();
  const list = useApiList(status, (options) => moderator.listReports({ ...options, status }), idOf);
  const whenEmpty = status === "open" ? "No reports are waiting." : "No report has been resolved yet.";
  return (
    <List label="Reports" list={list} whenEmpty={whenEmpty} keyOf={idOf}>
      {(report) => <ReportCard report={report} />}
    </List>
  );
}
