import type { MemberState } from "../../contract/domain-events.ts";
import { authorOf, createdAtOf, type PostId, type UserKey } from "../../contract/ids.ts";
import { notificationLimits } from "../../contract/notifications.ts";
import { sortableTime, TIME_LENGTH, timeOf } from "../../contract/sortable-time.ts";
import type { Population } from "../../contract/tasks.ts";
import type { Member } from "./member-store.ts";
import { replyOfMember } from "./member-store.ts";
import { prefixesIn, prefixOf, sketchOf } from "./writers.ts";

type Choice = NonNullable<MemberState["choices"]>[number];

/** A list of pairs, since a choice may be any text, and not every text can be an object's key. */
type ChoiceCounts = readonly (readonly [choice: Choice, count: number])[];

/** A summary of a range's members. A split range's total can be computed from its children's totals alone. */
export interface Total {
  readonly count?: number;
  /** How many members have made each choice, the commonest first. */
  readonly countChoices?: ChoiceCounts;
  /** The latest members who notify a post's author, newest first, as `<time>#<user>`. */
  readonly countRecent?: readonly string[];
  /** The same for those who do not, as far as they are among the latest of both lists. */
  readonly countImported?: readonly string[];
  readonly countHasAuthor?: true;
  /** Only for replies, and without those of the post's author: a sketch of who wrote them, and the time of the latest. */
  readonly countWriters?: string;
  readonly countRepliedAt?: number;
}

/** Bounds a post's item, whatever kinds of like an import brings. */
const MAX_CHOICES = 32;

const unlessEmpty = <Each>(list: Each[]): Each[] | undefined => (list.length > 0 ? list : undefined);

function latestOf(entries: readonly string[]): string[] {
  return entries.toSorted().reverse().slice(0, notificationLimits.recentActors);
}

function sumByChoice(counts: ChoiceCounts): ChoiceCounts | undefined {
  const sums = new Map<Choice, number>();
  for (const [choice, count] of counts) sums.set(choice, (sums.get(choice) ?? 0) + count);
  return unlessEmpty([...sums].sort(([, one], [, other]) => other - one).slice(0, MAX_CHOICES));
}

export function totalOfRanges(ranges: readonly Total[]): Total {
  const recent = latestOf(ranges.flatMap(({ countRecent = [] }) => countRecent));
  const imported = ranges.flatMap(({ countImported = [] }) => countImported);
  return {
    count: ranges.reduce((sum, { count = 0 }) => sum + count, 0),
    countChoices: sumByChoice(ranges.flatMap(({ countChoices = [] }) => countChoices)),
    countRecent: unlessEmpty(recent),
    countImported: unlessEmpty(latestOf([...recent, ...imported]).filter((entry) => !recent.includes(entry))),
    countHasAuthor: ranges.some(({ countHasAuthor }) => countHasAuthor) || undefined,
    countWriters: sketchOf(ranges.flatMap(({ countWriters }) => prefixesIn(countWriters))),
    countRepliedAt: Math.max(0, ...ranges.map(({ countRepliedAt = 0 }) => countRepliedAt)) || undefined,
  };
}

function writerOfReply(reply: PostId, parent: PostId): Total {
  if (authorOf(reply) === authorOf(parent)) return {};
  return { countWriters: prefixOf(authorOf(reply)), countRepliedAt: createdAtOf(reply) };
}

export function totalOfMembers({ of, id }: Population, members: readonly Member[]): Total {
  return totalOfRanges(
    members.map(({ member, madeAt, importedAt, choices }): Total => {
      const isAuthor = (of === "likes" || of === "reposts") && member === authorOf(id);
      const entryAt = (time: number | undefined): string[] =>
        time === undefined || isAuthor ? [] : [`${sortableTime(time)}#${member}`];
      return {
        count: 1,
        countChoices: choices?.map((choice) => [choice, 1]),
        countRecent: entryAt(madeAt),
        countImported: entryAt(importedAt),
        countHasAuthor: isAuthor || undefined,
        ...(of === "replies" && writerOfReply(replyOfMember(member), id)),
      };
    }),
  );
}

function memberOfEntry(entry: string): { member: UserKey; madeAt: number } {
  return { member: entry.slice(TIME_LENGTH + 1) as UserKey, madeAt: timeOf(entry) };
}

/** The latest members who notify the post's author, newest first. */
export function recentMembersOf({ countRecent = [] }: Total): { member: UserKey; madeAt: number }[] {
  return countRecent.map(memberOfEntry);
}

/** The latest members other than the post's author, newest first, imported ones included. */
export function latestMembersOf({
  countRecent = [],
  countImported = [],
}: Total): { member: UserKey; madeAt: number }[] {
  return latestOf([...countRecent, ...countImported]).map(memberOfEntry);
}
