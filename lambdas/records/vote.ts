import { z } from "zod";
import { userId } from "../contract/fields.ts";
import { userKeyOf } from "../contract/ids.ts";
import { choices } from "../contract/polls.ts";
import { countEventOf, voteCount } from "../engagement/counts/counted-rows.ts";
import { faultOfVote, type VoteRow, voteKeys } from "../engagement/reactions/vote-store.ts";
import type { Change } from "./record-type.ts";
import { isoIfKnown, originalReference, pastTime } from "./transfer/line-fields.ts";
import { userRow } from "./user-row.ts";

/** It is secret, so it notifies nobody and is not published. */
export const voteRecord = userRow({
  kind: "vote",
  key: voteKeys,
  counts: voteCount,

  /** A read takes a vote that is later than its poll's count as uncounted, so a new time always needs a new count. */
  changed: ({ before, after, row }: Change<VoteRow>) =>
    before && before.votedAt !== after?.votedAt ? [countEventOf(voteCount, row, after)] : [],

  file: {
    name: "votes",
    schema: z.strictObject({
      user_id: userId,
      post_id: originalReference,
      choices,
      created_at: pastTime.nullish(),
    }),
    toLine: (row) => ({
      post_id: voteKeys.parse(row).postId,
      choices: [...(row.choices ?? [])],
      created_at: isoIfKnown(row.votedAt ?? row.importedMadeAt),
    }),
    async check(line, check) {
      const twin = check.takesId(`${userKeyOf(line.user_id)} ${line.post_id}`);
      if (twin) check.refuse(`has the same user and post as line ${twin.line}`);
      const post = await check.findPost(line.post_id);
      if (!post || post.deleted) return;
      if (!post.poll) return check.refuse("post_id is a post with no poll");
      const fault = faultOfVote(post.poll, line.choices);
      if (fault) check.refuse(`choices ${fault}`);
    },
    toRow: (line, user, importer) => ({
      ...voteKeys.keyOf({ user, postId: importer.postIdOf(line.post_id) }),
      choices: line.choices.toSorted((one, other) => one - other),
      importedMadeAt: line.created_at ?? undefined,
    }),
  },
});
