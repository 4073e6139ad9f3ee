import { limits } from "../../../lambdas/contract/limits.ts";
import { newPost } from "../../../lambdas/contract/posts.ts";
import { isBlank } from "../../../lambdas/contract/visible-text.ts";
import type { PostRow, Survey } from "../workload.ts";
import { audienceIn } from "./audience.ts";
import { postColumns } from "./columns.ts";
import { type Message, message, Refusal } from "./errors.ts";
import { checked, customOf, idOf, userIdOf } from "./fields.ts";
import { type Markup, markupWarningOf, withoutMarkup } from "./markup.ts";
import { blueskyPost } from "./networks/bluesky.ts";
import { notesBeside, restoreTweet } from "./networks/long-tweets.ts";
import { mastodonActivity, mastodonStatus } from "./networks/mastodon.ts";
import { twitterPost } from "./networks/twitter.ts";
import type { Content, LeftOut } from "./row.ts";
import { type FileOptions, readRows } from "./rows.ts";
import { type TimeOptions, timeOf } from "./times.ts";

export interface PostFileOptions extends FileOptions, TimeOptions {
  /** Whether the posts will be sent with their own times. */
  readonly timed: boolean;
  /** Whether their times will set the pace. */
  readonly paced: boolean;
  /** How the texts are written, whatever the rows' shape suggests. */
  readonly markup?: Markup;
  /** The groups that posts may be in, by their ids in the files. */
  readonly groups?: Survey["groups"];
}

/** Logs of live traffic are a little out of order. A file that is sorted some other way cannot be paced. */
const MAX_DISORDER_MS = 60_000;

const TRUE = /^(true|t|yes|y|1)$/i;

type Field = keyof typeof postColumns;

const translators = [blueskyPost, mastodonStatus, mastodonActivity, twitterPost];

export async function* readPosts(file: string, options: PostFileOptions): AsyncGenerator<PostRow> {
  const notes = await notesBeside(file);
  let latest = 0;

  function createdAtOf(value: string | undefined): number | undefined {
    if (!value && (options.timed || options.paced)) throw new Refusal(message("noTime"));
    if (!value) return undefined;
    const time = timeOf(value, options);
    latest = Math.max(latest, time);
    if (options.paced && latest - time > MAX_DISORDER_MS) throw new Refusal(message("disorder"));
    return time;
  }

  function geoOf(country: string | undefined, city: string | undefined): object | undefined {
    if (city && !country && options.columns.country !== "") throw new Refusal(message("cityAlone"));
    return country ? { country, city } : undefined;
  }

  function textOf(
    { values, markup: ofNetwork, isCut }: Content<Field>,
    createdAt: number | undefined,
  ): { text: string; warning?: Message } {
    const markup = options.markup ?? ofNetwork;
    const text = withoutMarkup(values.text ?? "", markup ?? "none");
    if (!markup) return { text, warning: options.warn && markupWarningOf(text) };
    if (isCut) return { text, warning: message("cutText") };
    const isTweet = ofNetwork === "entities";
    return isTweet ? restoreTweet(text, createdAt, notes) : { text };
  }

  function convert(content: Content<Field>, warn: (warning: Message) => void): PostRow | LeftOut {
    const { values } = content;
    const cell = (field: Field): string | undefined => values[field]?.trim() || undefined;
    const idIn = (field: Field): string | undefined => cell(field) && idOf(field, cell(field));
    if (TRUE.test(cell("protected") ?? "")) return { leftOut: message("protected") };

    const createdAt = createdAtOf(cell("created_at"));
    const { text, warning } = textOf(content, createdAt);
    const custom = customOf("custom", values.custom);
    // In a network's export, a post with no text had only images.
    if (content.markup && isBlank(text) && !custom) return { leftOut: message("noText") };
    const geo = geoOf(cell("country"), cell("city"));
    const { audience, warning: ofAudience } = audienceIn(cell, content.markup === "html", options.groups);
    const contentWarning = [...(cell("content_warning") ?? "")];
    const body: Pick<PostRow, "text" | "geo" | "category" | "custom" | "content_warning"> = checked(newPost, {
      text,
      geo,
      category: cell("category"),
      custom,
      content_warning: contentWarning.slice(0, limits.contentWarningLength).join("") || undefined,
    });
    const post = {
      id: idIn("id"),
      author: userIdOf("author", values.author, options.foldIds),
      createdAt,
      ...body,
      reply_to: idIn("reply_to"),
      quote_of: idIn("quote_of"),
      ...audience,
    };
    if (warning) warn(warning);
    if (ofAudience) warn(ofAudience);
    if (contentWarning.length > limits.contentWarningLength) warn(message("contentWarning"));
    return post;
  }

  yield* readRows(file, { columns: postColumns, translators, convert }, options);
}
