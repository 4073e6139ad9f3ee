import { path } from "../address.ts";
import type { Pager } from "../pager.ts";
import type {
  CallOptions,
  ListOptions,
  NotificationList,
  Preferences,
  PreferencesUpdate,
  UnreadCount,
} from "../types.ts";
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

  /** Ends the notifications from the post's whole thread. */
  muteThread(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/posts/${postId}/mute`, options);
  }

  unmuteThread(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/posts/${postId}/mute`, options);
  }

  /** A token belongs to whoever registered it last. */
  registerDevice(token: string, platform: "apns" | "fcm", options?: CallOptions): Promise<void> {
    return this.http.call("PUT", path`/v1/me/devices/${token}`, { ...options, body: { platform } });
  }

  /** Call it before the user signs out. */
  removeDevice(token: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/me/devices/${token}`, options);
  }

  getPreferences(options?: CallOptions): Promise<Preferences> {
    return this.http.call("GET", "/v1/me/preferences", options);
  }

  updatePreferences(body: PreferencesUpdate, options?: CallOptions): Promise<Preferences> {
    return this.http.call("PUT", "/v1/me/preferences", { ...options, body });
  }
}
