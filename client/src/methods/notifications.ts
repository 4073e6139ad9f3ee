import type { Pager } from "../pager.ts";
import type { CallOptions, ListOptions, NotificationList, UnreadCount } from "../types.ts";
import { Methods } from "./methods.ts";

export class NotificationMethods extends Methods {
  listNotifications(options?: ListOptions): Pager<NotificationList> {
    return this.list("/v1/notifications", options);
  }

  getUnreadCount(options?: CallOptions): Promise<UnreadCount> {
    return this.http.call("GET", "/v1/notifications/unread", options);
  }

  /** Marks the notification with this `id`, and all older ones. */
  markNotificationsRead(upTo: string, options?: CallOptions): Promise<void> {
    return this.http.call("PUT", "/v1/notifications/read", { ...options, body: { up_to: upTo } });
  }
}
