import { z } from "zod";
import type { Account } from "../accounts/profiles/account.ts";
import { groupAccess, groupRole } from "../contract/audiences.ts";
import * as fields from "../contract/fields.ts";
import { userId } from "../contract/fields.ts";
import type { UserKey } from "../contract/ids.ts";
import { limits } from "../contract/limits.ts";
import { stringifyJson } from "../contract/raw-json.ts";
import { withheldTag } from "../contract/storage.ts";
import type { StoredGroup } from "../groups/group.ts";
import { isLiveGroup } from "../groups/group.ts";
import { getGroup, getGroups, insertGroup, markImported, reviseGroup } from "../groups/group-store.ts";
import type { Membership } from "../groups/membership.ts";
import { isVoidIn, withRole } from "../groups/membership.ts";
import {
  blockedInvitations,
  listMemberships,
  membershipKeys,
  membershipOf,
} from "../groups/membership-store.ts";
import { ensureOwner } from "../groups/ownership.ts";
import { changeMembership } from "../groups/reconcile-membership.ts";
import { isMember } from "../groups/roles.ts";
import { holderOf, type MediaPath, mediaIdOf } from "../media/storage/media-paths.ts";
import { publishedKey } from "../media/storage/media-store.ts";
import { inParallel } from "../platform/batching.ts";
import type { Context } from "../platform/context.ts";
import type { Key } from "../platform/dynamodb/expressions.ts";
import { pagesFrom } from "../platform/paging/pages.ts";
import { filterGroups } from "../reading/filter.ts";
import { avatarLine, pathOfAvatar } from "./transfer/avatar-line.ts";
import {
  customOf,
  exportedUserKey,
  flag,
  groupIdOf,
  groupReference,
  isoIfKnown,
  keyOfUser,
  type MediaLine,
  type Only,
  oneOf,
  pastTime,
  rule,
} from "./transfer/line-fields.ts";
import { type Importer, type Outcome, transferFile } from "./transfer/transfer.ts";

const groupLine = z
  .strictObject({
    group_id: groupReference,
    name: fields.label.nullish(),
    access: groupAccess.nullish(),
    description: fields.bio.nullish(),
    custom: fields.customData.nullish(),
    avatar: avatarLine.nullish(),
    created_at: pastTime.nullish(),
    deleted: flag,
  })
  .check(
    rule("name", "is required", (line) => line.name || line.deleted),
    rule("access", "is required", (line) => line.access || line.deleted),
  );

type GroupLine = z.output<typeof groupLine>;

function avatarOf({
  group_id,
  avatar,
  deleted,
}: GroupLine): { path: MediaPath; image: MediaLine } | undefined {
  return avatar && !deleted ? { path: pathOfAvatar(groupIdOf(group_id), avatar), image: avatar } : undefined;
}

async function addGroup(line: GroupLine, importer: Importer): Promise<boolean> {
  const { name, access, description, custom, created_at, deleted } = line;
  const id = groupIdOf(line.group_id);
  if (deleted || !name || !access) return insertGroup(importer.ctx, { id, revision: 1, deleted: true });
  const avatar = avatarOf(line);
  const tag = access === "secret" ? withheldTag : undefined;
  const isPlaced =
    avatar && (await importer.placeMedia(avatar.path, avatar.image, { to: publishedKey(avatar.path), tag }));
  return insertGroup(importer.ctx, {
    id,
    revision: 1,
    name,
    access,
    description: description || undefined,
    custom: custom ? stringifyJson(custom) : undefined,
    avatar: isPlaced ? avatar.path : undefined,
    createdAt: created_at ?? undefined,
    isBeingImported: true,
  });
}

export const groupFile = transferFile({
  name: "groups",
  stage: "before posts",
  schema: groupLine,

  async lineOf(group: Key & StoredGroup, exporter) {
    if (group.deleted) return { group_id: group.id, deleted: true };
    const { id, name, access, description, custom, avatar, createdAt, ...rest } = group;
    rest satisfies Only<
      "deleted" | "revision" | "changedBy" | "count" | "requestHash" | "founder" | "isBeingImported",
      typeof rest
    >;
    const file = avatar && (await exporter.saveObject(publishedKey(avatar)));
    return {
      group_id: id,
      name,
      access,
      description,
      custom: customOf(custom),
      avatar: avatar && file ? { file, media_id: mediaIdOf(avatar), slot: holderOf(avatar) } : undefined,
      created_at: isoIfKnown(createdAt),
    };
  },

  async check(line, check) {
    const id = groupIdOf(line.group_id);
    // An export may have caught a group between two owners, so only another system's files must name one.
    if (id !== line.group_id && !line.deleted && !(await getGroup(check.ctx, id)))
      check.needs(`owner of ${id}`, "has no owner in members.jsonl");
    const twin = check.takesId(id);
    if (twin) check.refuse(`is the same group as line ${twin.line}`);
    const avatar = avatarOf(line);
    if (avatar) check.namesMedia(avatar.path, "avatar.file", { file: avatar.image.file });
  },

  async write(lines, importer) {
    const stored = await getGroups(
      importer.ctx,
      lines.map(({ group_id }) => groupIdOf(group_id)),
      "strong",
    );
    return inParallel(lines, async (line) => {
      const group = stored.get(groupIdOf(line.group_id));
      if (!group) return (await addGroup(line, importer)) ? "added" : "present";
      // The files' posts were written for this audience, which may be narrower than the stack's.
      if (!group.deleted && line.access) await reviseGroup(importer.ctx, group, { access: line.access });
      return "present";
    });
  },
});

const memberLine = z
  .strictObject({
    group_id: groupReference,
    user_id: userId.nullish(),
    user_key: exportedUserKey.nullish(),
    role: groupRole,
    created_at: pastTime.nullish(),
  })
  .check(
    oneOf("user_id", "user_key"),
    rule("user_key", "can stand only for a banned user", (line) => !line.user_key || line.role === "banned"),
  );

type MemberLine = z.output<typeof memberLine>;

/** A user's own memberships. They may not learn of a secret group from these, unless they are in it or invited. */
export async function* membershipsToExport(
  ctx: Context,
  user: UserKey,
  limit: number,
): AsyncGenerator<Key[]> {
  for await (const memberships of pagesFrom((after) => listMemberships(ctx, user, { after, limit }))) {
    const groups = await getGroups(
      ctx,
      memberships.map(({ group }) => group),
      "strong",
    );
    const blocked = await blockedInvitations(ctx, memberships);
    const isKnown = ({ group, role }: Membership): boolean =>
      filterGroups([{ group: groups.get(group), role }], new Set()).length > 0;
    yield memberships
      .filter((each) => isKnown(each) && !blocked.includes(each))
      .map((each) => ({ ...membershipKeys.keyOf(each), ...each }));
  }
}

/** It has no sponsor and names no admins, so it notifies nobody. */
async function addMembership(ctx: Context, line: MemberLine, account: Account | undefined): Promise<Outcome> {
  const { role, created_at } = line;
  let isAdded = false;
  const { undoneFor } = await changeMembership(
    ctx,
    { user: keyOfUser(line), group: groupIdOf(line.group_id) },
    async (seen) => {
      if (seen.role || seen.leftAt || seen.notices) return undefined;
      isAdded = true;
      return {
        ...withRole(seen, role, { account }),
        importedJoinedAt: created_at ?? undefined,
        notices: undefined,
      };
    },
  );
  if (!isAdded) return "present";
  return undoneFor ? "skipped" : "added";
}

export const memberFile = transferFile({
  name: "members",
  schema: memberLine,

  async lineOf(row: Key, exporter) {
    const { user, group: group_id, role, userErasedAt = 0, importedJoinedAt, joinedAt } = membershipOf(row);
    if (!role) return undefined;
    const { id, erasedAt } = await exporter.personOf(user);
    if (role === "banned") return { group_id, role, ...(id ? { user_id: id } : { user_key: user }) };
    if (!id || userErasedAt < erasedAt) return undefined;
    return { group_id, user_id: id, role, created_at: isoIfKnown(importedJoinedAt ?? joinedAt) };
  },

  check(line, check) {
    const [user, group] = [keyOfUser(line), groupIdOf(line.group_id)];
    check.namesUser(line.user_id);
    check.namesGroup(line.group_id);
    if (line.role === "owner") check.provides(`owner of ${group}`);
    const twin = check.takesId(`${group} ${user}`);
    if (twin) check.refuse(`has the same group and user as line ${twin.line}`);
    if (isMember(line.role) || line.role === "requested")
      check.addsRelation("membership", user, group, limits.groups);
  },

  async write(lines, { ctx, readAccounts }) {
    const [accountOf, groups] = await Promise.all([
      readAccounts(lines.flatMap(({ user_id }) => user_id ?? [])),
      getGroups(
        ctx,
        lines.map(({ group_id }) => groupIdOf(group_id)),
        "strong",
      ),
    ]);
    return inParallel(lines, async (line) => {
      const account = line.user_id ? accountOf(line.user_id) : undefined;
      const isVoid =
        isVoidIn(groups.get(groupIdOf(line.group_id)), line.role) || (!account && line.role !== "banned");
      return isVoid ? "skipped" : addMembership(ctx, line, account);
    });
  },

  /** A group that has no lines here waits for a later import. One whose owner the stack has erased gets another. */
  async finish(lines, { ctx }) {
    const groups = await getGroups(
      ctx,
      lines.map(({ group_id }) => groupIdOf(group_id)),
      "strong",
    );
    await inParallel([...groups.values()].filter(isLiveGroup), async ({ id, isBeingImported }) => {
      if (isBeingImported) await markImported(ctx, id);
      await ensureOwner(ctx, id);
    });
  },
});
