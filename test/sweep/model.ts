import { isMember } from "../../scripts/model/groups.ts";
import { feedSourcesOf } from "../../scripts/model/lists.ts";
import { Model } from "../../scripts/model/model.ts";
import { isBlockedEitherWay } from "../../scripts/model/visibility.ts";

/** An image, in the place of its address. */
export const SERVED = "served by the bucket";

/** The name of the scene's group, and its id in the model. */
export const CLUB = "club";

/**
 * The model, with what is needed to judge requests that overlap. Users are roles. A post's id is its first text,
 * since a killed request tells no id, or else "subject" for the post that most steps concern.
 */
export class SceneModel extends Model {
  /** When Bob last declined or removed each user. */
  dismissedAt = new Map();
  signedInAt = new Map();
  /** Ann's polls do not go back for a post whose author or group has been out of her feed since it was written. */
  excusedFromPolls = new Set();
  /** The `exact` requests whose answer does not fit the state that they met. */
  misanswered = [];
  /** The pushes that are due so far. */
  pushes = new Set();

  post(id) {
    return this.posts.find((post) => post.id === id);
  }

  get subject() {
    return this.post("subject");
  }

  get club() {
    return this.groups.find(({ id }) => id === CLUB);
  }

  /** Whether a token, or a record, of that time still speaks for the user. */
  accepts(user, issuedAt) {
    return issuedAt > (this.erasedAt.get(user) ?? 0);
  }

  apply(request) {
    this.now = request.startedAt;
    if (this.#takesEffect(request)) request.step.apply(this, request);
    for (const post of this.posts) if (!this.#feedsAnn(post)) this.excusedFromPolls.add(post);
  }

  #takesEffect(request) {
    const { step, label, issuedAt, status } = request;
    if (!this.accepts(step.by, issuedAt)) return false;
    // A sequel's steps come here whatever their answer. Others that are not exact come only if they were accepted.
    if (!step.exact) return label !== "sequel" || !step.refusal?.(this);
    const isAllowed = !this.suspended.has(step.by) && !step.refusal?.(this);
    if (status !== undefined && isAllowed !== status < 300) this.misanswered.push(request);
    return isAllowed;
  }

  #feedsAnn({ author, group }) {
    if (!group) return feedSourcesOf(this, "ann").includes(author);
    return (
      isMember(group, "ann") && !this.mutes.has("ann", author) && !isBlockedEitherWay(this, "ann", author)
    );
  }
}
