import type { VNode } from "preact";
import type { User } from "../../../client/src/index.ts";
import { openReport } from "../moderation/report-dialog.tsx";
import { Pins } from "../posts/pins.tsx";
import { TimelineView } from "../posts/timeline-view.tsx";
import { amendPlace, currentTab, linkTo } from "../routing.ts";
import { useSession } from "../session.ts";
import { usePageList, useTimeline } from "../shell/page-lists.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { Choice } from "../ui/choice.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { ReadStatus } from "../ui/status.tsx";
import { useObserved } from "../use-observed.ts";
import { useRechecks } from "../use-rechecks.ts";
import { ProfileCard } from "./profile-card.tsx";
import { FollowButton, RestrictionItems } from "./relations.tsx";

const othersTabs = { posts: "Posts", replies: "With replies" };
const ownTabs = { ...othersTabs, likes: "Likes", bookmarks: "Bookmarks" };

const whenEmpty: Readonly<Record<string, string>> = {
  likes: "No likes yet.",
  bookmarks: "No bookmarks yet. Only you see them.",
};

function Buttons({ user }: { user: User }): VNode {
  const { me, store } = useSession();
  const { user_id, name } = user;
  if (user_id === me.user_id) {
    return (
      <a class="button outlined" href={linkTo("settings")}>
        Edit profile
      </a>
    );
  }
  return (
    <>
      <Menu label={`More about ${name}`} class="outlined round">
        <RestrictionItems user={user} />
        <MenuItem icon="flag" label="Report account" onSelect={() => openReport({ user_id })} />
        <MenuItem
          icon="shield"
          label="Inspect as moderator"
          onSelect={() => location.assign(linkTo("inspect", user_id))}
        />
      </Menu>
      {user.blocked && (
        <ActionButton label="Unblock" subject={name} act={() => store.setBlocked(user_id, false)} />
      )}
      <FollowButton user={user} />
    </>
  );
}

function Posts({ user: { user_id } }: { user: User }): VNode {
  const { me, store } = useSession();
  const tabs: Record<string, string> = user_id === me.user_id ? ownTabs : othersTabs;
  const tab = currentTab(tabs);
  const pins = usePageList("pins", () => store.pins(user_id));
  const timeline = useTimeline(tab, (saved) => {
    if (tab === "likes") return store.likedPosts({ saved });
    if (tab === "bookmarks") return store.bookmarks({ saved });
    return store.userPosts(user_id, { replies: tab === "replies", reposts: true, saved });
  });
  return (
    <>
      <Choice label="Show" options={tabs} value={tab} onChange={(next) => amendPlace({ tab: next })} />
      {tab === "posts" && <Pins list={pins} />}
      <TimelineView timeline={timeline} whenEmpty={whenEmpty[tab] ?? "No posts yet."} />
    </>
  );
}

/** Why the viewer sees none of a user's posts, if that is so. */
function closureOf(user: User, viewer: User): string | undefined {
  if (user.blocked) return "You have blocked this account.";
  if (user.suspended) return "This account is suspended.";
  if (!user.private || user.following || user.user_id === viewer.user_id) return undefined;
  return user.requested
    ? "This account is private. You will see its posts once it accepts your request."
    : "This account is private. Follow it to ask to see its posts.";
}

export function ProfilePage({ userId }: { userId: string }): VNode {
  const { me, store } = useSession();
  const profile = store.user(userId);
  const { value: user, error } = useObserved(profile);
  useRechecks([profile]);
  const closure = user && closureOf(user, me);
  return (
    <>
      <PageHeading title={user?.name ?? "Profile"} />
      <ReadStatus value={user} error={error} />
      {user === null && <p class="card empty">This account does not exist, or is hidden from you.</p>}
      {user && (
        <>
          <ProfileCard user={user}>
            <Buttons user={user} />
          </ProfileCard>
          {closure ? <p class="card empty">{closure}</p> : <Posts user={user} />}
        </>
      )}
    </>
  );
}
