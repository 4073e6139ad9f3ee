import { path } from "../address.ts";
import type { Pager } from "../pager.ts";
import type { CallOptions, ListOptions, UserList } from "../types.ts";
import { Methods } from "./methods.ts";

export class RelationMethods extends Methods {
  /** Of a private account, it asks to follow. */
  followUser(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/users/${userId}/follow`, options);
  }

  unfollowUser(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/users/${userId}/follow`, options);
  }

  blockUser(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/users/${userId}/block`, options);
  }

  unblockUser(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/users/${userId}/block`, options);
  }

  muteUser(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/users/${userId}/mute`, options);
  }

  unmuteUser(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/users/${userId}/mute`, options);
  }

  listFollowers(userId: string, options?: ListOptions): Pager<UserList> {
    return this.list(path`/v1/users/${userId}/followers`, options);
  }

  listFollowing(userId: string, options?: ListOptions): Pager<UserList> {
    return this.list(path`/v1/users/${userId}/following`, options);
  }

  listFollowRequests(options?: ListOptions): Pager<UserList> {
    return this.list("/v1/me/follow-requests", options);
  }

  acceptFollowRequest(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/me/follow-requests/${userId}`, options);
  }

  declineFollowRequest(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/me/follow-requests/${userId}`, options);
  }

  removeFollower(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/me/followers/${userId}`, options);
  }

  listBlocks(options?: ListOptions): Pager<UserList> {
    return this.list("/v1/me/blocks", options);
  }

  listMutes(options?: ListOptions): Pager<UserList> {
    return this.list("/v1/me/mutes", options);
  }
}
