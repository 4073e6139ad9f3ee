import type { DraftContent, DraftImage, FanfareClient, Post, PostEdit } from "../../../client/src/index.ts";
import { postFieldsOf, type Scope } from "../ui/scope-fields.tsx";
import type { Audience } from "./audience-fields.tsx";
import type { LinkWords } from "./link-fields.tsx";
import type { Files } from "./use-attaching.ts";

/** What the user has changed. Only that is sent, so an edit cannot undo a change that was made elsewhere. */
export interface Changes extends Partial<Audience> {
  readonly text?: string;
  /** Null removes it, as it does the next two. */
  readonly content_warning?: string | null;
  readonly scope?: Scope | null;
  readonly link?: LinkWords | null;
  /** The ids of the media that are to go, the link's image among them. */
  readonly removed?: readonly string[];
  readonly alt?: Readonly<Record<string, string>>;
}

export type AddedFiles = Files & Pick<DraftContent, "linkImage">;

export function isKept({ removed = [] }: Changes, mediaId: string | null | undefined): mediaId is string {
  return typeof mediaId === "string" && !removed.includes(mediaId);
}

export function linkAfter({ link }: Post, changes: Changes): LinkWords | null {
  if (changes.link !== undefined) return changes.link;
  return link && { url: link.url, title: link.title, description: link.description };
}

/** Uploads the added files, and gives the edit to send. */
export async function editOf(
  client: FanfareClient,
  post: Post,
  changes: Changes,
  added: AddedFiles,
): Promise<PostEdit> {
  const { scope, link: _, removed: __, alt = {}, ...fields } = changes;
  const { images, video, linkImage } = added;
  const upload = ({ file, alt }: DraftImage) => client.uploadImage(file, { alt: alt || undefined });
  const uploaded = await Promise.all([
    ...images.map(upload),
    ...(video ? [client.uploadVideo(video.file, { alt: video.alt || undefined, poster: video.poster })] : []),
  ]);
  const kept = post.media.map(({ media_id }) => media_id).filter((id) => isKept(changes, id));

  const link = linkAfter(post, changes);
  const oldImageId = post.link?.media_id ?? null;
  const keptImageId = link && isKept(changes, oldImageId) ? oldImageId : null;
  const imageId = link && linkImage ? await upload(linkImage) : keptImageId;

  const described = Object.entries(alt).filter(([id]) => kept.includes(id) || id === imageId);
  return {
    ...fields,
    ...(scope !== undefined && postFieldsOf(scope)),
    ...((uploaded.length > 0 || kept.length < post.media.length) && { media_ids: [...kept, ...uploaded] }),
    ...((changes.link !== undefined || imageId !== oldImageId) && {
      link: link && { ...link, media_id: imageId },
    }),
    ...(described.length > 0 && { alt: Object.fromEntries(described) }),
  };
}
