import { del, delMany, get, set } from "idb-keyval";
import type { Draft, DraftContent, DraftImage, FanfareStore } from "../../../client/src/index.ts";
import { readJson, writeJson } from "../storage.ts";
import { report } from "../ui/toast.tsx";

/** What a draft answers or quotes, and the group that it is for. A plain post has none of these. */
export type DraftTarget = Pick<DraftContent, "reply_to" | "quote_of" | "group_id">;

/** A draft that an earlier version kept has only a list of images. */
type SavedFiles = Pick<DraftContent, "images" | "video" | "linkImage"> | DraftImage[];

const NAMESPACE_STORAGE_KEY = "fanfare.own-drafts";

const keysUnder = (prefix: string): string[] =>
  Object.keys(localStorage).filter((key) => key.startsWith(prefix));

/** Takes a lock until the tab closes or reloads. False if another tab has it. */
function tryLock(name: string): Promise<boolean> {
  return new Promise((resolve) => {
    void navigator.locks.request(name, { ifAvailable: true }, (lock) => {
      resolve(lock !== null);
      return lock && new Promise(() => {});
    });
  });
}

/** The tab's own namespace from before a reload, or else one that a closed tab left drafts in, or else a new one. */
async function claimNamespace(userPrefix: string): Promise<string> {
  const own = sessionStorage.getItem(NAMESPACE_STORAGE_KEY);
  const inUse = keysUnder(userPrefix).map((key) => key.replace(/,[^,]*,[^,]*$/, ""));
  let namespace = userPrefix + crypto.randomUUID();
  for (const candidate of [...inUse.filter((each) => each === own), ...inUse, namespace]) {
    namespace = candidate;
    if (await tryLock(namespace)) break;
  }
  sessionStorage.setItem(NAMESPACE_STORAGE_KEY, namespace);
  return namespace;
}

/**
 * One draft for each target, kept in the browser until it is posted. Files do not fit in localStorage, so they go in
 * IndexedDB. Each tab has a namespace of keys to itself, so that no tab writes over another's drafts.
 */
export class Drafts {
  private readonly open = new Map<string, Draft>();

  private constructor(
    private readonly store: FanfareStore,
    private readonly userPrefix: string,
    private readonly namespace: string,
  ) {}

  static async of(store: FanfareStore, userId: string): Promise<Drafts> {
    const userPrefix = `fanfare.draft ${JSON.stringify(userId)}`;
    return new Drafts(store, userPrefix, await claimNamespace(userPrefix));
  }

  for(target: DraftTarget): Draft {
    const key = [this.namespace, target.reply_to ?? target.group_id, target.quote_of].join();
    const draft = this.open.get(key) ?? this.restore(key, target);
    this.open.set(key, draft);
    return draft;
  }

  discardAll(): Promise<void> {
    const keys = keysUnder(this.userPrefix);
    for (const key of keys) localStorage.removeItem(key);
    return delMany(keys);
  }

  private restore(key: string, target: DraftTarget): Draft {
    const saved = readJson<Partial<DraftContent>>(localStorage, key);
    // The tab keeps the audience of an empty draft too, or what is typed after a reload would go to everyone.
    const audienceKey = key.replace(this.namespace, () => this.userPrefix);
    const audience = readJson<Partial<DraftContent>>(sessionStorage, audienceKey);
    const draft = this.store.draft({ ...(saved ?? audience), ...target });
    if (saved)
      get<SavedFiles>(key).then(
        (files) => files && draft.update(Array.isArray(files) ? { images: files } : files),
        report,
      );

    let last = draft.getState().content;
    draft.subscribe(() => {
      const { content } = draft.getState();
      const { images, video, linkImage, ...words } = content;
      const { visibility, reply_policy } = words;
      const hasFiles = images.length > 0 || Boolean(video || linkImage);
      writeJson(localStorage, key, words.text || words.link || words.poll || hasFiles ? words : undefined);
      writeJson(sessionStorage, audienceKey, { visibility, reply_policy });
      const hasOtherImages = images !== last.images && images.length + last.images.length > 0;
      if (hasOtherImages || video !== last.video || linkImage !== last.linkImage)
        (hasFiles ? set(key, { images, video, linkImage }) : del(key)).catch(report);
      last = content;
    });
    return draft;
  }
}
