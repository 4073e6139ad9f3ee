import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { FanfareError, type Trend, type TrendingOptions } from "../../../client/src/index.ts";
import { counted } from "../format.ts";
import { linkTo } from "../routing.ts";
import { useSession } from "../session.ts";
import { useStored } from "../storage.ts";
import { Choice } from "../ui/choice.tsx";
import { mistakeIn, type Scope, ScopeFields, settled } from "../ui/scope-fields.tsx";
import { useDebounced } from "../use-debounced.ts";
import { Sparkline } from "./sparkline.tsx";

const REFRESH_MS = 2000;

const windows = {
  "5m": "5 min",
  "15m": "15 min",
  "1h": "1 h",
  "12h": "12 h",
  "24h": "24 h",
  "7d": "7 d",
} as const;
const ranks = { authors: "Authors", posts: "Posts", rising: "Rising" } as const;
const NO_SCOPE: Scope = {};

function explain(failure: unknown): string {
  const status = failure instanceof FanfareError ? failure.status : undefined;
  if (status === 400) return "These filters cannot be used. Change the city or the category.";
  if (status === 429) return "Too many lists have been asked for. This one will load within a minute.";
  return "The stack is not answering with trends. Trying again…";
}

/** The `max_error` of a list that an upgrade is still recounting. */
const UNKNOWN_ERROR = 2 ** 31 - 1;

function doubtOf(maxError: number): string {
  if (maxError === UNKNOWN_ERROR) return "These counts are incomplete while the week is being recounted.";
  return `Each count may be off by up to ${counted(maxError, "post")}.`;
}

function TrendRow({ tag, display, posts, authors, series = [] }: Trend): VNode {
  return (
    <li>
      <a href={linkTo("tag", tag)}>
        <bdi class="name">#{display}</bdi>
        <small>
          {counted(posts, "post")} · {counted(authors, "author")}
        </small>
        <Sparkline values={series.map((point) => point.posts)} />
      </a>
    </li>
  );
}

function TrendRows({ query, isTyping }: { query: TrendingOptions; isTyping: boolean }): VNode {
  const { client } = useSession();
  const { data: list, error } = useQuery({
    queryKey: ["trends", query],
    queryFn: ({ signal }) => client.getTrending({ ...query, signal }),
    enabled: !isTyping,
    refetchInterval: REFRESH_MS,
  });
  return (
    <>
      {error && <p class="trouble-note">{explain(error)}</p>}
      {!list && !error && <p class="empty loading">Loading trends…</p>}
      {list?.items.length === 0 && (
        <p class="empty">Nothing is trending here. Widen the window, or start a burst.</p>
      )}
      <ol>
        {list?.items.map((trend) => (
          <TrendRow key={trend.tag} {...trend} />
        ))}
      </ol>
      {list && list.max_error > 0 && <small>{doubtOf(list.max_error)}</small>}
      {list && <small>Counted up to {new Date(list.as_of).toLocaleTimeString()}</small>}
    </>
  );
}

export function TrendsPanel(): VNode {
  const [window = "1h", setWindow] = useStored<keyof typeof windows>("fanfare.trends.window");
  const [rank = "authors", setRank] = useStored<keyof typeof ranks>("fanfare.trends.rank");
  const [scope = NO_SCOPE, setScope] = useStored<Scope>("fanfare.trends.scope");
  const query = { window, rank, ...settled(scope), limit: 10, series: true };
  // A place or category that nobody has asked for costs the server a computation, so half-typed ones are not sent.
  const isTyping = useDebounced(scope) !== scope;
  return (
    <section class="card panel trends" aria-label="Trending">
      <header>
        <h2>Trending</h2>
      </header>
      <Choice label="Window" options={windows} value={window} onChange={setWindow} />
      <Choice label="Rank by" options={ranks} value={rank} onChange={setRank} />
      <ScopeFields scope={scope} onChange={setScope} />
      {!mistakeIn(scope) && <TrendRows query={query} isTyping={isTyping} />}
    </section>
  );
}
