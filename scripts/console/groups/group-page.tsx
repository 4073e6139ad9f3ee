import type { VNode } from "preact";
import type { Group } from "../../../client/src/index.ts";
import { Composer } from "../compose/composer.tsx";
import { GroupSearch } from "../discovery/group-search.tsx";
import { openReport } from "../moderation/report-dialog.tsx";
import { FollowButton } from "../people/relations.tsx";
import { Pins } from "../posts/pins.tsx";
import { TimelineView } from "../posts/timeline-view.tsx";
import { amendPlace, currentTab, linkTo } from "../routing.ts";
import { useSession } from "../session.ts";
import { usePageList, useTimeline } from "../shell/page-lists.ts";
import { Choice } from "../ui/choice.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { ReadStatus } from "../ui/status.tsx";
import { report } from "../ui/toast.tsx";
import { useObserved } from "../use-observed.ts";
import { useRechecks } from "../use-rechecks.ts";
import { GroupHeader } from "./group-header.tsx";
import { MemberList } from "./member-list.tsx";
import { JoinButtons, useLeave } from "./membership.tsx";
import { isAdmin, isMember } from "./roles.ts";

const tabs = { posts: "Posts", members: "Members", search: "Search" };

export const GROUP_IS_GONE = "This group does not exist, or is hidden from you.";

function Buttons({ group }: { group: Group }): VNode {
  const { group_id, name } = group;
  const leave = useLeave(group);
  return (
    <>
      <Menu label={`More about ${name}`} class="outlined round">
        {isMember(group) && (
          <MenuItem icon="close" label="Leave group" onSelect={() => leave().catch(report)} />
        )}
        <MenuItem icon="flag" label="Report group" onSelect={() => openReport({ group_id })} />
        <MenuItem
          icon="shield"
          label="Inspect as moderator"
          onSelect={() => location.assign(linkTo("inspect-group", group_id))}
        />
      </Menu>
      {isAdmin(group) && (
        <a class="button outlined" href={linkTo("manage", group_id)}>
          Manage
        </a>
      )}
      <JoinButtons group={group} />
    </>
  );
}

function Posts({ group: { group_id } }: { group: Group }): VNode {
  const { store } = useSession();
  const timeline = useTimeline("posts", (saved) => store.groups.posts(group_id, { saved }));
  const pins = usePageList("pins", () => store.groups.pins(group_id));
  return (
    <>
      <Pins list={pins} />
      <TimelineView timeline={timeline} whenEmpty="No posts yet." />
    </>
  );
}

function Lists({ group }: { group: Group }): VNode {
  const tab = currentTab(tabs);
  return (
    <>
      <Choice label="Show" options={tabs} value={tab} onChange={(next) => amendPlace({ tab: next })} />
      {tab === "search" && <GroupSearch groupId={group.group_id} />}
      {tab === "posts" && (
        // What a post allows depends on both, and a new key has the list read again.
        <Posts key={`${group.role} ${group.access}`} group={group} />
      )}
      {tab === "members" && (
        <MemberList
          groupId={group.group_id}
          label="Members"
          whenEmpty="There is no member whom you can see."
          buttons={(member) => <FollowButton user={member} />}
        />
      )}
    </>
  );
}

/** Why the user cannot post in the group, if that is so. */
function refusalOf(group: Group | null): string | undefined {
  if (!group) return GROUP_IS_GONE;
  if (isMember(group)) return undefined;
  if (group.role === "banned") return "You are banned from this group, so you cannot join it or post in it.";
  if (group.role === "requested") return "You can read and post here once an admin accepts your request.";
  return group.access === "open" ? "Only members can post here." : "Only members can read and post here.";
}

export function GroupPage({ groupId }: { groupId: string }): VNode {
  const resource = useSession().store.groups.get(groupId);
  const { value: group, error } = useObserved(resource);
  useRechecks([resource]);
  return (
    <>
      <PageHeading title={group?.name ?? "Group"} />
      <ReadStatus value={group} error={error} />
      {group && (
        <GroupHeader group={group}>
          <Buttons group={group} />
        </GroupHeader>
      )}
      {group !== undefined && (
        <div class="card">
          <Composer
            label="New post"
            placeholder="Write to the group"
            target={{ group_id: groupId }}
            refusal={refusalOf(group)}
          />
        </div>
      )}
      {group && (group.access === "open" || isMember(group)) && <Lists group={group} />}
    </>
  );
}
