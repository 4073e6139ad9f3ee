import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Draft, DraftContent, Post } from "../../../client/src/index.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { isBlank } from "../../../lambdas/contract/visible-text.ts";
import type { DraftTarget } from "../account/drafts.ts";
import { remedyFor } from "../failures.ts";
import { useSession } from "../session.ts";
import { Avatar } from "../ui/avatar.tsx";
import { CharactersLeft, fits } from "../ui/characters-left.tsx";
import { submitOnShortcut } from "../ui/form.tsx";
import { postFieldsOf, type Scope, ScopeFields, scopeOf } from "../ui/scope-fields.tsx";
import { Failure, Waiting } from "../ui/status.tsx";
import { useObserved } from "../use-observed.ts";
import { Attachments } from "./attachments.tsx";
import { type Audience, AudienceFields } from "./audience-fields.tsx";
import { LinkFields, NEW_LINK } from "./link-fields.tsx";
import { NEW_POLL, PollFields } from "./poll-fields.tsx";
import { ignoreEnter, MediaButton, PartToggle, WarningField } from "./tools.tsx";
import { useAttaching } from "./use-attaching.ts";

interface Props {
  readonly label: string;
  readonly placeholder: string;
  readonly verb?: string;
  readonly target?: DraftTarget;
  readonly autofocus?: boolean;
  /** Why the user cannot post here. It takes the form's place, unless there is a draft that would be lost from sight. */
  readonly refusal?: ComponentChildren;
  /** Shown under the text, as a quoted post is. */
  readonly children?: ComponentChildren;
  onPosted?(post: Post): void;
}

function audienceOf({ visibility, reply_policy }: DraftContent): Audience {
  return { visibility: visibility ?? "public", reply_policy: reply_policy ?? "everyone" };
}

export function Composer({ label, placeholder, verb = "Post", target = {}, ...props }: Props): VNode {
  const { me, drafts } = useSession();
  const draft = drafts.for(target);
  const { content, isSending, error } = useObserved(draft);
  const { text, images, video, link, poll, content_warning: warning } = content;
  const update: Draft["update"] = (change) => draft.update(change);
  const [scope, setScope] = useState(() => scopeOf(content));
  const { attach, isReading, fault, clearFault } = useAttaching(content, update);
  const hasParts = images.length > 0 || Boolean(video || link || poll);
  const isBusy = isSending || isReading;
  const isReady = !isBusy && !props.refusal && fits(text, limits.textLength) && (!isBlank(text) || hasParts);

  function changeScope(typed: Scope | undefined): void {
    setScope(typed);
    update(postFieldsOf(typed));
  }

  async function send(event: Event): Promise<void> {
    event.preventDefault();
    if (!isReady) return;
    clearFault();
    const post = await draft.send();
    if (!post) return;
    setScope(undefined);
    props.onPosted?.(post);
  }

  if (props.refusal && !text && !hasParts) return <p class="empty">{props.refusal}</p>;
  return (
    <form class="composer" aria-label={label} onSubmit={send} onKeyDown={ignoreEnter}>
      <Avatar user={me} />
      <div>
        <textarea
          aria-label="Text"
          placeholder={placeholder}
          dir="auto"
          autofocus={props.autofocus}
          value={text}
          readOnly={isSending}
          onInput={(event) => update({ text: event.currentTarget.value })}
          onKeyDown={submitOnShortcut}
          onPaste={({ clipboardData: pasted }) =>
            !isSending && pasted?.files.length && attach([...pasted.files])
          }
        />
        {/* A change made now could not reach the post that is on its way. */}
        <fieldset class="parts" disabled={isSending}>
          {typeof warning === "string" && (
            <WarningField value={warning} onChange={(typed) => update({ content_warning: typed })} />
          )}
          <Attachments files={content} onChange={update} />
          {isReading && <Waiting />}
          {poll && <PollFields poll={poll} onChange={(changed) => update({ poll: changed })} />}
          {link && (
            <LinkFields
              link={link}
              image={content.linkImage}
              onChange={(changed) => update({ link: changed })}
              onImage={(linkImage) => update({ linkImage })}
            />
          )}
          {props.children}
          {scope && <ScopeFields scope={scope} onChange={changeScope} />}
          {!target.reply_to && (
            <AudienceFields
              audience={audienceOf(content)}
              isInGroup={Boolean(target.group_id)}
              onChange={update}
            />
          )}
        </fieldset>
        {props.refusal && (
          <p class="failure" role="alert">
            {props.refusal} Your draft is kept.
          </p>
        )}
        {fault !== undefined && <Failure error={fault} />}
        {error !== undefined && !props.refusal && (
          <Failure
            error={error}
            afterword={
              remedyFor(error) === "retry" ? `Press ${verb} again: it will not be posted twice.` : ""
            }
          />
        )}
        <footer>
          <fieldset class="part-toggles" disabled={isSending}>
            <MediaButton onPick={attach} />
            <PartToggle
              icon="poll"
              label="Add a poll"
              isOn={Boolean(poll)}
              onChange={(isOn) => update({ poll: isOn ? NEW_POLL : undefined })}
            />
            <PartToggle
              icon="link"
              label="Add a link preview"
              isOn={Boolean(link)}
              onChange={(isOn) => update({ link: isOn ? NEW_LINK : undefined, linkImage: undefined })}
            />
            <PartToggle
              icon="warning"
              label="Add a content warning"
              isOn={typeof warning === "string"}
              onChange={(isOn) => update({ content_warning: isOn ? "" : undefined })}
            />
            <PartToggle
              icon="place"
              label="Add a place or category"
              isOn={Boolean(scope)}
              onChange={(isOn) => changeScope(isOn ? {} : undefined)}
            />
          </fieldset>
          <CharactersLeft text={text} limit={limits.textLength} />
          {isSending && (
            <button type="button" class="link" onClick={() => draft.cancel()}>
              Cancel
            </button>
          )}
          <button type="submit" class="primary" aria-disabled={!isReady}>
            {isSending ? "Sending…" : verb}
          </button>
        </footer>
      </div>
    </form>
  );
}
