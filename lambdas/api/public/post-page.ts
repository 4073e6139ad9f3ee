import { html } from "hono/html";
import { type Image, VIDEO_TYPE } from "../../contract/media.ts";
import type { UserCard } from "../../contract/people.ts";
import type { Post } from "../../contract/posts.ts";
import { POST_PAGE_PATH } from "../../contract/routes/public.ts";
import { asOneLine } from "../../contract/visible-text.ts";
import { env } from "../../platform/config.ts";
import { htmlDocument, type Markup } from "./page-frame.ts";

const EXCERPT_LENGTHS = { title: 70, description: 200 };

const graphemes = new Intl.Segmenter();
const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

interface SharedPost {
  readonly post: Post;
  /** What it replies to, if that is visible. */
  readonly parent?: Post;
  /** Present if the link names a repost of it. */
  readonly reposter?: UserCard;
}

/** From the stack's configuration, never from the request's Host header. */
function urlOf({ post_id }: Post): string {
  return `${env("publicUrl")}${POST_PAGE_PATH}/${post_id}`;
}

function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

const isVideo = ({ type }: Image): boolean => type === "video";

/** An image itself, or a video's poster, whose size is not known. */
function stillOf(media: Image): Partial<Image> | undefined {
  if (!isVideo(media)) return media;
  return media.thumbnail_url ? { url: media.thumbnail_url, alt: media.alt } : undefined;
}

/** Whatever has a content warning is previewed by that alone. */
function excerptOf({ content_warning, text, link, media }: Post, length: number): string {
  const words = content_warning ? `Content warning: ${content_warning}` : text || (link?.title ?? "");
  const characters = Array.from(graphemes.segment(asOneLine(words)), ({ segment }) => segment);
  if (characters.length > length) return `${characters.slice(0, length - 1).join("")}…`;
  if (characters.length > 0) return characters.join("");
  if (media.some(isVideo)) return "A video";
  return media.length > 0 ? counted(media.length, "image") : "A post";
}

/** The tags from which other sites and apps draw a link's preview. */
function previewOf(post: Post): Markup {
  const { name, handle, avatar_url } = post.author;
  const media = post.content_warning ? [] : [...post.media, post.link?.image ?? []].flat();
  const [image, video] = [media.map(stillOf).find(Boolean), media.find(isVideo)];
  const title = handle ? `${name} (@${handle})` : name;
  const description = excerptOf(post, EXCERPT_LENGTHS.description);
  const imageUrl = image?.url ?? avatar_url;
  const openGraph = {
    "og:type": "article",
    "og:url": urlOf(post),
    "og:title": title,
    "og:description": description,
    "og:image": imageUrl,
    "og:image:width": image?.width,
    "og:image:height": image?.height,
    "og:image:alt": image?.alt,
    "og:video": video?.url,
    "og:video:type": video && VIDEO_TYPE,
    "og:video:width": video?.width,
    "og:video:height": video?.height,
    "article:published_time": post.created_at,
  };
  const named = {
    description,
    "twitter:card": image ? "summary_large_image" : "summary",
    "twitter:title": title,
    "twitter:description": description,
    "twitter:image": imageUrl,
    "twitter:image:alt": image?.alt,
  };
  return html`<link rel="canonical" href="${urlOf(post)}">
${Object.entries(openGraph).map(([key, value]) => value && html`<meta property="${key}" content="${value}">\n`)}
${Object.entries(named).map(([key, value]) => value && html`<meta name="${key}" content="${value}">\n`)}`;
}

/** With a poster to show, none of it is fetched until it is played. */
function videoOf({ url, thumbnail_url, width, height, alt }: Image): Markup {
  const start = thumbnail_url ? html`poster="${thumbnail_url}" preload="none"` : html`preload="metadata"`;
  const label = alt || "A video with no description";
  return html`<video src="${url}" width="${width}" height="${height}" ${start} controls playsinline aria-label="${label}"></video>`;
}

function mediaOf(media: readonly Image[], isLarge: boolean): Markup {
  const images = media.map((each) => {
    if (isVideo(each)) return videoOf(each);
    const { url, thumbnail_url, width, height, alt } = each;
    const source = isLarge ? url : (thumbnail_url ?? url);
    const size = width && html`width="${width}" height="${height}"`;
    return html`<a href="${url}"><img src="${source}" ${size} alt="${alt || "An image with no description"}"></a>`;
  });
  return html`<div class="images">${images}</div>`;
}

function headerOf({ author, group }: Post, isShared: boolean): Markup {
  const name = html`<bdi>${author.name}</bdi>`;
  return html`<header>
${author.avatar_url && html`<img class="avatar" src="${author.avatar_url}" alt="">`}
<div>
${isShared ? html`<h1>${name}</h1>` : html`<p class="name">${name}</p>`}
<p class="note">${author.handle && `@${author.handle}`} ${group && html`in <bdi>${group.name}</bdi>`}</p>
</div>
</header>`;
}

function timeOf({ created_at, edited_at }: Post): Markup {
  return html`<time datetime="${created_at}">${dates.format(new Date(created_at))} UTC</time>${edited_at && " (edited)"}`;
}

function linkOf({ url, title, description, image }: NonNullable<Post["link"]>): Markup {
  return html`<a class="link" href="${url}" rel="nofollow ugc noreferrer">
${image && html`<img src="${image.thumbnail_url ?? image.url}" alt="${image.alt}">`}
<span class="note">${new URL(url).host}</span>
<bdi class="name" lang="">${title}</bdi>
${description && html`<bdi class="note" lang="">${description}</bdi>`}
</a>`;
}

function pollOf({ options, voters, closed }: NonNullable<Post["poll"]>): Markup {
  const results = options.map(
    ({
      text,
      votes,
    }) => html`<p class="option"><bdi lang="">${text}</bdi> <span class="note">${counted(votes, "vote")}</span>
<progress max="${Math.max(voters, 1)}" value="${votes}" aria-hidden="true"></progress></p>`,
  );
  return html`${results}${note(`${counted(voters, "voter")} · ${closed ? "Closed" : "Open"}`)}`;
}

/** `lang=""` says that the text's language is unknown. */
function contentOf(
  { content_warning, text, media, link, poll }: Post,
  isShared: boolean,
  quote?: Markup | false,
): Markup {
  const content = html`${text && html`<p class="text" dir="auto" lang="">${text}</p>`}
${media.length > 0 && mediaOf(media, isShared && media.length === 1)}
${link && linkOf(link)}
${poll && pollOf(poll)}
${quote}`;
  if (!content_warning) return content;
  return html`<details><summary>Content warning: <bdi lang="">${content_warning}</bdi></summary>${content}</details>`;
}

/** A post that the shared one replies to or quotes, with a link to its own page. */
function linkedCardOf(post: Post, label: string): Markup {
  return html`<article aria-label="${label}">
${headerOf(post, false)}
${contentOf(post, false)}
<p class="note"><a href="${urlOf(post)}">${timeOf(post)}</a></p>
</article>`;
}

function note(text: Markup | string): Markup {
  return html`<p class="note">${text}</p>`;
}

function sharedCardOf(post: Post): Markup {
  const counts = [
    counted(post.reply_count, "reply", "replies"),
    counted(post.repost_count, "repost"),
    counted(post.like_count, "like"),
  ];
  const missingQuote = post.quote_of !== null && note("The quoted post is not available.");
  return html`<article class="shared">
${headerOf(post, true)}
${contentOf(post, true, post.original ? linkedCardOf(post.original, "The quoted post") : missingQuote)}
<footer>${note(timeOf(post))}${note(counts.join(" · "))}</footer>
</article>`;
}

function contextOf({ post, parent }: SharedPost): Markup | undefined {
  if (post.kind !== "reply") return undefined;
  if (!parent) return note("In reply to a post that is not available");
  return html`${linkedCardOf(parent, "The post that it replies to")}
${note(html`In reply to <bdi>${parent.author.name}</bdi>`)}`;
}

export function postPage(shared: SharedPost): Promise<string> {
  const { post, reposter } = shared;
  const main = html`${reposter && note(html`<bdi>${reposter.name}</bdi> reposted`)}
${contextOf(shared)}
${sharedCardOf(post)}`;
  return htmlDocument(
    `${post.author.name}: ${excerptOf(post, EXCERPT_LENGTHS.title)}`,
    previewOf(post),
    main,
  );
}

/** The same for a post that is hidden, deleted or unknown. */
export function missingPostPage(): Promise<string> {
  const title = "This post is not available";
  return htmlDocument(
    title,
    html`<meta name="robots" content="noindex">`,
    html`<article><h1>${title}</h1>
<p>The link may be wrong, or the post may have been deleted or be only for people who are signed in.</p></article>`,
  );
}
