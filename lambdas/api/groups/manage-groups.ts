import { admitWriter } from "../../accounts/auth/sign-in.ts";
import type { Account } from "../../accounts/profiles/account.ts";
import type { GroupUpdate } from "../../contract/groups.ts";
import { digest, type GroupId, newGroupId } from "../../contract/ids.ts";
import { quotas } from "../../contract/quotas.ts";
import { stringifyJson } from "../../contract/raw-json.ts";
import { routes } from "../../contract/routes.ts";
import { isBlank } from "../../contract/visible-text.ts";
import { relationsChanged } from "../../feed/home/refresh-task.ts";
import { detachIfUnused, publishGroupAvatar } from "../../groups/avatars.ts";
import { refuseIfUndone, requireRoom } from "../../groups/change-roles.ts";
import type { Group } from "../../groups/group.ts";
import { type GroupProfile, isLiveGroup, isNarrower, type StoredGroup } from "../../groups/group.ts";
import { getGroup, insertGroup, markDeleted, reviseGroup } from "../../groups/group-store.ts";
import { termRowsOf } from "../../groups/group-terms.ts";
import { getRoles } from "../../groups/membership-store.ts";
import { finishFounding } from "../../groups/ownership.ts";
import { requireRank } from "../../groups/roles.ts";
import type { CleanCopy } from "../../media/storage/clean-copies.ts";
import type { CleaningContext } from "../../media/storage/cleaner.ts";
import { newAvatarOf } from "../../media/storage/media-paths.ts";
import { type ScreeningContext, screenGroup } from "../../moderation/screening.ts";
import { Problem } from "../../platform/errors.ts";
import type { Request } from "../../platform/http/endpoint.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import { chargeUnits } from "../../platform/quotas/meter.ts";
import { outdateCachedGroupNow } from "../../posts/cache/memory/outdate-posts.ts";
import type { VisibleGroup } from "../../reading/filter.ts";
import { findGroupToChange, requireGroup } from "../../reading/find-group.ts";
import { presentGroup } from "../../reading/present-group.ts";

type WritingContext = CleaningContext & ScreeningContext;

/** Adding a search term, checking it, and one day removing it. */
const UNITS_PER_TERM = 2 * quotas.unitsPerWrite + 2;

/** The fields that an update gives, except the avatar. A field to remove is present as undefined. */
function fieldsOf({ name, access, description, custom }: GroupUpdate): Partial<GroupProfile> {
  return {
    ...(name && { name }),
    ...(access && { access }),
    ...(description !== undefined && {
      description: description === null || isBlank(description) ? undefined : description,
    }),
    ...(custom !== undefined && { custom: custom === null ? undefined : stringifyJson(custom) }),
  };
}

/** The table's stream writes a name's search terms, which may be many, so the request pays for them. */
function chargeForName(group: Group): void {
  chargeUnits(termRowsOf(group).length * UNITS_PER_TERM);
}

type GroupRequest = Request<typeof routes.createGroup>;

async function screenAndInsert(
  ctx: WritingContext,
  account: Account,
  { body, now }: GroupRequest,
  id: GroupId,
  requestHash?: string,
): Promise<StoredGroup | undefined> {
  await requireRoom(ctx, account.key);
  const profile = { ...fieldsOf(body), name: body.name, access: body.access };
  const change = { ...profile, avatarMediaId: body.avatar_media_id ?? undefined };
  const publish = async (copy?: CleanCopy) => copy && publishGroupAvatar(ctx, { id, ...profile }, copy);
  const avatar = await screenGroup(ctx, account, profile, change, publish);
  const founder = { key: account.key, erasedAt: account.erasedAt };
  const group: Group = { id, revision: 1, createdAt: now, ...profile, avatar, founder, requestHash };
  chargeForName(group);
  // The id is taken if the SDK has repeated this very call, or if a retry with the same key came first.
  const stored = (await insertGroup(ctx, group)) ? group : await getGroup(ctx, id);
  await detachIfUnused(ctx, avatar, stored);
  return stored;
}

export const createGroup = endpoint(routes.createGroup, async (ctx: WritingContext, request) => {
  const account = await admitWriter(ctx, request.caller, request.now);
  // With a key, the id follows from it, so a retry finds the group however late it comes.
  const key = request.headers["idempotency-key"];
  const id = newGroupId(key && digest(`group ${account.key} ${account.erasedAt ?? 0} ${key}`, 16));
  const requestHash = key && digest(stringifyJson(request.body), 22);
  const group =
    (key ? await getGroup(ctx, id) : undefined) ??
    (await screenAndInsert(ctx, account, request, id, requestHash));
  if (key && !(isLiveGroup(group) && group.requestHash === requestHash))
    throw new Problem(
      "idempotency_conflict",
      "Idempotency-Key: was used for another group, or for one that is deleted",
    );

  const owner = isLiveGroup(group) ? await finishFounding(ctx, group) : undefined;
  refuseIfUndone(owner);
  await relationsChanged(ctx, account.key);
  const role = owner ? owner.role : (await getRoles(ctx, account.key, [id])).get(id);
  return { status: 201, body: presentGroup(requireGroup({ group, role })) };
});

/** Apps often save a group that has not changed, and only what changes is screened. */
function changeOf(group: Group, update: GroupUpdate): Partial<GroupProfile> {
  if (update.access && isNarrower(group.access, update.access))
    throw new Problem(
      "access_cannot_widen",
      `access: a ${group.access} group cannot become ${update.access}`,
    );
  const wanted = { ...fieldsOf(update), ...(update.avatar_media_id === null && { avatar: undefined }) };
  return Object.fromEntries(
    Object.entries(wanted).filter(([field, value]) => value !== group[field as keyof GroupProfile]),
  );
}

export const updateGroup = endpoint(
  routes.updateGroup,
  async (ctx: WritingContext, { caller, params, body, now }) => {
    const account = await admitWriter(ctx, caller, now);
    async function findAsAdmin(): Promise<VisibleGroup["item"]> {
      const { item } = await findGroupToChange(ctx, account.key, params.group_id);
      requireRank(item.role, "admin");
      return item;
    }
    const { group, role } = await findAsAdmin();
    const fields = changeOf(group, body);
    const wanted = { ...group, ...fields };
    const avatarMediaId = newAvatarOf(group, body.avatar_media_id);
    const avatar = await screenGroup(ctx, account, wanted, { ...fields, avatarMediaId }, async (copy) => {
      // Screening can take many seconds, in which the caller may have lost their rank.
      await findAsAdmin();
      return copy && publishGroupAvatar(ctx, wanted, copy);
    });

    const revised = await reviseGroup(ctx, group, { ...fields, ...(avatar && { avatar }) }, account.key);
    await outdateCachedGroupNow(ctx, revised);
    await detachIfUnused(ctx, avatar, revised);
    if (fields.name) chargeForName(wanted);
    return { status: 200, body: presentGroup(requireGroup({ group: revised, role })) };
  },
);

export const deleteGroup = endpoint(routes.deleteGroup, async (ctx, { caller, params, now }) => {
  const { key } = await admitWriter(ctx, caller, now);
  const { group, role } = (await findGroupToChange(ctx, key, params.group_id)).item;
  requireRank(role, "owner");
  await outdateCachedGroupNow(ctx, await markDeleted(ctx, group.id, key));
  return { status: 202 };
});
