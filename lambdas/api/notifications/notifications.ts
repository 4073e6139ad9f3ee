import { admitWriter, signIn } from "../../accounts/auth/sign-in.ts";
import { routes } from "../../contract/routes.ts";
import { timeOf } from "../../contract/sortable-time.ts";
import { raiseReadMark } from "../../engagement/notifications/read-state-store.ts";
import { Problem } from "../../platform/errors.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { countUnread, markCodec, pageOfNotifications } from "../../reading/notification-pages.ts";

export const listNotifications = endpoint(
  routes.listNotifications,
  async (ctx: CacheContext, { caller, query, now }) => {
    const account = await signIn(ctx, caller);
    return { status: 200, body: await pageOfNotifications(ctx, account, query, now) };
  },
);

export const getUnreadCount = endpoint(routes.getUnreadCount, async (ctx: CacheContext, { caller, now }) => {
  const account = await signIn(ctx, caller);
  return { status: 200, body: { count: await countUnread(ctx, account.key, now, account) } };
});

/** How far the clock that timed an activity may be ahead of this one. */
const SKEW_MS = 10_000;

export const markNotificationsRead = endpoint(
  routes.markNotificationsRead,
  async (ctx, { caller, body, now }) => {
    const reader = await admitWriter(ctx, caller, now);
    const mark = markCodec(reader.key).parse(body.up_to);
    // The read mark never moves back, so one in the future would mark coming notifications as read.
    if (!mark || Math.max(timeOf(mark.upTo), mark.seenAt) > now + SKEW_MS)
      throw new Problem("invalid_request", "up_to: must be the id of one of the caller's notifications");
    await raiseReadMark(ctx, reader, mark);
    return { status: 204 };
  },
);
