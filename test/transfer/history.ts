import fc from "fast-check";
import { expect } from "vitest";
import { Model } from "../../scripts/model/model.ts";
import { byOperation } from "../flows/by-operation.ts";
import { GIF, sendForm } from "../flows/steps.ts";
import { asOperator, everydayActions, play, stories } from "../story/actions.ts";
import { contentActions } from "../story/content-actions.ts";
import { markActions } from "../story/mark-actions.ts";
import { preferenceActions } from "../story/preference-actions.ts";
import { actor } from "../support/factories.ts";
import { photo } from "../support/images.ts";
import { video } from "../support/videos.ts";

// The model test's random story, and after it one of each thing that a story may lack.

const STORY_USERS = ["ann", "Bob Ö/#1", "cara", "dan"];
const TAGS = ["cats", "Straße", "hidden"];

function newWorld(stack) {
  let made = 0;
  const handles = [];
  return {
    api: byOperation(stack),
    model: new Model(),
    handles,
    newWord: () => `word${++made}x`,
    newContent: async () => ({
      text: `=${++made}\n"#${TAGS[made % TAGS.length]}" \u2028 @${handles.at(-1)} 🎺`,
      custom: made % 2 ? { n: [made] } : null,
      geo: made % 3 ? null : { country: "DE", city: "Köln" },
      category: made % 5 ? null : "news",
    }),
    newProfile: async () => ({
      name: `Name ${++made}`,
      handle: handles[handles.push(`Handle${made}`) - 1],
      bio: `bio\n${made}`,
      custom: { made },
    }),
  };
}

async function upload(user, bytes, alt = undefined) {
  const { media_id, upload } = await user.succeed("createUpload", {
    body: { content_type: "image/gif", alt },
  });
  await sendForm(upload, bytes);
  return media_id;
}

/** Gives the user an avatar and a post with images, which it returns. */
async function showImages(user) {
  const media_ids = [await upload(user, await photo(), `by ${user.id}`), await upload(user, GIF)];
  await user.update({ avatar_media_id: media_ids[0] });
  return user.succeed("createPost", { body: { text: "", media_ids } });
}

/** Gives each audience a thread. Returns the groups' ids, and the posts. */
async function playAudiences([host, guest, shy, gone]) {
  const posts = [];
  async function thread(author, replier, body) {
    const root = await author.succeed("createPost", { body: { text: "for a few #cats", ...body } });
    posts.push(root, await replier.reply(root, "among a few #cats"));
    return { params: { post_id: root.post_id } };
  }
  const mention = async (user) => `@${(await user.succeed("getMe")).handle}`;
  const media_ids = [await upload(host, GIF)];
  await thread(host, guest, { visibility: "followers", media_ids });
  await thread(host, host, { visibility: "self", reply_policy: "nobody" });
  await thread(gone, gone, { visibility: "followers" });
  const widened = await thread(host, guest, { visibility: "mentioned", text: await mention(guest) });
  await host.succeed("editPost", {
    ...widened,
    body: { text: `${await mention(guest)} ${await mention(shy)}` },
  });
  await host.succeed(
    "deletePost",
    await thread(host, guest, { visibility: "mentioned", text: await mention(guest) }),
  );
  await host.succeed(
    "deletePost",
    await thread(host, guest, { reply_policy: "mentioned", text: await mention(guest) }),
  );

  const groups = [];
  for (const access of ["open", "closed", "secret", "open", "open"]) {
    const body = { name: `Name ${groups.length}`, access, description: "a\nclub", custom: { access } };
    const avatar = groups.length === 0 && { avatar_media_id: await upload(host, GIF) };
    const { group_id } = await host.succeed("createGroup", { body: { ...body, ...avatar } });
    const params = { group_id };
    const setRole = (user, role) =>
      host.succeed("setGroupMember", { params: { group_id, user_id: user.id }, body: { role } });
    for (const user of [guest, shy]) await setRole(user, "invited");
    await guest.succeed("joinGroup", { params });
    await setRole(gone, "banned");
    await thread(guest, host, { group_id, media_ids: access === "open" ? [] : [await upload(guest, GIF)] });
    groups.push(params);
  }
  await host.succeed("updateGroup", { params: groups[3], body: { access: "secret" } });
  await guest.succeed("leaveGroup", { params: groups[3] });
  await host.succeed("deleteGroup", { params: groups[4] });
  await shy.succeed("updateMe", { body: { signed_in_only: true } });
  return { groups: groups.map(({ group_id }) => group_id), posts };
}

/** Gives two posts every field and every mark, one of them where few may see it. Returns the posts. */
async function playMarks([host, guest, shy, gone], group_id) {
  const posts = [];
  for (const audience of [{}, { group_id }]) {
    const clip = { content_type: "video/quicktime", alt: "a clip", poster_media_id: await upload(host, GIF) };
    const { media_id, upload: form } = await host.succeed("createUpload", { body: clip });
    await sendForm(form, video());
    const link = { url: "https://example.org/?a=1&b", title: "=Title", description: "two\nlines" };
    const { post_id } = await host.post("which?", {
      ...audience,
      media_ids: [media_id],
      content_warning: "a spoiler",
      link: { ...link, media_id: await upload(host, GIF, "a preview") },
      poll: { options: ["one", "two", "three"], closes_in_seconds: 86_400, multiple: true },
    });
    const params = { post_id };
    const media_ids = [await upload(host, GIF), media_id];
    const place = { geo: { country: "DE" }, category: "news" };
    await host.succeed("editPost", {
      params,
      body: { media_ids, alt: { [media_id]: "the clip" }, ...place },
    });
    await host.succeed("pinPost", { params });
    for (const [n, user] of (audience.group_id ? [guest] : [guest, shy, gone]).entries()) {
      await user.succeed("likePost", { params, body: { reaction: ["🔥", "😂", "🔥"][n] } });
      await user.succeed("vote", { params, body: { choices: n ? [n] : [0, 2] } });
      for (const operation of ["bookmarkPost", "muteThread"]) await user.succeed(operation, { params });
    }
    posts.push({ post_id });
  }
  // The latest pin and bookmark are not those of the newest post.
  const older = {
    params: { post_id: (await host.list("listUserPosts", { params: { user_id: host.id } })).at(-1).post_id },
  };
  await host.succeed("pinPost", older);
  await guest.succeed("bookmarkPost", older);
  await guest.succeed("dismissPost", older);
  await host.succeed("updateMe", { body: { server_custom: { badge: "coach" } }, server: true });
  return posts;
}

/** Returns the ids of the users that it adds, by their fate, and its posts. */
async function playTheRest(world) {
  const ids = ["host", "guest", "shy", "banned", "gone", "back"];
  const [host, guest, shy, banned, gone, back] = ids.map((id) => actor(world.api, id));
  const operate = async (operation, request) =>
    expect((await asOperator(world, operation, request)).status, operation).toBeLessThan(300);
  for (const user of [host, host, guest, shy, banned, gone, back])
    await user.update(await world.newProfile(user));

  const albums = [await showImages(host), await showImages(banned), await showImages(gone)];
  const root = await host.post("root #cats");
  const cut = await gone.reply(root, "erased with its author");
  const deleted = await guest.reply(cut, "deleted");
  const leaf = await back.reply(deleted, "erased too");
  const last = await host.reply(leaf, "still reached");
  const quote = await guest.quote(root, "look");
  const advert = await banned.post("advert #cats");
  const secret = await shy.post("for friends #cats");
  await guest.remove(deleted);
  await host.edit(root, "root, edited #cats");
  for (const user of [guest, shy, banned, gone, back]) {
    await user.follow(host);
    await user.like(root);
    await user.repost(root);
  }
  const audiences = await playAudiences([host, guest, shy, gone]);
  const marked = await playMarks([host, guest, shy, gone], audiences.groups[1]);
  await guest.follow(shy);
  const once = await guest.reply(secret, "written in public #cats");
  const goneRoot = await gone.post("a public account's, until it is erased");
  const [orphan, hidden] = [
    await guest.reply(goneRoot, "stays open"),
    await guest.reply(root, "hidden #cats"),
  ];
  await host.hide(hidden);
  await shy.update({ private: true });
  const [among, shyly] = [
    await guest.reply(once, "written in private"),
    await shy.reply(root, "to the host"),
  ];
  await host.follow(shy);
  const report = (user, body) =>
    user.succeed("createReport", { body: { reason: "spam", comment: "see", ...body } });
  await report(gone, { post_id: root.post_id });
  await host.block(gone);
  await shy.block(actor(world.api, STORY_USERS[0]));
  await shy.mute(back);
  await guest.succeed("muteThread", { params: { post_id: root.post_id } });
  await guest.succeed("updatePreferences", {
    body: {
      muted_words: ["among a few"],
      notifications: { quote: false },
      push: { like: false },
      custom: { dark: true },
    },
  });
  await guest.succeed("setMarker", { body: { post_id: root.post_id } });

  await operate("resolveReport", { params: await report(host, { post_id: advert.post_id }) });
  await report(guest, { user_id: banned.id });
  await report(guest, { post_id: leaf.post_id });
  await operate("setBlocklist", { body: { words: ["zebra", "two words"] } });
  await operate("suspendUser", { params: { user_id: banned.id } });
  await operate("hideHashtag", { params: { tag: "hidden" } });
  for (const user of [gone, back]) await user.succeed("eraseMe");
  await world.api.drain();
  const returned = await back.post("a new start");
  await back.follow(host);
  // The story may have erased or suspended the one whom shy blocks.
  await back.block(guest);
  return {
    present: ids.filter((id) => id !== gone.id),
    erased: [gone.id],
    groups: audiences.groups,
    posts: [
      ...audiences.posts,
      ...marked,
      root,
      cut,
      deleted,
      leaf,
      last,
      quote,
      advert,
      secret,
      returned,
      ...albums,
      once,
      orphan,
      hidden,
      among,
      shyly,
    ],
  };
}

/** Fills a stack, and returns whatever a read can name. */
export async function playHistory(stack, { length, seed }) {
  const world = newWorld(stack);
  const users = STORY_USERS.map((id) => actor(world.api, id));
  for (const user of users) await everydayActions.editProfile[1](world, user);
  const actions = { ...everydayActions, ...contentActions, ...markActions, ...preferenceActions };
  const [steps] = fc.sample(stories(actions, { users: users.length, length }), { seed, numRuns: 1 });
  await play(actions, steps, world, users);
  const { present, erased, groups, posts } = await playTheRest(world);
  await stack.idle();
  return {
    viewers: [...STORY_USERS, ...present],
    user_id: [...STORY_USERS, ...present, ...erased],
    post_id: [...world.model.posts.map(({ id }) => id), ...posts.map(({ post_id }) => post_id)],
    group_id: [...world.model.groups.map(({ id }) => id), ...groups],
    tag: TAGS,
    handle: world.handles,
  };
}
