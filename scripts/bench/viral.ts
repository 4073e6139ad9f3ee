import pMap from "p-map";
import { limits } from "../../lambdas/contract/limits.ts";
import { routes } from "../../lambdas/contract/routes.ts";
import type { Entry } from "../local/faults.ts";
import type { Api } from "../target/api.ts";
import { countLetters } from "../target/letters.ts";
import { Lab, named, TEXT } from "./feed/lab.ts";
import { exactly, type Figure, millisecondsOf } from "./figures.ts";

const FANS = 5000;
const FANS_AT_ONCE = 32;

async function countListed(
  api: Api,
  route: (typeof routes)["listReplies" | "listLikers"],
  post_id: string,
): Promise<number> {
  let listed = 0;
  let cursor: string | undefined;
  do {
    const query = { limit: limits.pageSize, cursor };
    const page = await api.call(route, { as: "star", params: { post_id }, query });
    listed += page.items.length;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return listed;
}

/** Counts the writes to the two keys that all the likes share: their notification, and the post. */
class SharedWrites {
  ofNotification = 0;
  ofPost = 0;

  readonly count = ({ pk = "", sk = "" }: Entry): void => {
    if (pk.startsWith("notifications#") && sk.includes("#like#")) this.ofNotification++;
    if (pk.startsWith("user#") && sk.startsWith("p_")) this.ofPost++;
  };
}

async function notifiedLikers(api: Api): Promise<number> {
  for (let cursor: string | undefined; ; ) {
    const page = await api.call(routes.listNotifications, {
      as: "star",
      query: { limit: limits.pageSize, cursor },
    });
    const likes = page.items.find(({ type }) => type === "like");
    if (likes || !page.next_cursor) return likes?.actor_count ?? 0;
    cursor = page.next_cursor;
  }
}

/** Each fan likes one post and replies to it, through the API, while partitions and shards have AWS's limits. */
export function measureViral(): Promise<Figure[]> {
  const writes = new SharedWrites();
  return Lab.run({ faults: { limits: true }, onTableWrite: writes.count }, async (lab) => {
    const { api } = lab.target;
    const { post_id } = await lab.post("star");
    const params = { post_id };
    const reply = { headers: { "idempotency-key": "reply" }, body: { text: TEXT, reply_to: post_id } };
    const before = lab.stack.usage().total;
    async function react(as: string): Promise<void> {
      await api.call(routes.likePost, { as, params });
      await api.call(routes.createPost, { as, ...reply });
    }
    const elapsedMs = await millisecondsOf(async () => {
      await pMap(named("fan", FANS), react, { concurrency: FANS_AT_ONCE });
      await lab.stack.drained();
    });
    const seconds = Math.floor(elapsedMs / 1000);
    const after = lab.stack.usage().total;

    const post = await api.call(routes.getPost, { as: "star", params });
    return [
      exactly("like_count", post.like_count, FANS),
      exactly("reply_count", post.reply_count, FANS),
      exactly("likers listed", await countListed(api, routes.listLikers, post_id), FANS),
      exactly("replies listed", await countListed(api, routes.listReplies, post_id), FANS),
      exactly("likers in the notification", await notifiedLikers(api), FANS),
      { name: "seconds until all was done", value: seconds },
      {
        name: "writes of the likes' notification",
        value: writes.ofNotification,
        atLeast: 1,
        atMost: seconds + 10,
      },
      { name: "writes of the post's item", value: writes.ofPost },
      exactly("messages set aside", await countLetters(lab.target), 0),
      {
        name: "a new user, their like and their reply: read units",
        value: (after.read_units - before.read_units) / FANS,
      },
      { name: "the same: write units", value: (after.write_units - before.write_units) / FANS },
    ];
  });
}
