import type { FanfareClient } from "../client.ts";
import type {
  CreateOptions,
  Group,
  GroupUpdate,
  ListOptions,
  Member,
  MemberOptions,
  NewGroup,
  Post,
  RoleUpdate,
} from "../types.ts";
import type { StoreEvent } from "./freshness.ts";
import { PagedList } from "./paged-list.ts";
import type { Shared } from "./post-list.ts";
import { Resource } from "./resource.ts";
import { pinsList, type Restorable, Timeline } from "./timeline.ts";

/** The store's groups. Each change shows once the server has taken it. */
export class Groups {
  private readonly known = new Map<string, Resource<Group>>();

  constructor(
    private readonly shared: Shared,
    private readonly client: FanfareClient,
    private readonly userId: string,
  ) {}

  /** A group, with the user's role in it. It is the same object for the same id. */
  get(groupId: string): Resource<Group> {
    const read = () => this.client.getGroup(groupId);
    const group = this.known.get(groupId) ?? new Resource(this.shared.freshness, "groups", read);
    this.known.set(groupId, group);
    return group;
  }

  /** The user's groups, with their requests and invitations. */
  mine(): PagedList<Group> {
    return new PagedList<Group>(
      (cursor, signal, limit) => this.client.listMyGroups({ signal, limit }).page(cursor),
      (group) => group.group_id,
      { freshness: this.shared.freshness, topic: "groups" },
    );
  }

  members(groupId: string, { role }: Pick<MemberOptions, "role"> = {}): PagedList<Member> {
    return new PagedList<Member>(
      (cursor, signal, limit) => this.client.listGroupMembers(groupId, { role, signal, limit }).page(cursor),
      (member) => member.user_id,
      { freshness: this.shared.freshness, topic: "groups" },
    );
  }

  posts(groupId: string, { saved }: Restorable = {}): Timeline {
    const open = (options: ListOptions) => this.client.listGroupPosts(groupId, options);
    const belongs = (post: Post) => post.kind === "post" && post.group_id === groupId && post.can_reply;
    return new Timeline(this.shared, { topic: "timelines", open, belongs }, saved);
  }

  pins(groupId: string): Timeline {
    return pinsList(this.shared, (options) => this.client.listGroupPins(groupId, options));
  }

  create(group: NewGroup, options?: CreateOptions): Promise<Group> {
    return this.shared.freshness.write("createGroup", () => this.client.createGroup(group, options));
  }

  /** Like `join` and `leave`, it gives the group as it then is, or null if that is hidden. */
  update(groupId: string, update: GroupUpdate): Promise<Group | null> {
    return this.writeAndRead("editGroup", groupId, async () => {
      const { group_id, name, avatar_url } = await this.client.updateGroup(groupId, update);
      this.shared.cache.changeAll(this.postIdsIn(groupId), () => ({ group: { group_id, name, avatar_url } }));
    });
  }

  /** Joins, asks to join, or takes up an invitation. Take the outcome from `role`. */
  join(groupId: string): Promise<Group | null> {
    return this.writeAndRead("membership", groupId, () => this.client.joinGroup(groupId));
  }

  /** Leaves, withdraws a request, or declines an invitation. */
  leave(groupId: string): Promise<Group | null> {
    return this.writeAndRead("membership", groupId, async () => {
      await this.client.leaveGroup(groupId);
      this.closeThreads(groupId);
    });
  }

  /** Accepts a request, invites, bans, or changes a rank. */
  setRole(groupId: string, userId: string, role: RoleUpdate["role"]): Promise<void> {
    const event = userId === this.userId ? "membership" : "member";
    return this.shared.freshness.write(event, () => this.client.setGroupMember(groupId, userId, role));
  }

  /** Removes a member, declines a request, or takes back an invitation or a ban. */
  async removeMember(groupId: string, userId: string): Promise<void> {
    if (userId === this.userId) await this.leave(groupId);
    else await this.shared.freshness.write("member", () => this.client.removeGroupMember(groupId, userId));
  }

  delete(groupId: string): Promise<void> {
    return this.shared.freshness.write("deleteGroup", async () => {
      await this.client.deleteGroup(groupId);
      this.shared.cache.setHidden(this.postIdsIn(groupId), true);
    });
  }

  private async writeAndRead(
    event: StoreEvent,
    groupId: string,
    send: () => Promise<void>,
  ): Promise<Group | null> {
    await this.shared.freshness.write(event, send);
    const group = this.get(groupId);
    await group.ensureFresh();
    return group.getState().value ?? null;
  }

  /** A former member cannot reply, and sees only what is public or their own. */
  private closeThreads(groupId: string): void {
    const { cache } = this.shared;
    const isForMembers = (post: Post) => post.restricted && post.author.user_id !== this.userId;
    cache.changeAll(this.postIdsIn(groupId), () => ({ can_reply: false }));
    cache.setHidden(this.postIdsIn(groupId, isForMembers), true);
  }

  private postIdsIn(groupId: string, matches = (_post: Post) => true): string[] {
    return this.shared.cache.idsWhere((post) => post.group_id === groupId && matches(post));
  }
}
