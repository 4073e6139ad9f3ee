import { FanfareError } from "../error.ts";
import type { AnyPage } from "../pager.ts";
import { pause, withTimeout } from "../waiting.ts";
import { Freshness, type Topic } from "./freshness.ts";
import { Query } from "./query.ts";
import { hasCode } from "./refusals.ts";

export interface ListState<Item> {
  readonly items: readonly Item[];
  /**
   * `ready`: there may be more to load. `failed`: `loadMore` tries again.
   * `expired`: the list cannot go on from here, and `refresh` starts it again.
   */
  readonly status: "ready" | "loading" | "ended" | "failed" | "expired";
  readonly error?: unknown;
  /** Where the next page starts. */
  readonly cursor?: string;
}

/** `limit` is the number of items that the list would like. */
export type PageReader<Item> = (
  cursor: string | undefined,
  signal: AbortSignal,
  limit: number,
) => Promise<AnyPage<Item>>;

interface ListSetup<Item> {
  readonly freshness?: Freshness;
  readonly topic?: Topic;
  /** Shown until the first read. */
  readonly items?: readonly Item[];
  /** Whether a `read` from the top has gone down as far as the `loaded` items that it replaces. */
  hasReached?(read: readonly Item[], loaded: readonly Item[]): boolean;
  /** Gives the items to keep from such a read, in their order. There is no `loaded` after a `refresh`. */
  arrange?(read: readonly Item[], loaded: readonly Item[] | undefined, askedAt: number): readonly Item[];
  /** For a list that cannot be read twice in the same order: it runs in place of a second read from the top. */
  checkItems?(loaded: readonly Item[], signal: AbortSignal): Promise<void>;
}

const PAGE_SIZE = 20;
const MAX_PAGE_SIZE = 100;
/** How many new items a second read goes through in search of the reader's place. */
const MAX_NEW_ITEMS = 300;
const STALLED_PAUSE_MS = 1000;
const MAX_STALLS = 10;

/** The pages of any list, joined, with each item once. */
export class PagedList<Item> extends Query<ListState<Item>> {
  /** When the last good read from the top began. */
  readAt = performance.now();
  private abort = new AbortController();
  private loadingMore?: Promise<void>;

  constructor(
    private readonly readPage: PageReader<Item>,
    private readonly keyOf: (item: Item) => string,
    private readonly setup: ListSetup<Item> = {},
  ) {
    const { freshness = new Freshness(), topic = "other", items = [] } = setup;
    super({ items, status: "ready" }, freshness, topic);
  }

  /** Loads at least one more item, or reaches the end. Calls that overlap share a request. A failure goes in the state. */
  loadMore(): Promise<void> {
    const { items, status } = this.getState();
    if (status === "ended" || status === "expired") return Promise.resolve();
    this.loadingMore ??= this.inTurn(() => this.growPast(items.length))
      .catch(() => {})
      .finally(() => (this.loadingMore = undefined));
    return this.loadingMore;
  }

  /** Starts again from the first page. The old items stay until it has come. A failure goes in the state. */
  refresh(): Promise<void> {
    this.abort.abort();
    return this.inTurn(() => {
      this.abort = new AbortController();
      this.markStale();
      return this.readFromTop();
    }).catch(() => {});
  }

  /** Drops an item that the user has dealt with. */
  remove(item: Item): void {
    this.setState({ items: this.state.items.filter((each) => this.keyOf(each) !== this.keyOf(item)) });
  }

  /** A list can go stale while it has no subscriber, and nothing tells it so. */
  protected override currentState(): ListState<Item> {
    if (this.state.status === "ended" && this.isStale) this.state = { ...this.state, status: "ready" };
    return this.state;
  }

  protected readAgain(): Promise<void> {
    const { checkItems } = this.setup;
    const { items, cursor } = this.state;
    if (!checkItems || items.length === 0) return this.readFromTop(items);
    return this.attempt(async () => {
      await this.replacing(() => checkItems(items, this.abort.signal));
      return { status: cursor ? "ready" : "ended", error: undefined };
    });
  }

  private async growPast(count: number): Promise<void> {
    if (this.isStale) await this.readAgain();
    const { items, cursor } = this.state;
    if (cursor && items.length <= count) await this.readNextPage(cursor);
    // Earlier pages may have changed since they were read, so only a read from the top can end a list.
    if (!this.state.cursor && this.getState().status !== "ended") await this.readAgain();
  }

  private readNextPage(start: string): Promise<void> {
    this.setState({ status: "loading", error: undefined });
    return this.attempt(async () => {
      const { items, cursor } = await this.readStretch(start);
      return {
        items: this.unique([...this.state.items, ...items]),
        cursor,
        status: cursor ? "ready" : "loading",
      };
    });
  }

  private readFromTop(loaded?: readonly Item[]): Promise<void> {
    const askedAt = performance.now();
    return this.attempt(async () => {
      const reading = this.replacing(() => this.readStretch(undefined, loaded));
      if (this.isStale) this.setState({ status: "loading", error: undefined });
      const { items: read, cursor, isPartial } = await reading;
      const items = this.setup.arrange?.(read, loaded, askedAt) ?? read;
      this.readAt = askedAt;
      return { items, cursor, status: cursor || isPartial ? "ready" : "ended", error: undefined };
    });
  }

  /** Puts the outcome of a read in the state, unless `refresh` has cut it short. */
  private async attempt(read: () => Promise<Partial<ListState<Item>>>): Promise<void> {
    const { signal } = this.abort;
    try {
      this.setState(await read());
    } catch (error) {
      if (signal.aborted) return;
      const status = hasCode(error, "cursor_expired", "invalid_cursor") ? "expired" : "failed";
      // A 404 means that the whole list is gone or hidden, as when its owner has blocked the user.
      const isGone = hasCode(error, "not_found");
      this.setState({ status, error, ...(isGone && { items: [], cursor: undefined }) });
      throw error;
    }
  }

  /** Reads at least one item, and enough to replace those that are `loaded`. It goes past empty pages. */
  private async readStretch(start: string | undefined, loaded: readonly Item[] = []) {
    const { signal } = this.abort;
    // A list that had reached its end asks for a page more, so that it finds the end again.
    const count = loaded.length > 0 && !this.state.cursor ? loaded.length + PAGE_SIZE : loaded.length;
    let items: Item[] = [];
    let cursor = start;
    for (let stalls = 0; stalls < MAX_STALLS; ) {
      const limit = Math.min(Math.max(count - items.length, PAGE_SIZE), MAX_PAGE_SIZE);
      const page = await withTimeout((cut) => this.readPage(cursor, cut, limit), Infinity, signal);
      const isPartial = page.partial === true;
      // A partial page is better than none, but it must not replace items that it may merely lack.
      if (isPartial && (count > 0 || page.items.length === 0)) {
        if (page.items.length === 0) cursor = page.next_cursor ?? cursor;
        stalls++;
        await pause(STALLED_PAUSE_MS, signal);
        continue;
      }
      items = this.unique([...items, ...page.items]);
      cursor = page.next_cursor ?? undefined;
      const isFarEnough =
        count === 0 ||
        items.length >= count + MAX_NEW_ITEMS ||
        (this.setup.hasReached?.(items, loaded) ?? true);
      if (!cursor || (items.length >= Math.max(count, 1) && isFarEnough)) return { items, cursor, isPartial };
    }
    throw new FanfareError("The list cannot be read just now", 503, "unavailable");
  }

  private unique(items: readonly Item[]): Item[] {
    return [...new Map(items.map((item) => [this.keyOf(item), item])).values()];
  }
}
