import { z } from "zod";
import { postId, userKey } from "../../contract/fields.ts";
import { relationsChanged } from "../../feed/home/refresh-task.ts";
import { affinityKeys } from "../../records/affinity.ts";
import { dispatch, type UpkeepContext } from "../tasks/subscribers.ts";
import { importRepair, runImportRepair } from "./overwritten-follows.ts";

/** What only earlier releases put on the upkeep queue. Some may still be there, or among its dead letters. */
export const earlierMessage = z.discriminatedUnion("type", [
  // The first release sent these in place of domain events.
  z.object({ type: z.literal("follow.settle"), follower: userKey, followee: userKey }),
  z.object({ type: z.literal("block.settle"), blocker: userKey, blocked: userKey }),
  z.object({ type: z.literal("mute.settle"), muter: userKey }),
  z.object({ type: z.literal("like.settle"), liker: userKey, postId }),
  z.object({ type: z.literal("images.remove"), paths: z.array(z.string()) }),
  z.object({ type: z.literal("affinity.found"), reader: userKey }),
  z.object({ type: z.literal("like.changed"), liker: userKey, postId }),
  ...importRepair.options,
]);

type EarlierMessage = z.output<typeof earlierMessage>;

export function isEarlierMessage(message: { readonly type: string }): message is EarlierMessage {
  return earlierMessage.options.some(({ shape }) => shape.type.value === message.type);
}

export function runEarlierMessage(ctx: UpkeepContext, message: EarlierMessage): Promise<void> {
  switch (message.type) {
    case "follow.settle":
      return dispatch(ctx, { ...message, type: "follow.changed", version: 0 });
    case "block.settle":
      return dispatch(ctx, { ...message, type: "block.changed" });
    case "mute.settle":
      return relationsChanged(ctx, message.muter);
    case "like.settle":
    case "like.changed":
      return dispatch(ctx, {
        type: "counted-row.changed",
        of: "likes",
        user: message.liker,
        postId: message.postId,
      });
    case "images.remove":
      return dispatch(ctx, { ...message, type: "images.detached" });
    case "affinity.found":
      return ctx.core.deleteAll([affinityKeys.keyOf({ user: message.reader })]);
    default:
      return runImportRepair(ctx, message);
  }
}
