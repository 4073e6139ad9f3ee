import { unmarshall } from "@aws-sdk/util-dynamodb";
import { GROUP_ID_PATTERN, POST_ID_PATTERN, userKeyOf } from "../../lambdas/contract/ids.ts";
import { routeKeyOf } from "../../lambdas/contract/route.ts";
import { routes } from "../../lambdas/contract/routes.ts";

export const CELEBRITY_THRESHOLD = 3;
export const FANS = Array.from({ length: CELEBRITY_THRESHOLD + 1 }, (_, n) => `fan${n}`);

/**
 * Bob writes, Ann reads, and Dee reads Ann. Counts go by ranges of keys, so each role has the first letter of its key
 * fixed: Cy is counted apart from Ann, and Eve, who looks on, together with her.
 */
const KEY_INITIALS = { ann: "a", bob: "B", cy: "0", eve: "a" };
const ROLES = [...Object.keys(KEY_INITIALS), ...FANS, "dee", "operator"];
const [POST_IDS, GROUP_IDS] = [POST_ID_PATTERN, GROUP_ID_PATTERN].map(
  ({ source }) => new RegExp(source.slice(1, -1), "g"),
);

let scenes = 0;

function freshId(role) {
  for (let n = 0; ; n++) {
    const id = `${role}-${scenes}-${n}-id`;
    if (userKeyOf(id).startsWith(KEY_INITIALS[role] ?? "")) return id;
  }
}

/** The users of one run, as clients of the API. They are known by their roles. */
export class Scene {
  ids = {};
  keys = {};
  /** When each one's token was issued. */
  tokens = {};
  /** By the posts' ids in the model. */
  postIds = {};
  /** The id of the group that the subject is in, if it is in one. */
  clubId;
  /** Ann's app: its poll cursor, and the posts that it has been given. */
  app;

  constructor(scheduler) {
    this.scheduler = scheduler;
    this.cloud = scheduler.cloud;
    scenes++;
    for (const role of ROLES) {
      this.ids[role] = freshId(role);
      this.keys[role] = userKeyOf(this.ids[role]);
      this.tokens[role] = Date.now();
    }
  }

  /** Puts roles in the place of users' ids and keys, and `post` and `group` in that of other ids. */
  anonymise(text) {
    const withRole = (partly, role) =>
      partly.replaceAll(this.keys[role], role).replaceAll(this.ids[role], role);
    return ROLES.reduce(withRole, text.replace(POST_IDS, "post")).replace(GROUP_IDS, "group");
  }

  /** A post's id in the model. */
  nameOfPost(id) {
    return id && (Object.keys(this.postIds).find((name) => this.postIds[name] === id) ?? id);
  }

  /** Everything in the core table. */
  storedItems() {
    return this.cloud.tables.itemsOf("coreTable").map((item) => unmarshall(item));
  }

  /** A request that was killed has no status. */
  async call(role, operation, { user, post = "subject", params, query, body, byServer } = {}) {
    const route = routes[operation];
    const scope = role === "operator" ? "admin" : undefined;
    const claims = { sub: this.ids[role], iat: String(this.tokens[role] / 1000), scope };
    if (byServer) Object.assign(claims, { sub: "server", scope: "server" });
    const result = await this.scheduler.invoke(route.servedBy, {
      routeKey: routeKeyOf(route),
      headers: byServer ? { "fanfare-act-as": this.ids[role] } : {},
      pathParameters: {
        user_id: this.ids[user],
        post_id: this.postIds[post] ?? "unknown",
        group_id: this.clubId,
        ...params,
      },
      queryStringParameters: query,
      body: body && JSON.stringify(body),
      requestContext: { requestId: "sweep", authorizer: { jwt: { claims } } },
    });
    return { status: result?.statusCode, body: result?.body && JSON.parse(result.body) };
  }

  /** Nobody answers a record, so it counts as acknowledged once it has been worked off. */
  async submit(PartitionKey, record) {
    const Data = JSON.stringify({ v: 1, ...record });
    this.cloud.events.PutRecords({ Records: [{ PartitionKey, Data }] });
    await this.scheduler.drain();
    return { status: 202 };
  }

  /** Uploads an image, and makes the request that `attach` builds from its id. */
  async withUpload(role, attach) {
    const answer = await this.call(role, "createUpload", { body: { content_type: "image/png" } });
    if (!answer.body?.upload) return answer;
    this.cloud.bucket.keys.add(answer.body.upload.fields.key);
    return attach(answer.body.media_id);
  }

  /** Ann loads her first page, or polls from `since`. */
  async readFeed(since) {
    const seen = this.app?.seen ?? [];
    const answer = await this.call("ann", "getFeed", { query: { since } });
    if (answer.status !== 200) return answer;
    const { items, poll_cursor, reset, has_more } = answer.body;
    if (reset) return this.readFeed();
    this.app = { cursor: poll_cursor, seen: [...seen, ...items.map((post) => post.text)] };
    return has_more ? this.readFeed(poll_cursor) : answer;
  }
}
