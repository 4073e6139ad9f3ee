import { Fragment, type VNode } from "preact";
import { UserPicker } from "../people/user-switcher.tsx";
import { linkTo, place } from "../routing.ts";
import { Brand } from "../shell/navigation.tsx";
import { PageFrame } from "../shell/page-frame.tsx";
import { DialogHost, openDialog } from "../ui/dialog.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { publicPages } from "./pages.tsx";

function SignInFirst(): VNode {
  return (
    <>
      <PageHeading title="Signed out" isTop />
      <p class="card empty">
        Sign in to see this page. A post, a profile, a tag or a group can be read without signing in, if it is
        public and the stack has publicReads.
        <span class="buttons">
          <a class="button outlined" href={linkTo("explore")}>
            Explore popular posts
          </a>
        </span>
      </p>
    </>
  );
}

export function SignedOutLayout(): VNode {
  const { view, subject, visit } = place.value;
  return (
    <>
      <header class="top-bar signed-out">
        <Brand />
        <span class="badge">Signed out</span>
        <button type="button" class="primary" onClick={() => openDialog("Sign in", <UserPicker />)}>
          Sign in
        </button>
      </header>
      <div class="columns">
        <PageFrame pageKey={visit}>
          <Fragment key={visit}>{publicPages[view]?.(subject) ?? <SignInFirst />}</Fragment>
        </PageFrame>
      </div>
      <DialogHost />
    </>
  );
}
