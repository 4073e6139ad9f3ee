import type { VNode } from "preact";
import { useUnread } from "../notifications/use-unread.ts";
import { linkTo, place, type View } from "../routing.ts";
import { useSession } from "../session.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { isWide } from "./screen.ts";
import { scrollToTop } from "./scroll-memory.ts";

interface TabProps {
  readonly view: View;
  readonly subject?: string;
  readonly icon: IconName;
  readonly label: string;
  readonly unread?: number;
}

/** The server stops counting at 100. */
const MOST_UNREAD_SHOWN = 99;

function Tab({ view, subject, icon, label, unread = 0 }: TabProps): VNode {
  const isOpen = place.value.view === view && (subject === undefined || place.value.subject === subject);
  return (
    <a
      href={linkTo(view, subject)}
      aria-current={isOpen ? "page" : undefined}
      onClick={isOpen ? scrollToTop : undefined}
    >
      <Icon name={icon} />
      <span class="label">{label}</span>
      {unread > 0 && (
        <b class="unread-count">
          {unread > MOST_UNREAD_SHOWN ? `${MOST_UNREAD_SHOWN}+` : unread}
          <span class="unseen"> unread</span>
        </b>
      )}
    </a>
  );
}

export function Brand(): VNode {
  return (
    <a class="brand" href={linkTo("home")}>
      <img src="/favicon.svg" alt="" />
      <span>Fanfare</span>
    </a>
  );
}

/** In the top bar of a wide screen, and along the bottom of a narrow one. */
export function Navigation(): VNode {
  const { me } = useSession();
  const unread = useUnread();
  return (
    <nav class="tab-bar" aria-label="Main">
      <Tab view="home" icon="home" label="Home" />
      <Tab view="explore" icon="compass" label="Explore" />
      <Tab view="search" icon="search" label="Search" />
      <Tab view="groups" icon="group" label="Groups" />
      <Tab view="notifications" icon="bell" label="Notifications" unread={unread} />
      <Tab view="user" subject={me.user_id} icon="person" label="Profile" />
    </nav>
  );
}

function ToolLink({ view, icon, label }: TabProps): VNode {
  const current = place.value.view === view ? "page" : undefined;
  return (
    <a class="icon-button" href={linkTo(view)} aria-label={label} title={label} aria-current={current}>
      <Icon name={icon} />
    </a>
  );
}

/** What does not fit among the tabs. */
export function ToolLinks(): VNode {
  return (
    <nav class="tools" aria-label="Tools">
      {!isWide.value && <ToolLink view="trends" icon="trends" label="Trends" />}
      {!isWide.value && <ToolLink view="pipeline" icon="pipeline" label="Pipeline" />}
      <ToolLink view="moderation" icon="shield" label="Moderation" />
    </nav>
  );
}
