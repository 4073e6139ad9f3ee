import { Relation } from "../../scripts/model/relation.ts";
import { GIF } from "../flows/steps.ts";
import { video } from "../support/videos.ts";
import { write } from "./attempts.ts";

// What a post can have besides its text. For this, a world also has `newWord()`, which gives no word twice,
// and its `api` has `sendFile(form, bytes)`.

export const HOUR_SECONDS = 3600;
export const COUNTRIES = ["DE", "JP"];

/** Returns the upload's id, or nothing to a suspended user. */
async function upload(world, user, bytes, body) {
  const answer = await write(world, user, "createUpload", { body }, 201);
  if (!answer) return undefined;
  const { media_id, upload: form } = answer.body;
  await world.api.sendFile(form, bytes);
  world.uploads ??= new Map();
  world.uploads.set(media_id, { media_id, type: body.content_type.split("/")[0], alt: body.alt ?? null });
  return media_id;
}

export const newImage = (world, user, alt = undefined) =>
  upload(world, user, GIF, { content_type: "image/gif", alt });

async function newVideo(world, user) {
  const body = {
    content_type: "video/quicktime",
    alt: world.newWord(),
    poster_media_id: await newImage(world, user),
  };
  return upload(world, user, video(), body);
}

function newLink({ newWord }, media_id = undefined) {
  return { url: `https://example.org/${newWord()}`, title: newWord(), description: newWord(), media_id };
}

const newPoll = ({ newWord }, closes_in_seconds, multiple) => ({
  poll: { options: [newWord(), newWord(), newWord()], closes_in_seconds, multiple },
});

/** Each gives some fields of a request, for a user in a world. No story lasts an hour unless it waits for one. */
export const extras = {
  "a content warning": ({ newWord }) => ({ content_warning: newWord() }),
  "a link": (world) => ({ link: newLink(world) }),
  "a link with an image": async (world, user) => ({
    link: newLink(world, await newImage(world, user, world.newWord())),
  }),
  images: async (world, user) => ({
    media_ids: [await newImage(world, user, world.newWord()), await newImage(world, user)].filter(Boolean),
  }),
  "a video": async (world, user) => ({ media_ids: [await newVideo(world, user)].filter(Boolean) }),
  "a place and a category": ({ model, newWord }) => ({
    geo: { country: COUNTRIES[model.posts.length % 2], city: newWord() },
    category: newWord(),
  }),
};

export const polls = {
  "a poll for an hour": (world) => newPoll(world, HOUR_SECONDS, false),
  "a poll of several choices": (world) => newPoll(world, 720 * HOUR_SECONDS, true),
};

/** The content that a request gives, by the model's names. In an edit, `post` has the media that are kept. */
export function contentIn({ uploads }, body, post = {}) {
  const { text, custom, geo, category, content_warning, media_ids, alt, link } = body;
  function mediaOf(id) {
    const media =
      [...(post.media ?? []), post.link?.image].find((kept) => kept?.media_id === id) ?? uploads.get(id);
    return { ...media, ...(alt && id in alt && { alt: alt[id] }) };
  }
  const content = {
    text,
    custom,
    geo,
    category,
    contentWarning: content_warning,
    media: (media_ids ?? (alt && post.media.map(({ media_id }) => media_id)))?.map(mediaOf),
    link: link && { ...link, image: link.media_id && mediaOf(link.media_id) },
  };
  return Object.fromEntries(Object.entries(content).filter(([, value]) => value !== undefined));
}

/** A world's `addresses` go from each upload's id to the unsigned paths at which a post has served it. */
export function noteAddresses(world, { media, link }) {
  world.addresses ??= new Relation();
  for (const each of [...media, link?.image ?? []].flat())
    for (const path of JSON.stringify(each).match(/\/media\/[^"?]+/g))
      world.addresses.add(each.media_id, path);
}
