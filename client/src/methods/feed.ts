import { deliver, type LiveOptions, type LiveUpdate, liveUpdates } from "../live.ts";
import type { Pager } from "../pager.ts";
import { type Arrivals, arrivals, FeedCursor, type PollOptions } from "../polling.ts";
import type { CallOptions, FeedOptions, FeedPage, LiveAddress, Marker } from "../types.ts";
import { NotificationMethods } from "./notifications.ts";

export class FeedMethods extends NotificationMethods {
  getFeed(options?: FeedOptions): Pager<FeedPage> {
    return this.list("/v1/feed", options);
  }

  /** Yields each post that arrives after a first page's `poll_cursor`, until `signal` aborts or a reset. */
  pollFeed(pollCursor: string, options: PollOptions = {}): AsyncGenerator<Arrivals, void> {
    return arrivals(this.feedCursor(pollCursor, options), options);
  }

  /** Like `pollFeed`, but it polls when a socket says so, and yields the count of unread notifications too. */
  live(pollCursor: string, options: LiveOptions = {}): AsyncGenerator<LiveUpdate, void> {
    return liveUpdates(
      (signal) => ({
        feed: this.feedCursor(pollCursor, { ...options, signal }),
        getAddress: async () => (await this.createLiveAddress({ signal })).url,
        getUnreadCount: async () => (await this.getUnreadCount({ signal })).count,
      }),
      options,
    );
  }

  /** `live` with a callback, for React Native. Resolves on an abort or after a reset, and rejects on a refusal. */
  listen(
    pollCursor: string,
    onUpdate: (update: LiveUpdate) => unknown,
    options?: LiveOptions,
  ): Promise<void> {
    return deliver(this.live(pollCursor, options), onUpdate);
  }

  createLiveAddress(options?: CallOptions): Promise<LiveAddress> {
    return this.http.call("POST", "/v1/live", options);
  }

  getMarker(options?: CallOptions): Promise<Marker> {
    return this.http.call("GET", "/v1/feed/marker", options);
  }

  setMarker(postId: string, options?: CallOptions): Promise<Marker> {
    return this.http.call("PUT", "/v1/feed/marker", { ...options, body: { post_id: postId } });
  }

  private feedCursor(pollCursor: string, { limit, reposts, signal }: PollOptions): FeedCursor {
    return new FeedCursor(pollCursor, (query) =>
      this.http.call("GET", "/v1/feed", { query: { ...query, limit, reposts }, signal }),
    );
  }
}
