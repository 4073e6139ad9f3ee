import type { Key } from "../platform/dynamodb/expressions.ts";
import { accountRecord, imageRecord, searchTermRecord, suspensionRecord } from "./account.ts";
import { affinityRecord } from "./affinity.ts";
import { blockerRecord, blockRecord, muteRecord } from "./blocks-and-mutes.ts";
import { bookmarkRecord } from "./bookmark.ts";
import { memberRecord, rangeCountRecord } from "./counts.ts";
import { deviceRecord } from "./devices.ts";
import { dismissalRecord, forYouHistoryRecord } from "./discovery.ts";
import { followerRecord, followRecord, requestRecord } from "./follow.ts";
import { groupRecord } from "./group.ts";
import { handleRecord } from "./handle.ts";
import { likeRecord } from "./like.ts";
import { markerRecord } from "./marker.ts";
import { groupMemberRecord, membershipRecord, ownGroupsRecord } from "./membership.ts";
import {
  lateArrivalsRecord,
  notificationRecord,
  parkedNotificationRecord,
  readMarkRecord,
} from "./notifications.ts";
import { groupPinsRecord, userPinsRecord } from "./pins.ts";
import { popularAuthorRecord } from "./popular-author.ts";
import { externalIdRecord, idempotencyKeyRecord, postRecord, tagRecord, threadRecord } from "./post.ts";
import { preferencesRecord, threadMuteRecord } from "./preferences.ts";
import type { RecordType } from "./record-type.ts";
import { reportClaimRecord, reportRecord } from "./report.ts";
import { repostRecord } from "./repost.ts";
import { blocklistRecord, hiddenTagRecord, thresholdRecord } from "./settings.ts";
import { voteRecord } from "./vote.ts";
import { workingData } from "./working-data.ts";

/** An erasure goes through them in this order. Posts come first, so that they are gone before the blocks that hid them. */
const listed: readonly RecordType[] = [
  postRecord,
  likeRecord,
  repostRecord,
  bookmarkRecord,
  voteRecord,
  userPinsRecord,
  groupPinsRecord,
  followRecord,
  followerRecord,
  requestRecord,
  groupRecord,
  membershipRecord,
  groupMemberRecord,
  ownGroupsRecord,
  blockRecord,
  muteRecord,
  blockerRecord,
  imageRecord,
  dismissalRecord,
  forYouHistoryRecord,
  markerRecord,
  preferencesRecord,
  threadMuteRecord,
  deviceRecord,
  readMarkRecord,
  notificationRecord,
  parkedNotificationRecord,
  lateArrivalsRecord,
  reportRecord,
  reportClaimRecord,
  tagRecord,
  threadRecord,
  memberRecord,
  rangeCountRecord,
  externalIdRecord,
  idempotencyKeyRecord,
  handleRecord,
  searchTermRecord,
  suspensionRecord,
  popularAuthorRecord,
  affinityRecord,
  hiddenTagRecord,
  thresholdRecord,
  blocklistRecord,
  ...workingData,
];

const ofIndexes = listed.flatMap(({ indexes = [] }) => indexes.map(({ record }) => record));

/** Every kind of stored record. The account comes last, because its step ends an erasure. */
export const records: readonly RecordType[] = [...listed, ...ofIndexes, accountRecord];

const coreRecords = records.filter(({ table }) => table === undefined);

/** The declaration of an item of the core table. It goes by the key, since not every item has a `kind`. */
export function recordOf(item: Key): RecordType | undefined {
  return coreRecords.find(({ keys }) => keys.some((format) => format.matches(item)));
}
