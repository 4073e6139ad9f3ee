import { invalidateView } from "../../../lambdas/accounts/activity/head-store.ts";
import { insertFollowers } from "../../../lambdas/accounts/graph/follower-store.ts";
import { type RelationType, relationKey } from "../../../lambdas/accounts/graph/relation-store.ts";
import { accountKey } from "../../../lambdas/accounts/profiles/account-store.ts";
import { claimHandle } from "../../../lambdas/accounts/profiles/handles.ts";
import { digest, newPostId, type PostId, userKeyOf } from "../../../lambdas/contract/ids.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { notificationLimits } from "../../../lambdas/contract/notifications.ts";
import { routes } from "../../../lambdas/contract/routes.ts";
import { trendLimits } from "../../../lambdas/contract/trending.ts";
import { notificationKey } from "../../../lambdas/engagement/notifications/notification-store.ts";
import { chunk, inParallel } from "../../../lambdas/platform/batching.ts";
import type { Context } from "../../../lambdas/platform/context.ts";
import { writeDerivedRows } from "../../../lambdas/platform/dynamodb/derived-rows.ts";
import { tagRowKey } from "../../../lambdas/posts/hashtags/hashtag-store.ts";
import { pin } from "../../../lambdas/posts/pins/pin-store.ts";
import { replaceWithTombstone } from "../../../lambdas/posts/store/post-store.ts";
import type { BareAws } from "../../local/bare-aws.ts";
import { named } from "../feed/lab.ts";
import { type Call, callBare } from "./bare-api.ts";
import { type CrowdedPosts, gatherCrowd } from "./crowd.ts";
import { type CrowdedGroups, gatherGroups } from "./groups.ts";
import { accountOf, largestAccountOf, largestBody, storePosts, wideLetter, widest } from "./items.ts";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** As many as the refills of one page get through. */
const HIDDEN_RUN = 600;

/** Users at the published limits, written straight to the tables. */
export class World {
  /** Follows, blocks and mutes all but one of the accounts that a user may. Each followed one has a short post. */
  readonly reader = "reader";
  /** Has more than a page of the largest posts, and is tied only to accounts that the reader has blocked. */
  readonly author = "author";
  readonly stranger = "stranger";
  /** Carried by a run of the largest quotes, all by and of accounts that the reader has blocked. */
  readonly tag = "blocked";
  /** Has reposted each of those. */
  readonly reposter = "reposter";
  /** A private account. */
  readonly hermit = "hermit";
  crowded!: CrowdedPosts;
  groups!: CrowdedGroups;
  private readonly largestPosts: PostId[] = [];

  constructor(
    private readonly aws: BareAws,
    private readonly ctx: Context,
  ) {}

  async populate(): Promise<void> {
    const followed = named("followed", limits.relations - 1);
    const blocked = named("blocked", limits.relations - 1);
    const run = blocked.slice(0, HIDDEN_RUN);
    const quoted = blocked.slice(HIDDEN_RUN, 2 * HIDDEN_RUN);
    const accounts = [
      ...followed.map(accountOf),
      ...[this.author, this.stranger, this.reposter].map(largestAccountOf),
      ...[...run, ...quoted].map((id) => ({ ...largestAccountOf(id), signedInOnly: true })),
      { ...largestAccountOf(this.reader), handle: this.reader },
      { ...largestAccountOf(this.hermit), private: true },
    ];
    await claimHandle(this.ctx, userKeyOf(this.reader), this.reader);
    await this.ctx.core.putAll(accounts.map((account) => ({ ...accountKey(account.key), ...account })));

    await this.relate(this.reader, "follow", followed);
    await this.relate(this.reader, "block", blocked);
    await this.relate(this.reader, "mute", blocked);
    await this.relate(this.author, "follow", run);
    const inKeyOrder = run.toSorted((a, b) => (userKeyOf(a) < userKeyOf(b) ? -1 : 1));
    // Suggestions ask a few of the author's follows for some of theirs.
    for (const user of inKeyOrder.slice(0, 20)) await this.relate(user, "follow", quoted.slice(0, 100));
    const to = userKeyOf(this.author);
    await insertFollowers(
      this.ctx,
      run.map((id) => ({ type: "follow", from: userKeyOf(id), to, version: 1 })),
    );

    await this.post(followed, () => ({ text: "Just shipped the new release." }));
    this.largestPosts.push(
      ...(await this.post(Array(2 * limits.pageSize + 1).fill(this.author), () => largestBody)),
    );
    await this.notifyReader();
    const originals = await this.post(quoted, () => largestBody);
    const tagged = await this.post(run, (n) => ({ ...largestBody, quoteOf: originals[n] }));
    const cast = { reader: this.reader, reposter: this.reposter, blocked: run, quotes: tagged };
    this.crowded = await gatherCrowd(this.ctx, cast, this.nextPost().post_id);
    this.groups = await gatherGroups(this.ctx, {
      reader: this.reader,
      author: this.author,
      blocked: run,
      originals,
    });
    await writeDerivedRows(
      this.ctx,
      "tag",
      tagged.map((id) => tagRowKey(this.tag, id)),
      [],
    );

    const hidden = Array.from({ length: trendLimits.hiddenTags - 1 }, (_, n) =>
      wideLetter(n).repeat(limits.tagLength),
    );
    await this.ctx.core.putAll(hidden.map((tag) => ({ pk: "hidden-tags", sk: digest(tag, 16), tag })));
  }

  /** One of the author's, and another at each call. */
  nextPost(): { post_id: PostId } {
    return { post_id: this.largestPosts.pop() as PostId };
  }

  /** Fills the author's pins and deletes one of those posts. Returns the author's call about another. */
  async fillPins(): Promise<Call> {
    const pinned = await this.post(Array(limits.pins + 1).fill(this.author), () => largestBody);
    for (const id of pinned.slice(1)) await pin(this.ctx, accountOf(this.author), id);
    await replaceWithTombstone(this.ctx, pinned[1] as PostId);
    return { as: this.author, params: { post_id: pinned[0] as PostId } };
  }

  /** Has the stranger report so many of the largest posts, and returns the last report's id. */
  async report(count: number): Promise<string> {
    const receipts = await inParallel(this.largestPosts.slice(0, count), (post_id) =>
      callBare<{ report_id: string }>(this.aws, routes.createReport, {
        as: this.stranger,
        body: { post_id, reason: widest(limits.labelLength), comment: widest(limits.textLength) },
      }),
    );
    return receipts.at(-1)?.body.report_id ?? "";
  }

  /** Makes the reader's next request count or reload their relations, as it must after a change of one. */
  async outdateReader(): Promise<void> {
    await invalidateView(this.ctx, userKeyOf(this.reader));
  }

  /** Has the stranger ask to follow the hermit, and returns the hermit's call about them. */
  async askHermit(): Promise<Call> {
    await callBare(this.aws, routes.followUser, { as: this.stranger, params: { user_id: this.hermit } });
    return { as: this.hermit, params: { user_id: this.stranger } };
  }

  upload(owner: string, count: number): Promise<string[]> {
    type Form = { media_id: string; upload: { url: string; fields: Record<string, string> } };
    return inParallel(Array.from({ length: count }), async () => {
      const { body } = await callBare<Form>(this.aws, routes.createUpload, {
        as: owner,
        body: { content_type: "image/png" },
      });
      const form = new FormData();
      for (const [name, value] of Object.entries(body.upload.fields)) form.set(name, value);
      form.set("file", new Blob([Buffer.from(PIXEL, "base64")]));
      await fetch(body.upload.url, { method: "POST", body: form });
      return body.media_id;
    });
  }

  /** The rows have every attribute that the API gives them, since a count pays by the byte. */
  private relate(user: string, type: RelationType, others: readonly string[]): Promise<void> {
    const now = Date.now();
    const fields = {
      kind: type,
      version: now,
      lastErasure: 0,
      ...(type === "follow" ? { state: "active" } : { madeAt: now }),
    };
    const from = userKeyOf(user);
    return this.ctx.core.putAll(
      others.map((id) => ({ ...relationKey({ type, from, to: userKeyOf(id) }), ...fields })),
    );
  }

  /** As many groups as a request looks at, each on one of the largest posts and with only suspended actors. */
  private async notifyReader(): Promise<void> {
    const { scanned, recentActors } = notificationLimits;
    const actors = named("suspended", scanned * recentActors).map(accountOf);
    await this.ctx.core.putAll(
      actors.map((actor) => ({ ...accountKey(actor.key), ...actor, suspended: true })),
    );
    const groups = chunk(actors, recentActors).map((some, n) =>
      notificationKey({
        type: "like",
        recipient: userKeyOf(this.reader),
        postId: this.largestPosts[n],
        actors: some.map(({ key }) => key),
        at: Date.now(),
      }),
    );
    await writeDerivedRows(this.ctx, "notification", groups, []);
  }

  /** One post by each of `authors`, a second apart. */
  private async post(
    authors: readonly string[],
    bodyOf: Parameters<typeof storePosts>[2],
  ): Promise<PostId[]> {
    const start = Date.now() - authors.length * 1000;
    const ids = authors.map((userId, n) => newPostId(userKeyOf(userId), start + n * 1000));
    await storePosts(this.ctx, ids, bodyOf);
    return ids;
  }
}
