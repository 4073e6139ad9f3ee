import { signal } from "@preact/signals";
import { rememberScroll } from "./shell/scroll-memory.ts";

const views = [
  "home",
  "tag",
  "post",
  "likes",
  "reposts",
  "user",
  "followers",
  "following",
  "explore",
  "search",
  "groups",
  "group",
  "manage",
  "notifications",
  "requests",
  "settings",
  "notification-settings",
  "muted-words",
  "muted",
  "blocked",
  "moderation",
  "inspect",
  "inspect-group",
  "trends",
  "pipeline",
] as const;

export type View = (typeof views)[number];

/** What the address's fragment says, as in `#user=ann&tab=replies`. */
export interface Place {
  readonly view: View;
  /** A tag, the id of a post, a user or a group, or what is searched for. */
  readonly subject: string;
  readonly tab: string;
  /** Names the entry of the browser's history, so that Back can find its page as it was left. */
  readonly visit: string;
}

export function linkTo(view: View, subject = "", tab = ""): string {
  return `#${new URLSearchParams({ [view]: subject, ...(tab && { tab }) })}`.replace(/=(?=&|$)/, "");
}

function currentPlace(isFirst = false): Place {
  if (!history.state?.visit) history.replaceState({ visit: crypto.randomUUID(), isFirst }, "");
  const fragment = new URLSearchParams(location.hash.slice(1));
  const view = views.find((each) => fragment.has(each)) ?? "home";
  return {
    view,
    subject: fragment.get(view) ?? "",
    tab: fragment.get("tab") ?? "",
    visit: history.state.visit,
  };
}

export const place = signal(currentPlace(true));

addEventListener("hashchange", () => {
  rememberScroll();
  place.value = currentPlace();
});

/** Changes the address within the same visit, as a tab or a search does. */
export function amendPlace(change: Partial<Pick<Place, "subject" | "tab">>): void {
  const { view, subject, tab } = { ...place.value, ...change };
  history.replaceState(history.state, "", linkTo(view, subject, tab));
  place.value = currentPlace();
}

/** The tab that the address names, or else the first. */
export function currentTab<Tab extends string>(tabs: Readonly<Record<Tab, string>>): Tab {
  const names = Object.keys(tabs) as [Tab, ...Tab[]];
  return names.find((name) => name === place.value.tab) ?? names[0];
}

/** Never leaves the console. */
export function goBack(): void {
  if (history.state?.isFirst) location.hash = linkTo("home");
  else history.back();
}
