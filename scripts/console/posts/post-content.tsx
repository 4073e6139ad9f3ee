import type { VNode } from "preact";
import type { Post } from "../../../client/src/index.ts";
import { LinkCard } from "./link-card.tsx";
import { LinkedText } from "./linked-text.tsx";
import { PollView } from "./poll-view.tsx";
import { PostImages } from "./post-images.tsx";
import { PostVideo } from "./post-video.tsx";
import type { Words } from "./text-pieces.ts";

type Content = Words & Partial<Pick<Post, "media" | "link" | "poll">>;

interface Props {
  readonly content: Content;
  /** Reads the post again, for new signed addresses. */
  reload?(): Promise<Post | undefined>;
  onVote?(choices: readonly number[]): void;
}

/** All that a post says. A moderator's evidence may lack any part. */
export function PostContent({ content, reload, onVote }: Props): VNode {
  const { media = [], link, poll } = content;
  const video = media.find(({ type }) => type === "video");
  const renewVideo = async () => (await reload?.())?.media.find(({ type }) => type === "video")?.url;
  return (
    <>
      <LinkedText words={content} />
      {video && <PostVideo key={video.media_id} video={video} renew={renewVideo} />}
      <PostImages images={media.filter((each) => each !== video)} onExpired={reload} />
      {poll && <PollView poll={poll} onVote={onVote} />}
      {link && <LinkCard link={link} onExpired={reload} />}
    </>
  );
}
