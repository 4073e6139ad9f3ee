import { expect } from "vitest";
import * as effect from "../../scripts/model/actions.ts";
import { isMember } from "../../scripts/model/groups.ts";
import * as refusals from "../../scripts/model/refusals.ts";
import { audienceOf, rootOf } from "../../scripts/model/visibility.ts";
import { allItems } from "../support/factories.ts";
import { attempting, choose, write } from "./attempts.ts";
import { contentIn, noteAddresses } from "./content.ts";

export const VISIBILITIES = ["public", "followers", "mentioned", "self"];
const REPLY_POLICIES = ["everyone", "following", "mentioned", "nobody"];

export const paramsOf = (post) => ({ params: { post_id: post.id } });
const idAndTimeOf = ({ post_id, created_at }) => ({ id: post_id, createdAt: Date.parse(created_at) });

/** Actions aim at the latest posts, whether or not the user may see them, so that threads grow deep. */
export const latest = (posts) => posts.slice(-8);

/** Whom the post's thread is for, to name a case by. */
function audienceName(model, post) {
  const root = rootOf(refusals.targetOf(post));
  return root.group ? `${root.group.access} group` : audienceOf(model, root);
}

/** A draft has the model's names for a post's settings and links. */
const fieldsOf = ({ visibility, replyPolicy, group, replyTo, quoteOf }) => ({
  visibility,
  reply_policy: replyPolicy,
  group_id: group?.id,
  reply_to: replyTo?.id,
  quote_of: quoteOf?.id,
});

/** A draft's `extras(world, author)` gives more of the request's fields, such as a poll. */
const newContent = async (world, author, { extras }) => ({
  ...(await world.newContent({ id: author })),
  ...(await extras?.(world, author)),
});

function record(world, author, draft, content, answer) {
  const { model } = world;
  const { replyTo, quoteOf, created_at, extras, ...settings } = draft;
  const { id, createdAt } = idAndTimeOf(answer);
  const { closes_in_seconds, ...poll } = content.poll ?? {};
  noteAddresses(world, answer);
  effect.publish(model, {
    id,
    createdAt,
    ...(replyTo ? { replyTo: refusals.targetOf(replyTo) } : settings),
    quoteOf: quoteOf && refusals.targetOf(quoteOf),
    imported: created_at !== undefined,
    author,
    ...contentIn(world, content),
    poll: content.poll && { ...poll, closesAt: createdAt + closes_in_seconds * 1000 },
  });
  return model.posts.at(-1);
}

/** Posts by the API, and returns the model's post. */
export async function publish(world, author, draft = {}, refusal = undefined) {
  const content = await newContent(world, author, draft);
  const made = await write(
    world,
    author,
    "createPost",
    { body: { ...content, ...fieldsOf(draft) } },
    refusal ?? 201,
  );
  return made && record(world, author, draft, content, made.body);
}

let submitted = 0;

/** Posts by the stream, of which only ingest is run. A draft's `created_at` back-dates it. */
export async function submit(world, author, draft, refusal = undefined) {
  const { api, model } = world;
  const content = await newContent(world, author, draft);
  const id = `record ${submitted++}`;
  const fields = { ...content, ...fieldsOf(draft), created_at: draft.created_at };
  await api.submit({ v: 2, type: "post.submitted", id, author_id: author, ...fields });
  await api.drain(({ consumer }) => consumer !== "ingest");
  const found = await allItems(api, author, "listUserPosts", {
    params: { user_id: author },
    query: { external_id: id },
    server: true,
  });
  const isRefused = refusal || model.suspended.has(author);
  expect(found, `${author} submits ${JSON.stringify(fields)}`).toHaveLength(isRefused ? 0 : 1);
  if (!isRefused) record(world, author, draft, content, found[0]);
}

/** Attempts to post each draft by `send`. A draft comes with the name of its case. */
export const posting = (send, draftsOf) => (world, user) =>
  draftsOf(world.model, user).map(([kind, draft]) => {
    const { model } = world;
    const refusal = draft.replyTo
      ? refusals.toReply(model, user, draft.replyTo, draft)
      : (refusals.toPost(model, user, draft) ??
        (draft.quoteOf && refusals.toQuote(model, user, draft.quoteOf, draft)));
    return { kind, refusal, run: () => send(world, user, draft, refusal) };
  });

const withSettings = () => [
  ...VISIBILITIES.map((visibility) => [`visibility ${visibility}`, { visibility }]),
  ...REPLY_POLICIES.map((replyPolicy) => [`reply_policy ${replyPolicy}`, { replyPolicy }]),
];

/** Every third post in a group closes its replies in some way. */
const inGroups = (model, user) =>
  model.groups.flatMap((group) => {
    const replyPolicy = REPLY_POLICIES[model.posts.length % 9];
    const stray = isMember(group, user) ? [["stray", { group, visibility: "followers" }]] : [];
    return [[`${group.access} group`, { group, replyPolicy }], ...stray];
  });

const replies = (model, user) =>
  latest(model.posts).flatMap((replyTo) => {
    const { author, replyPolicy = "everyone", visibility } = rootOf(refusals.targetOf(replyTo));
    const kind = replyPolicy === "everyone" ? audienceName(model, replyTo) : `reply_policy ${replyPolicy}`;
    const stray = { replyTo, visibility: visibility === "self" ? "public" : "self" };
    // A thread's author is let in by any setting, so their replies are one case.
    return [
      [author === user ? "own thread" : kind, { replyTo }],
      ["stray", stray],
    ];
  });

/** A group's post is quoted both outside its group, and by its members inside it. */
const quotes = (model, user) =>
  latest(model.posts).flatMap((quoteOf) => {
    const { group } = refusals.targetOf(quoteOf);
    const inside = group && isMember(group, user) ? [["in its group", { quoteOf, group }]] : [];
    return [[audienceName(model, quoteOf), { quoteOf }], ...inside];
  });

export async function like(world, user, post, refusal = undefined) {
  if (await write(world, user, "likePost", paramsOf(post), refusal ?? 204))
    effect.like(world.model, user, refusals.targetOf(post));
}

export async function repost(world, user, post, refusal = undefined) {
  const { api, model } = world;
  const target = refusals.targetOf(post);
  const made = await write(world, user, "repostPost", paramsOf(post), refusal ?? 204);
  if (!made || model.reposts.has(user, target)) return;
  // Its id is not in the answer.
  await api.outlastCaches();
  const own = await allItems(api, user, "listUserPosts", {
    params: { user_id: user },
    query: { reposts: "true" },
  });
  const listed = own.find(({ kind, original }) => kind === "repost" && original.post_id === target.id);
  effect.repost(model, user, target, idAndTimeOf(listed));
}

export async function remove(world, user, post, refusal = undefined) {
  if (await write(world, user, "deletePost", paramsOf(post), refusal ?? 204))
    effect.deletePost(world.model, post);
}

async function toggleHidden(world, user, reply, refusal) {
  if (await write(world, user, reply.hidden ? "unhideReply" : "hideReply", paramsOf(reply), refusal ?? 204))
    reply.hidden = !reply.hidden;
}

/** Attempts to `act` on each of the latest posts that are fit for it. */
export const onPosts =
  (act, refuse, kindOf, isFit = () => true) =>
  (world, user) =>
    latest(world.model.posts.filter(isFit)).map((post) => {
      const refusal = refuse(world.model, user, post);
      return { kind: kindOf(world.model, post, user), refusal, run: () => act(world, user, post, refusal) };
    });

const likes = onPosts(like, refusals.toLike, audienceName);

const reposts = onPosts(repost, refusals.toRepost, (model, post, user) =>
  refusals.targetOf(post).author === user ? "own" : `another's, ${audienceName(model, post)}`,
);

const deletions = onPosts(remove, refusals.toDelete, (_, { author, group }, user) => {
  if (author !== user) return "as an admin";
  return group && !isMember(group, user) ? "as a former member" : "own";
});

const hidings = onPosts(
  toggleHidden,
  refusals.toHide,
  (_, { group, hidden }) => (hidden ? "undone" : `${group ? "in" : "outside"} a group`),
  ({ thread }) => thread,
);

/** With no `settings`, it changes the text, and so whom the post mentions. */
export async function edit(world, post, settings = undefined, refusal = undefined) {
  const { text, custom = null } = settings ? {} : await world.newContent({ id: post.author });
  const body = settings ? fieldsOf(settings) : { text, custom };
  if (!(await write(world, post.author, "editPost", { ...paramsOf(post), body }, refusal ?? 200))) return;
  if (!(settings && post.thread)) effect.edit(world.model, post, settings ?? { text, custom });
}

/** Attempts at the user's own posts. `changesOf(post)` lists `[kind, settings]`. */
const editing = (changesOf) => (world, user) =>
  latest(world.model.authorship.from(user).filter(({ repostOf, deleted }) => !repostOf && !deleted)).flatMap(
    (post) =>
      changesOf(post).map(([kind, settings]) => {
        const refusal = refusals.toEdit(world.model, user, post, settings ?? { text: "a new text" });
        const current = { visibility: "public", replyPolicy: "everyone" };
        const root = rootOf(post);
        const isIdle =
          settings && Object.keys(settings).every((name) => settings[name] === (root[name] ?? current[name]));
        return {
          kind: isIdle ? "the same" : kind,
          refusal,
          isIdle,
          run: () => edit(world, post, settings, refusal),
        };
      }),
  );

const newText = ({ visibility, replyPolicy, group }) => [
  [[visibility, replyPolicy].includes("mentioned") ? "mentions that matter" : group ? "in a group" : "text"],
];

/** Takes back one of the likes or reposts. */
function undoing(operation, relation, apply) {
  return async (world, _, __, pick) => {
    const [user, post] = choose(world.model[relation].pairs(), pick) ?? [];
    if (post && (await write(world, user, operation, paramsOf(post), 204))) apply(world.model, user, post);
  };
}

export const postActions = {
  post: [7, (world, user) => publish(world, user.id)],
  postWithSettings: [7, attempting("post", posting(publish, withSettings))],
  reply: [16, attempting("reply", posting(publish, replies))],
  toggleHidden: [2, attempting("hide", hidings)],
  quote: [4, attempting("quote", posting(publish, quotes))],
  repost: [6, attempting("repost", reposts)],
  unrepost: [1, undoing("unrepostPost", "reposts", effect.unrepost)],
  like: [4, attempting("like", likes)],
  unlike: [1, undoing("unlikePost", "likes", effect.unlike)],
  edit: [3, attempting("edit", editing(newText))],
  changeSettings: [6, attempting("change", editing(withSettings))],
  remove: [4, attempting("delete", deletions)],
};

export const postInGroup = attempting("post", posting(publish, inGroups));

/** For a world whose `api` can `submit` records. */
export const streamActions = {
  submitPost: [
    6,
    attempting(
      "submit",
      posting(submit, (model, user) => [...withSettings(), ...inGroups(model, user)]),
    ),
  ],
  submitReply: [3, attempting("submit a reply", posting(submit, replies))],
};
