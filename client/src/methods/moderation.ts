import { path } from "../address.ts";
import type { Pager } from "../pager.ts";
import type {
  Blocklist,
  CallOptions,
  Group,
  HashtagList,
  ListOptions,
  NewReport,
  Post,
  PostList,
  ReportList,
  ReportOptions,
  ReportReceipt,
  ThresholdOverride,
  TimelineOptions,
  User,
  UserList,
} from "../types.ts";
import { Methods } from "./methods.ts";

export class ModerationMethods extends Methods {
  /** Reporting the same post, user or group again gives the same report, until that is resolved. */
  createReport(body: NewReport, options?: CallOptions): Promise<ReportReceipt> {
    return this.http.call("POST", "/v1/reports", { ...options, body });
  }

  listReports(options?: ReportOptions): Pager<ReportList> {
    return this.list("/v1/admin/reports", options);
  }

  resolveReport(reportId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/admin/reports/${reportId}/resolve`, options);
  }

  getBlocklist(options?: CallOptions): Promise<Blocklist> {
    return this.http.call("GET", "/v1/admin/blocklist", options);
  }

  setBlocklist(words: readonly string[], options?: CallOptions): Promise<void> {
    return this.http.call("PUT", "/v1/admin/blocklist", { ...options, body: { words } });
  }

  inspectPost(postId: string, options?: CallOptions): Promise<Post> {
    return this.http.call("GET", path`/v1/admin/posts/${postId}`, options);
  }

  inspectGroup(groupId: string, options?: CallOptions): Promise<Group> {
    return this.http.call("GET", path`/v1/admin/groups/${groupId}`, options);
  }

  inspectGroupPosts(groupId: string, options?: ListOptions): Pager<PostList> {
    return this.list(path`/v1/admin/groups/${groupId}/posts`, options);
  }

  removeGroup(groupId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/admin/groups/${groupId}`, { ...options, doneIf: ["not_found"] });
  }

  inspectUser(userId: string, options?: CallOptions): Promise<User> {
    return this.http.call("GET", path`/v1/admin/users/${userId}`, options);
  }

  inspectUserPosts(userId: string, options?: Omit<TimelineOptions, "replies">): Pager<PostList> {
    return this.list(path`/v1/admin/users/${userId}/posts`, options);
  }

  listSuspensions(options?: ListOptions): Pager<UserList> {
    return this.list("/v1/admin/suspensions", options);
  }

  listHiddenHashtags(options?: ListOptions): Pager<HashtagList> {
    return this.list("/v1/admin/hidden-hashtags", options);
  }

  eraseUser(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/admin/users/${userId}`, options);
  }

  suspendUser(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/admin/users/${userId}/suspend`, options);
  }

  restoreUser(userId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/admin/users/${userId}/suspend`, options);
  }

  hideHashtag(tag: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/admin/hashtags/${tag}/hide`, options);
  }

  unhideHashtag(tag: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/admin/hashtags/${tag}/hide`, options);
  }

  removePost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/admin/posts/${postId}`, { ...options, doneIf: ["not_found"] });
  }

  overrideThreshold(body: ThresholdOverride, options?: CallOptions): Promise<void> {
    return this.http.call("PUT", "/v1/admin/celebrity-threshold", { ...options, body });
  }

  resetThreshold(options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", "/v1/admin/celebrity-threshold", options);
  }
}
