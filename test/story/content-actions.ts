import * as effect from "../../scripts/model/actions.ts";
import { groupsOf } from "../../scripts/model/groups.ts";
import { toEdit } from "../../scripts/model/refusals.ts";
import { attempting, choose, write } from "./attempts.ts";
import { contentIn, extras, newImage, noteAddresses, polls } from "./content.ts";
import { latest, paramsOf, posting, publish, submit } from "./post-actions.ts";

// Posts with warnings, links, polls, media and places, and edits of those.

/** Most are public posts, but each extra also comes in the other places where a post can be. */
function placeOfNext(model, user) {
  const [group, other] = [groupsOf(model, user).at(-1), model.posts.at(-1)];
  const places = [{ visibility: "followers" }, { group }, { replyTo: other }, { quoteOf: other }];
  return choose([...places.flatMap((place) => [{}, place])], model.posts.length);
}

const drafts = (kinds) => (model, user) =>
  Object.entries(kinds).map(([kind, fields]) => [kind, { ...placeOfNext(model, user), extras: fields }]);

/** `fields(world, author, post)` gives the request's body. */
export async function editContent(world, post, fields, refusal = undefined) {
  const body = await fields(world, post.author, post);
  const saved = await write(world, post.author, "editPost", { ...paramsOf(post), body }, refusal ?? 200);
  if (!saved) return;
  effect.edit(world.model, post, contentIn(world, body, post));
  noteAddresses(world, saved.body);
}

const idsOf = ({ media = [] }) => media.map(({ media_id }) => media_id);
const hasMedia = (post) => idsOf(post).length > 0;
const hasRoom = ({ media = [] }) => media.length < 4 && media.every(({ type }) => type === "image");

/** Each is `[isFit(post), fields]`. */
export const EDITS = {
  "add an image": [
    hasRoom,
    async (world, user, post) => ({
      media_ids: [await newImage(world, user, world.newWord()), ...idsOf(post)].filter(Boolean),
    }),
  ],
  "remove media": [hasMedia, (_, __, post) => ({ media_ids: idsOf(post).slice(1) })],
  alt: [hasMedia, ({ newWord }, _, post) => ({ alt: { [idsOf(post)[0]]: newWord() } })],
  "set a warning": [() => true, extras["a content warning"]],
  "remove a warning": [({ contentWarning }) => contentWarning, () => ({ content_warning: null })],
  "set a link": [() => true, extras["a link with an image"]],
  "remove a link": [({ link }) => link, () => ({ link: null })],
  "set a place and a category": [() => true, extras["a place and a category"]],
  "remove a place and a category": [({ geo }) => geo, () => ({ geo: null, category: null })],
};

function edits(world, user) {
  const own = world.model.authorship.from(user).filter(({ repostOf, deleted }) => !repostOf && !deleted);
  return Object.entries(EDITS).flatMap(([kind, [isFit, fields]]) =>
    latest(own.filter(isFit)).map((post) => {
      const refusal = toEdit(world.model, user, post);
      return { kind, refusal, run: () => editContent(world, post, fields, refusal) };
    }),
  );
}

export const contentActions = {
  postWithExtras: [9, attempting("post", posting(publish, drafts(extras)))],
  postPoll: [4, attempting("post", posting(publish, drafts(polls)))],
  editContent: [13, attempting("edit", edits)],
};

/** For a world whose `api` can `submit` records. */
export const submitWithExtras = attempting(
  "submit",
  posting(
    submit,
    drafts({ "a content warning": extras["a content warning"], "a link": extras["a link"], ...polls }),
  ),
);
