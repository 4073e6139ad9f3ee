import type { Writer } from "../accounts/profiles/user-rows.ts";
import { type GroupAccess, groupAccess } from "../contract/audiences.ts";
import { type GroupId, isGroupId, type UserKey } from "../contract/ids.ts";
import type { MediaPath } from "../media/storage/media-paths.ts";
import { Problem } from "../platform/errors.ts";

/** The fields that a group's admins can edit. */
export interface GroupProfile {
  readonly name: string;
  /** It can only be narrowed. */
  readonly access: GroupAccess;
  readonly description?: string;
  /** As JSON text. */
  readonly custom?: string;
  /** Its owner is the group, so no user's erasure removes it. */
  readonly avatar?: MediaPath;
}

interface GroupRecord {
  readonly id: GroupId;
  /** Rises with each edit, and with the deletion. */
  readonly revision: number;
  /** Who narrowed or deleted it, and pays for the walks. It is there only until the table's stream has reported it. */
  readonly changedBy?: UserKey;
}

export interface Group extends GroupRecord, GroupProfile {
  readonly deleted?: undefined;
  /** An imported group may have none. */
  readonly createdAt?: number;
  /** A hash of the request that made it, if that had an idempotency key. */
  readonly requestHash?: string;
  /** The number of members. */
  readonly count?: number;
  /** Its creator, until they have been made its owner. */
  readonly founder?: Writer;
  /** Set until an import has written its members. */
  readonly isBeingImported?: true;
}

/** What a deleted group leaves, so that no late write brings it back. */
interface DeletedGroup extends GroupRecord {
  readonly deleted: true;
}

export type StoredGroup = Group | DeletedGroup;

export function isLiveGroup(group: StoredGroup | undefined): group is Group {
  return group !== undefined && !group.deleted;
}

export function isOpenGroup(group: StoredGroup | undefined): boolean {
  return isLiveGroup(group) && group.access === "open";
}

export function isSecretGroup(group: StoredGroup | undefined): boolean {
  return isLiveGroup(group) && group.access === "secret";
}

export function isNarrower(access: GroupAccess, than: GroupAccess): boolean {
  return groupAccess.options.indexOf(access) > groupAccess.options.indexOf(than);
}

export function unknownGroup(): Problem {
  return new Problem("not_found", "group_id: there is no such group");
}

export function checkedGroupId(id: string): GroupId {
  if (!isGroupId(id)) throw unknownGroup();
  return id;
}
