import type { ComponentChildren, VNode } from "preact";
import type { User } from "../../../client/src/index.ts";
import { count, counted } from "../format.ts";
import { LinkedText } from "../posts/linked-text.tsx";
import { linkTo } from "../routing.ts";
import { Avatar, hueOf } from "../ui/avatar.tsx";
import { Icon } from "../ui/icon.tsx";
import { Handle } from "./person.tsx";

/** `children` are its buttons. */
export function ProfileCard({ user, children }: { user: User; children?: ComponentChildren }): VNode {
  const { user_id } = user;
  // A user can write anything in `custom`, so a badge is taken only from what the server set.
  const badge = user.server_custom?.badge;
  return (
    <section class="card profile" aria-label="Profile" style={{ "--hue": hueOf(user_id) }}>
      <div class="profile-top">
        <Avatar user={user} />
        <div class="buttons">{children}</div>
      </div>
      <h2>
        <bdi>{user.name}</bdi>
      </h2>
      <p class="marks">
        <Handle user={user} />
        {typeof badge === "string" && (
          <span class="badge granted">
            <Icon name="check" />
            <bdi>{badge}</bdi>
          </span>
        )}
        {user.private && (
          <span class="badge">
            <Icon name="lock" />
            Private
          </span>
        )}
        {user.followed_by && <span class="badge">Follows you</span>}
        {user.muted && <span class="badge">Muted</span>}
        {user.suspended && <span class="badge">Suspended</span>}
      </p>
      <LinkedText words={{ text: user.bio ?? "" }} />
      <p class="tallies">
        <a href={linkTo("followers", user_id)}>{counted(user.follower_count, "follower")}</a>
        <a href={linkTo("following", user_id)}>{count(user.following_count)} following</a>
      </p>
    </section>
  );
}
