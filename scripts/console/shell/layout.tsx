import { Fragment, type VNode } from "preact";
import { useUnread } from "../notifications/use-unread.ts";
import { SuggestionsPanel } from "../people/suggestions-panel.tsx";
import { UserSwitcher } from "../people/user-switcher.tsx";
import { PipelinePanel } from "../pipeline/pipeline-panel.tsx";
import { place } from "../routing.ts";
import { useSession } from "../session.ts";
import { TrendsPanel } from "../trends/trends-panel.tsx";
import { DialogHost } from "../ui/dialog.tsx";
import { Failure } from "../ui/status.tsx";
import { ToastHost } from "../ui/toast.tsx";
import { Brand, Navigation, ToolLinks } from "./navigation.tsx";
import { PageFrame } from "./page-frame.tsx";
import { pageKeyOf } from "./page-lists.ts";
import { pages } from "./pages.tsx";
import { isWide } from "./screen.ts";

function Main(): VNode {
  const session = useSession();
  const { view, subject } = place.value;
  const pageKey = pageKeyOf(session);
  const stoppedBy = session.home.stoppedBy.value;
  return (
    <PageFrame pageKey={pageKey}>
      {session.me.suspended && (
        <p class="card banner">
          This account is suspended. It can read, but not write, and nobody sees its posts.
        </p>
      )}
      {stoppedBy !== undefined && (
        <div class="card">
          <Failure
            afterword="Live updates have stopped."
            error={stoppedBy}
            onRestart={() => session.home.restart()}
          />
        </div>
      )}
      <Fragment key={pageKey}>{pages[view](subject)}</Fragment>
    </PageFrame>
  );
}

export function Layout(): VNode {
  const unread = useUnread();
  return (
    <>
      <header class="top-bar">
        <button type="button" class="skip" onClick={() => document.querySelector("main")?.focus()}>
          Skip to the page
        </button>
        <Brand />
        {isWide.value && <span class="badge">Local stack</span>}
        <Navigation />
        <ToolLinks />
        <UserSwitcher />
      </header>
      <div class="columns">
        {isWide.value && (
          <>
            <aside class="side-start" aria-label="Pipeline and suggestions">
              <PipelinePanel />
              <SuggestionsPanel />
            </aside>
            <aside class="side-end" aria-label="Trends">
              <TrendsPanel />
            </aside>
          </>
        )}
        {/* A feed has no end to tab past, so it comes last. */}
        <Main />
      </div>
      <p class="unseen" role="status">
        {unread > 0 && `Unread notifications: ${unread}`}
      </p>
      <DialogHost />
      <ToastHost />
    </>
  );
}
