import { rangeCountKeys } from "../engagement/counts/count-store.ts";
import { checkMembers, wrongMembers } from "../engagement/counts/member-checks.ts";
import { memberKeys } from "../engagement/counts/member-store.ts";
import { checkOfWrite } from "./derived-row.ts";
import type { RecordType } from "./record-type.ts";

/** One like, repost, vote or reply, filed under its post to be counted. */
export const memberRecord: RecordType = {
  kind: "member",
  keys: Object.values(memberKeys),
  erasure: "goes with another record",
  transfer: "derived",
  changed: (change) => checkOfWrite("member", change),
  reconciler: { correct: checkMembers, findWrong: wrongMembers },
};

/** The count of a part of a large population. The count of the whole is on its post, its account or its group. */
export const rangeCountRecord: RecordType = {
  kind: "range-count",
  keys: [rangeCountKeys],
  erasure: "goes with another record",
  transfer: "derived",
  reconciler: "its source's",
};
