import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { LinkImage, Post } from "../../../client/src/index.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { isBlank } from "../../../lambdas/contract/visible-text.ts";
import { useSession } from "../session.ts";
import { useStored } from "../storage.ts";
import { CharactersLeft, fits } from "../ui/characters-left.tsx";
import { closeDialog, openDialog } from "../ui/dialog.tsx";
import { Form, submitOnShortcut } from "../ui/form.tsx";
import { ScopeFields, scopeOf } from "../ui/scope-fields.tsx";
import { Failure, Waiting } from "../ui/status.tsx";
import { Attachment, Attachments } from "./attachments.tsx";
import { AudienceFields } from "./audience-fields.tsx";
import { LinkFields, NEW_LINK } from "./link-fields.tsx";
import { type AddedFiles, type Changes, editOf, isKept, linkAfter } from "./post-edit.ts";
import { ignoreEnter, MediaButton, PartToggle, WarningField } from "./tools.tsx";
import { useAttaching } from "./use-attaching.ts";

const NO_CHANGES: Changes = {};
const NO_FILES: AddedFiles = { images: [] };

function Editor({ post }: { post: Post }): VNode {
  const { store, client } = useSession();
  // The tab keeps the changes if the dialog is closed, but not the files.
  const [changes = NO_CHANGES, setChanges] = useStored<Changes>(`fanfare.changes ${post.post_id}`);
  const [added, setAdded] = useState(NO_FILES);
  const change = (more: Changes): void => setChanges({ ...changes, ...more });
  const addFiles = (more: Partial<AddedFiles>): void => setAdded((earlier) => ({ ...earlier, ...more }));

  const {
    text = post.text,
    content_warning: warning = post.content_warning,
    scope = scopeOf(post),
  } = changes;
  const link = linkAfter(post, changes);
  const kept = post.media.filter(({ media_id }) => isKept(changes, media_id));
  const { attach, isReading, fault } = useAttaching(added, addFiles, kept);
  const hasFiles = added.images.length > 0 || Boolean(added.video);
  const saysSomething =
    !isBlank(text) || kept.length > 0 || hasFiles || Boolean(post.custom || link || post.poll);
  const isChanged =
    hasFiles || Boolean(added.linkImage) || Object.values(changes).some((value) => value !== undefined);

  function forget(): void {
    setChanges(undefined);
    setAdded(NO_FILES);
  }

  const latest = useRef({ changes, added, isOpen: true });
  Object.assign(latest.current, { changes, added });
  useEffect(
    () => () => {
      latest.current.isOpen = false;
    },
    [],
  );

  async function save(): Promise<void> {
    const edit = await editOf(client, post, changes, added);
    if (Object.values(edit).some((value) => value !== undefined)) await store.editPost(post.post_id, edit);
    // The user may have changed more meanwhile, or closed it and gone on typing in a new one.
    if (latest.current.changes !== changes || latest.current.added !== added || !latest.current.isOpen)
      return;
    forget();
    closeDialog();
  }

  const keptRow = ({ media_id, thumbnail_url, alt }: LinkImage, name: string): VNode => (
    <Attachment
      key={media_id}
      name={name}
      preview={thumbnail_url}
      alt={changes.alt?.[media_id] ?? alt}
      onDescribe={(typed) => change({ alt: { ...changes.alt, [media_id]: typed } })}
      onRemove={() => change({ removed: [...(changes.removed ?? []), media_id] })}
    />
  );

  return (
    <Form
      label="Edit post"
      verb="Save"
      isReady={saysSomething && !isReading && fits(text, limits.textLength)}
      onSubmit={save}
    >
      <textarea
        aria-label="Text"
        dir="auto"
        autofocus
        value={text}
        readOnly={post.poll !== null}
        onInput={({ currentTarget: { value } }) => change({ text: value === post.text ? undefined : value })}
        onKeyDown={submitOnShortcut}
      />
      <CharactersLeft text={text} limit={limits.textLength} />
      {post.poll && <small>A poll and its post’s text cannot be edited.</small>}
      <fieldset class="parts" onKeyDown={ignoreEnter}>
        {warning !== null && (
          <WarningField value={warning} onChange={(typed) => change({ content_warning: typed })} />
        )}
        {kept.map((media, index) =>
          keptRow(media, media.type === "video" ? "the video" : `image ${index + 1}`),
        )}
        <Attachments files={added} after={kept.length} onChange={addFiles} />
        {isReading && <Waiting />}
        {link && (
          <LinkFields
            link={link}
            image={added.linkImage}
            keptImage={
              post.link?.image &&
              isKept(changes, post.link.media_id) &&
              keptRow(post.link.image, "the link’s image")
            }
            onChange={(typed) => change({ link: typed })}
            onImage={(linkImage) => addFiles({ linkImage })}
          />
        )}
        {scope && <ScopeFields scope={scope} onChange={(typed) => change({ scope: typed })} />}
        {!post.reply_to && (
          <AudienceFields
            audience={{ ...post, ...changes }}
            isInGroup={post.group_id !== null}
            onChange={change}
          />
        )}
        {fault !== undefined && <Failure error={fault} />}
        <div class="part-toggles">
          <MediaButton onPick={attach} />
          <PartToggle
            icon="link"
            label="Add a link preview"
            isOn={link !== null}
            onChange={(isOn) => change({ link: isOn ? (linkAfter(post, {}) ?? NEW_LINK) : null })}
          />
          <PartToggle
            icon="warning"
            label="Add a content warning"
            isOn={warning !== null}
            onChange={(isOn) => change({ content_warning: isOn ? (post.content_warning ?? "") : null })}
          />
          <PartToggle
            icon="place"
            label="Add a place or category"
            isOn={Boolean(scope)}
            onChange={(isOn) => change({ scope: isOn ? (scopeOf(post) ?? {}) : null })}
          />
        </div>
      </fieldset>
      {isChanged && (
        <p class="hint">
          Your changes are not saved yet.{" "}
          <button type="button" class="link" onClick={forget}>
            Discard them
          </button>
        </p>
      )}
    </Form>
  );
}

export function openEditor(post: Post): void {
  openDialog("Edit post", <Editor post={post} />);
}
