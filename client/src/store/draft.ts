import type { FanfareClient } from "../client.ts";
import { newIdempotencyKey } from "../idempotency.ts";
import type { ImageFile } from "../images.ts";
import type { NewLink, NewPost, Post } from "../types.ts";
import { StateHolder } from "./observable.ts";
import { hasCode, nullIfGone } from "./refusals.ts";

export interface DraftImage {
  readonly file: Blob | ImageFile;
  readonly alt?: string;
  /** Set once it is uploaded, so that a repeat sends the same post. To change an image, leave this out. */
  readonly mediaId?: string;
}

export interface DraftVideo extends DraftImage {
  /** The image that shows until the video plays. */
  readonly poster?: Blob | ImageFile;
}

/** Where a draft goes, and who may see and answer it. Only `update` changes these, whatever becomes of a `send`. */
type Destination = Pick<NewPost, "reply_to" | "quote_of" | "group_id" | "visibility" | "reply_policy">;

/** All that a draft holds. Store it to keep the draft, and its key, across a restart. */
export interface DraftContent
  extends Destination,
    Pick<NewPost, "geo" | "category" | "custom" | "content_warning" | "poll"> {
  readonly text: string;
  readonly images: readonly DraftImage[];
  readonly video?: DraftVideo;
  readonly link?: Omit<NewLink, "media_id">;
  readonly linkImage?: DraftImage;
  readonly idempotencyKey: string;
}

export interface DraftState {
  readonly content: DraftContent;
  readonly isSending: boolean;
  /** Why the last `send` failed. */
  readonly error?: unknown;
}

function blank(): DraftContent {
  return { text: "", images: [], idempotencyKey: newIdempotencyKey() };
}

function isEmpty({ text, images, video, link, poll, custom }: DraftContent): boolean {
  return text === "" && images.length === 0 && !(video || link || poll || custom);
}

function withFiles(content: DraftContent, revise: (file: DraftVideo) => DraftVideo): DraftContent {
  const { images, video, linkImage } = content;
  return {
    ...content,
    images: images.map(revise),
    ...(video && { video: revise(video) }),
    ...(linkImage && { linkImage: revise(linkImage) }),
  };
}

/** A post that is being written. However often it is sent, it is posted once. */
export class Draft extends StateHolder<DraftState> {
  private attempt?: { readonly abort: AbortController; readonly done: Promise<Post | undefined> };
  /** The last key that may have reached the server. */
  private usedKey?: string;

  constructor(
    private readonly client: FanfareClient,
    /** Runs a submission, and shows its post in the store's lists. */
    private readonly publish: (submit: () => Promise<Post>) => Promise<Post>,
    initial: Partial<DraftContent>,
  ) {
    super({ content: { ...blank(), ...initial }, isSending: false });
    this.usedKey = initial.idempotencyKey;
  }

  /** It cancels a `send` that is under way. A draft that has been emptied is a new one, with a new key. */
  update(change: Partial<Omit<DraftContent, "idempotencyKey">>): void {
    this.cancel();
    const content = { ...this.getState().content, ...change };
    this.setState({ content: isEmpty(content) ? { ...content, ...blank() } : content, error: undefined });
  }

  /** Gives the post, and empties the draft. After a failure or a `cancel` it gives undefined, and the draft stays. */
  send(): Promise<Post | undefined> {
    if (this.attempt) return this.attempt.done;
    const abort = new AbortController();
    const done = this.publish(() => this.submit(abort.signal)).then(
      (post) => (abort.signal.aborted ? undefined : this.succeed(post)),
      (error: unknown) => (abort.signal.aborted ? undefined : this.fail(error)),
    );
    this.attempt = { abort, done };
    this.setState({ isSending: true, error: undefined });
    return done;
  }

  /** Stops waiting. The post may still land, in which case the next `send` finds it. */
  cancel(): void {
    if (!this.attempt) return;
    this.attempt.abort.abort();
    this.end({});
  }

  private async submit(signal: AbortSignal): Promise<Post> {
    const { images, video, link, linkImage, idempotencyKey, ...fields } = this.getState().content;
    const [media_ids, media_id] = await Promise.all([
      Promise.all(
        [...images, ...(video ? [video] : [])].map((each) => this.upload(each, signal, each === video)),
      ),
      link && linkImage && this.upload(linkImage, signal),
    ]);
    const body = { ...fields, media_ids, link: link && { ...link, media_id } };
    let mayBeDeleted = idempotencyKey === this.usedKey;
    this.usedKey = idempotencyKey;
    const onQueued = (): void => {
      mayBeDeleted = false;
    };
    const post = await this.client.createPost(body, { idempotencyKey, signal, onQueued });
    // The server answers a used key with the post that it made, even if that has since been deleted.
    if (!mayBeDeleted || (await nullIfGone(this.client.getPost(post.post_id, { signal })))) return post;
    this.setState({ content: { ...this.getState().content, idempotencyKey: newIdempotencyKey() } });
    return this.submit(signal);
  }

  private async upload(media: DraftVideo, signal: AbortSignal, isVideo = false): Promise<string> {
    if (media.mediaId) return media.mediaId;
    const options = { alt: media.alt || undefined, signal };
    const mediaId = await (isVideo
      ? this.client.uploadVideo(media.file, { ...options, poster: media.poster })
      : this.client.uploadImage(media.file, options));
    const { content } = this.getState();
    this.setState({ content: withFiles(content, (each) => (each === media ? { ...media, mediaId } : each)) });
    return mediaId;
  }

  private succeed(post: Post): Post {
    const { reply_to, quote_of, group_id, visibility, reply_policy } = this.getState().content;
    this.end({ content: { ...blank(), reply_to, quote_of, group_id, visibility, reply_policy } });
    return post;
  }

  private fail(error: unknown): undefined {
    let { content } = this.getState();
    // An upload may have expired, and only a new one can mend that.
    if (hasCode(error, "invalid_media")) content = withFiles(content, ({ mediaId: _, ...file }) => file);
    // The server has tied the key to a body that will not be sent again.
    if (hasCode(error, "invalid_media", "idempotency_conflict"))
      content = { ...content, idempotencyKey: newIdempotencyKey() };
    this.end({ content, error });
  }

  private end(change: Partial<DraftState>): void {
    this.attempt = undefined;
    this.setState({ ...change, isSending: false });
  }
}
