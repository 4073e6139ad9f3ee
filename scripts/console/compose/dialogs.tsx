import type { Post } from "../../../client/src/index.ts";
import { QuotedPost } from "../posts/post-body.tsx";
import { linkTo, place } from "../routing.ts";
import { holdInView } from "../shell/scroll-memory.ts";
import { closeDialog, openDialog } from "../ui/dialog.tsx";
import { announce } from "../ui/toast.tsx";
import { Composer } from "./composer.tsx";

function finish({ post_id, reply_to }: Post): void {
  closeDialog();
  if (reply_to === place.value.subject) holdInView(post_id);
  const view = { label: "View", run: () => location.assign(linkTo("post", post_id)) };
  announce(`Your ${reply_to ? "reply" : "quote"} is posted.`, view);
}

export function openReply(post: Post): void {
  const target = { reply_to: post.post_id };
  openDialog(
    "Reply",
    <>
      <QuotedPost post={post} />
      <Composer
        label="Your reply"
        placeholder="Write your reply"
        verb="Reply"
        target={target}
        autofocus
        onPosted={finish}
      />
    </>,
  );
}

/** A quote of a group's post that is not public stays in that group. */
export function openQuote(post: Post): void {
  const group = post.restricted ? post.group : null;
  const target = { quote_of: post.post_id, group_id: group?.group_id };
  openDialog(
    group ? `Quote in ${group.name}` : "Quote",
    <Composer label="Your quote" placeholder="Add your own words" target={target} autofocus onPosted={finish}>
      <QuotedPost post={post} />
    </Composer>,
  );
}
