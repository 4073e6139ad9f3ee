import type { VNode } from "preact";
import { ExplorePage } from "../discovery/explore-page.tsx";
import { SearchPage } from "../discovery/search-page.tsx";
import { GroupPage } from "../groups/group-page.tsx";
import { GroupsPage } from "../groups/groups-page.tsx";
import { ManagePage } from "../groups/manage-page.tsx";
import { InspectGroupPage, InspectPage } from "../moderation/inspect-page.tsx";
import { ModerationPage } from "../moderation/moderation-page.tsx";
import { NotificationsPage } from "../notifications/notifications-page.tsx";
import { FollowsPage, ReactionsPage, RequestsPage, RestrictedPage } from "../people/list-pages.tsx";
import { ProfilePage } from "../people/profile-page.tsx";
import { SettingsPage } from "../people/settings-page.tsx";
import { PipelinePanel } from "../pipeline/pipeline-panel.tsx";
import { HashtagPage } from "../posts/hashtag-page.tsx";
import { HomePage } from "../posts/home-page.tsx";
import { ThreadPage } from "../posts/thread-page.tsx";
import { MutedWordsPage } from "../preferences/muted-words-page.tsx";
import { NotificationSettingsPage } from "../preferences/notification-settings-page.tsx";
import type { View } from "../routing.ts";
import { TrendsPanel } from "../trends/trends-panel.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { isWide } from "./screen.ts";

function PanelPage({ title, children }: { title: string; children: VNode }): VNode {
  if (isWide.value) return <HomePage />;
  return (
    <>
      <PageHeading title={title} isTop />
      {children}
    </>
  );
}

export const pages: Record<View, (subject: string) => VNode> = {
  home: () => <HomePage />,
  tag: (tag) => <HashtagPage tag={tag} />,
  post: (postId) => <ThreadPage postId={postId} />,
  likes: (postId) => <ReactionsPage postId={postId} list="likes" />,
  reposts: (postId) => <ReactionsPage postId={postId} list="reposts" />,
  user: (userId) => <ProfilePage userId={userId} />,
  followers: (userId) => <FollowsPage userId={userId} list="followers" />,
  following: (userId) => <FollowsPage userId={userId} list="following" />,
  explore: () => <ExplorePage />,
  search: (query) => <SearchPage query={query} />,
  groups: (query) => <GroupsPage query={query} />,
  group: (groupId) => <GroupPage groupId={groupId} />,
  manage: (groupId) => <ManagePage groupId={groupId} />,
  notifications: () => <NotificationsPage />,
  requests: () => <RequestsPage />,
  settings: () => <SettingsPage />,
  "notification-settings": () => <NotificationSettingsPage />,
  "muted-words": () => <MutedWordsPage />,
  muted: () => <RestrictedPage relation="mute" />,
  blocked: () => <RestrictedPage relation="block" />,
  moderation: () => <ModerationPage />,
  inspect: (userId) => <InspectPage userId={userId} />,
  "inspect-group": (groupId) => <InspectGroupPage groupId={groupId} />,
  trends: () => (
    <PanelPage title="Trends">
      <TrendsPanel />
    </PanelPage>
  ),
  pipeline: () => (
    <PanelPage title="Pipeline">
      <PipelinePanel />
    </PanelPage>
  ),
};
