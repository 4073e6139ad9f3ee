import type { VNode } from "preact";
import type { NotificationSwitches, Preferences } from "../../../client/src/index.ts";
import { useSession } from "../session.ts";
import { PageHeading } from "../ui/page-heading.tsx";
import { ReadStatus } from "../ui/status.tsx";
import { report } from "../ui/toast.tsx";
import { useObserved } from "../use-observed.ts";
import { PretendPhone } from "./pretend-phone.tsx";

type Type = keyof NotificationSwitches;

const types: Readonly<Record<Type, string>> = {
  like: "Likes",
  repost: "Reposts",
  reply: "Replies",
  quote: "Quotes",
  mention: "Mentions",
  follow: "New followers",
  follow_request: "Requests to follow",
  follow_accepted: "Accepted requests to follow",
  group_request: "Requests to join a group",
  group_invitation: "Invitations to a group",
  group_accepted: "Accepted requests to join",
};

const channels = { notifications: "Notify", push: "Push" } as const;

function Switch({
  of,
  type,
  channel,
}: {
  of: Preferences;
  type: Type;
  channel: keyof typeof channels;
}): VNode {
  const { preferences } = useSession().store;
  // Only a notification can be pushed.
  const isMoot = channel === "push" && of.notifications?.[type] === false;
  return (
    <td>
      <input
        type="checkbox"
        aria-label={`${channels[channel]}: ${types[type]}`}
        checked={!isMoot && of[channel]?.[type] !== false}
        disabled={isMoot}
        onChange={({ currentTarget }) =>
          preferences.update({ [channel]: { [type]: currentTarget.checked } }).catch(report)
        }
      />
    </td>
  );
}

export function NotificationSettingsPage(): VNode {
  const { preferences } = useSession().store;
  const { value, error } = useObserved(preferences);
  return (
    <>
      <PageHeading title="What notifies you" />
      <ReadStatus value={value} error={error} onRetry={() => preferences.recheck().catch(report)} />
      {value && (
        <div class="card">
          <table class="switches">
            <thead>
              <tr>
                <th scope="col">Type</th>
                <th scope="col">{channels.notifications}</th>
                <th scope="col">{channels.push}</th>
              </tr>
            </thead>
            <tbody>
              {(Object.keys(types) as Type[]).map((type) => (
                <tr key={type}>
                  <th scope="row">{types[type]}</th>
                  <Switch of={value} type={type} channel="notifications" />
                  <Switch of={value} type={type} channel="push" />
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      <PretendPhone />
    </>
  );
}
