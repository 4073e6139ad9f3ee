import { react } from "../../scripts/model/actions.ts";
import { boardOf } from "../../scripts/model/pins.ts";
import * as effect from "../../scripts/model/post-marks.ts";
import { kindNamed, reactionOf } from "../../scripts/model/reactions.ts";
import * as refusals from "../../scripts/model/refusals.ts";
import { maySee, rootOf } from "../../scripts/model/visibility.ts";
import { attempting, write } from "./attempts.ts";
import { latest, onPosts, paramsOf } from "./post-actions.ts";

// Bookmarks, pins, votes, kinds of like, dismissals and muted threads.

const { targetOf } = refusals;

/** A request with no body at a post, as a function of `(world, user, post)`. */
const marking = (operation, apply, refuse) => async (world, user, post) => {
  if (await write(world, user, operation, paramsOf(post), refuse?.(world.model, user, post) ?? 204))
    apply(world.model, user, targetOf(post));
};

export const bookmark = marking("bookmarkPost", effect.bookmark, refusals.toFind);
export const unbookmark = marking("unbookmarkPost", effect.unbookmark);
export const pin = marking("pinPost", effect.pin, refusals.toPin);
const unpin = marking("unpinPost", effect.unpin, refusals.toUnpin);
export const withdrawVote = marking("withdrawVote", effect.withdrawVote, refusals.toWithdrawVote);
export const dismiss = marking("dismissPost", effect.dismiss, refusals.toFind);
export const undismiss = marking("undismissPost", effect.undismiss);
export const muteThread = marking("muteThread", effect.muteThread, refusals.toFind);
export const unmuteThread = marking("unmuteThread", effect.unmuteThread);

export async function vote(world, user, post, choices) {
  const expected = refusals.toVote(world.model, user, post, choices) ?? 204;
  if (await write(world, user, "vote", { ...paramsOf(post), body: { choices } }, expected))
    effect.vote(world.model, user, targetOf(post), choices);
}

async function likeWith(world, user, post, reaction, refusal) {
  if (await write(world, user, "likePost", { ...paramsOf(post), body: { reaction } }, refusal ?? 204))
    react(world.model, user, targetOf(post), reaction);
}

/** Names the case of a mark by what it is aimed at. `isMarked` tells whether the user has it already. */
const aimedAt = (isMarked) => (model, post, user) => {
  if (isMarked(model, user, targetOf(post))) return "again";
  return post.repostOf ? "a repost" : post.replyTo ? "a reply" : "a post";
};

const bookmarks = onPosts(
  bookmark,
  refusals.toFind,
  aimedAt((model, user, post) => model.bookmarks.has(user, post)),
);
const dismissals = onPosts(
  dismiss,
  refusals.toFind,
  aimedAt((model, user, post) => model.dismissals.has(user, post)),
);
const threadMutes = onPosts(
  muteThread,
  refusals.toFind,
  aimedAt((model, user, post) => model.mutedThreads.has(user, rootOf(post))),
);
const pins = onPosts(pin, refusals.toPin, (model, post) => {
  const target = targetOf(post);
  return model.pins.has(boardOf(target), target) ? "again" : target.group ? "to a group" : "to a profile";
});

/** Attempts to `undo` each mark that `postsOf(model, user)` lists, whether or not they still see its post. */
const undoings =
  (undo, postsOf, refuse = () => undefined) =>
  (world, user) =>
    postsOf(world.model, user).map((post) => {
      const refusal = refuse(world.model, user, post);
      const kind = maySee(world.model, user, post) ? "visible" : "no longer visible";
      return { kind, refusal, run: () => undo(world, user, post) };
    });

/** A thread is unmuted by its latest post, which need not be the one by which it was muted. */
const inMutedThreads = (model, user) =>
  model.mutedThreads.from(user).map((root) => model.posts.findLast((post) => rootOf(post) === root));

/** The last is none of the setting's, and the one before it is a plain like in another spelling. */
const REACTIONS = ["🔥", "😢", "\u2764", "🦆"];

const reactions = (world, user) =>
  latest(world.model.posts).flatMap((post) =>
    REACTIONS.map((reaction) => {
      const { model } = world;
      const [before, after] = [reactionOf(model, user, targetOf(post)), kindNamed(model, reaction)];
      const change = before === after ? "the same" : before ? "another kind" : "a first like";
      const refusal = refusals.toReact(model, user, post, reaction);
      return {
        kind: after === reaction ? change : "another spelling",
        refusal,
        run: () => likeWith(world, user, post, reaction, refusal),
      };
    }),
  );

const BALLOTS = [[0], [2], [2, 1], [], [3]];

/** At the latest polls and their reposts, and at the latest post, which may have no poll. */
function votes(world, user) {
  const { model } = world;
  const posts = [...latest(model.posts.filter((post) => targetOf(post).poll)), ...model.posts.slice(-1)];
  return posts.flatMap((post) =>
    BALLOTS.map((choices) => {
      const refusal = refusals.toVote(model, user, post, choices);
      const change = model.votes.has(user, targetOf(post)) ? "in place of another" : "a first vote";
      return {
        kind: choices.length > 1 ? "several choices" : change,
        refusal,
        run: () => vote(world, user, post, choices),
      };
    }),
  );
}

export const markActions = {
  bookmark: [7, attempting("bookmark", bookmarks)],
  unbookmark: [
    4,
    attempting(
      "unbookmark",
      undoings(unbookmark, (model, user) => model.bookmarks.from(user)),
    ),
  ],
  pin: [6, attempting("pin", pins)],
  unpin: [
    4,
    attempting(
      "unpin",
      undoings(unpin, (model) => model.pins.pairs().map(([, post]) => post), refusals.toUnpin),
    ),
  ],
  react: [8, attempting("react", reactions)],
  vote: [7, attempting("vote", votes)],
  withdrawVote: [
    4,
    attempting(
      "withdraw a vote",
      undoings(withdrawVote, (model, user) => model.votes.from(user), refusals.toWithdrawVote),
    ),
  ],
  dismiss: [5, attempting("dismiss", dismissals)],
  undismiss: [
    3,
    attempting(
      "undismiss",
      undoings(undismiss, (model, user) => model.dismissals.from(user)),
    ),
  ],
  muteThread: [5, attempting("mute a thread", threadMutes)],
  unmuteThread: [3, attempting("unmute a thread", undoings(unmuteThread, inMutedThreads))],
};
