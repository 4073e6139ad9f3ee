import { path } from "../address.ts";
import type { Pager } from "../pager.ts";
import type { CallOptions, ListOptions, ProfileUpdate, User, UserList } from "../types.ts";
import { Methods } from "./methods.ts";

export class PeopleMethods extends Methods {
  getMe(options?: CallOptions): Promise<User> {
    return this.http.call("GET", "/v1/me", options);
  }

  updateMe(body: ProfileUpdate, options?: CallOptions): Promise<User> {
    return this.http.call("PUT", "/v1/me", { ...options, body });
  }

  eraseMe(options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", "/v1/me", {
      ...options,
      doneIf: ["account_erased", "erasure_in_progress"],
    });
  }

  getUser(userId: string, options?: CallOptions): Promise<User> {
    return this.http.call("GET", path`/v1/users/${userId}`, options);
  }

  getUserByHandle(handle: string, options?: CallOptions): Promise<User> {
    return this.http.call("GET", path`/v1/handles/${handle}`, options);
  }

  searchUsers(q: string, options?: ListOptions): Pager<UserList> {
    return this.list("/v1/users", options, { query: { q } });
  }

  listSuggestions(options?: ListOptions): Pager<UserList> {
    return this.list("/v1/me/suggestions", options);
  }
}
