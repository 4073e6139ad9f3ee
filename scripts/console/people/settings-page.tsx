import type { VNode } from "preact";
import { signOutAfterDeletion } from "../account/sign-in.ts";
import { linkTo } from "../routing.ts";
import { useSession } from "../session.ts";
import { confirmThen } from "../ui/dialog.tsx";
import { LinkRow } from "../ui/link-row.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { ProfileForm } from "./profile-form.tsx";

const ERASURE = "Your profile, posts, images, videos, likes and follows are erased for good.";

export function SettingsPage(): VNode {
  const { client, drafts } = useSession();

  async function erase(): Promise<void> {
    await client.eraseMe();
    await drafts.discardAll().finally(signOutAfterDeletion);
  }

  const question = { title: "Delete your account?", consequence: ERASURE, verb: "Delete for good" };
  return (
    <>
      <PageHeading title="Settings" />
      <ProfileForm />
      <nav class="card rows" aria-label="Preferences">
        <LinkRow icon="bell" href={linkTo("notification-settings")} label="Notifications and push" />
        <LinkRow icon="person" href={linkTo("requests")} label="Follow requests" />
        <LinkRow icon="mute" href={linkTo("muted-words")} label="Muted words" />
        <LinkRow icon="mute" href={linkTo("muted")} label="Muted accounts" />
        <LinkRow icon="block" href={linkTo("blocked")} label="Blocked accounts" />
      </nav>
      <div class="card last-resort">
        <p class="hint">{ERASURE}</p>
        <button type="button" class="danger" onClick={() => confirmThen(question, erase)}>
          Delete account
        </button>
      </div>
    </>
  );
}
