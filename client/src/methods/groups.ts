import { path } from "../address.ts";
import { newIdempotencyKey } from "../idempotency.ts";
import type { Pager } from "../pager.ts";
import type {
  CallOptions,
  CreateOptions,
  Group,
  GroupList,
  GroupUpdate,
  ListOptions,
  MemberList,
  MemberOptions,
  NewGroup,
  PostList,
  RoleUpdate,
} from "../types.ts";
import { Methods } from "./methods.ts";

export class GroupMethods extends Methods {
  /** With the same `idempotencyKey`, a repeat returns the group that the first call made. */
  createGroup(body: NewGroup, { idempotencyKey, ...options }: CreateOptions = {}): Promise<Group> {
    const headers = { "idempotency-key": idempotencyKey ?? newIdempotencyKey() };
    return this.http.call("POST", "/v1/groups", { ...options, body, headers });
  }

  getGroup(groupId: string, options?: CallOptions): Promise<Group> {
    return this.http.call("GET", path`/v1/groups/${groupId}`, options);
  }

  updateGroup(groupId: string, body: GroupUpdate, options?: CallOptions): Promise<Group> {
    return this.http.call("PATCH", path`/v1/groups/${groupId}`, { ...options, body });
  }

  deleteGroup(groupId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/groups/${groupId}`, { ...options, doneIf: ["not_found"] });
  }

  searchGroups(q: string, options?: ListOptions): Pager<GroupList> {
    return this.list("/v1/groups", options, { query: { q } });
  }

  listMyGroups(options?: ListOptions): Pager<GroupList> {
    return this.list("/v1/me/groups", options);
  }

  listGroupPosts(groupId: string, options?: ListOptions): Pager<PostList> {
    return this.list(path`/v1/groups/${groupId}/posts`, options);
  }

  /** Of a closed group, it asks to join. */
  joinGroup(groupId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/groups/${groupId}/join`, options);
  }

  /** It also withdraws a request, and declines an invitation. */
  leaveGroup(groupId: string, options?: CallOptions): Promise<void> {
    // A secret group is a 404 to someone who has just left it.
    return this.http.call("DELETE", path`/v1/groups/${groupId}/join`, { ...options, doneIf: ["not_found"] });
  }

  listGroupMembers(groupId: string, options?: MemberOptions): Pager<MemberList> {
    return this.list(path`/v1/groups/${groupId}/members`, options);
  }

  setGroupMember(
    groupId: string,
    userId: string,
    role: RoleUpdate["role"],
    options?: CallOptions,
  ): Promise<void> {
    return this.http.call("PUT", path`/v1/groups/${groupId}/members/${userId}`, {
      ...options,
      body: { role },
    });
  }

  removeGroupMember(groupId: string, userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/groups/${groupId}/members/${userId}`, options);
  }
}
