import type { VNode } from "preact";
import { foldTag } from "../../../lambdas/contract/folding.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { isBlank } from "../../../lambdas/contract/visible-text.ts";
import { PeopleList } from "../people/people-list.tsx";
import { amendPlace, currentTab, linkTo } from "../routing.ts";
import { useSession } from "../session.ts";
import { isWide } from "../shell/screen.ts";
import { Choice } from "../ui/choice.tsx";
import { LinkRow } from "../ui/link-row.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { SearchField } from "../ui/search-field.tsx";
import { PostResults, SearchHelp } from "./post-results.tsx";

const tabs = { people: "People", latest: "Latest posts", top: "Top posts" };

const COULD_BE_TAG = /^[#＃]?[^\s#＃@/?%.]+$/;

function PeopleResults({ query }: { query: string }): VNode {
  const { client } = useSession();
  const tag = foldTag(query);
  return (
    <>
      {COULD_BE_TAG.test(query) && (
        <div class="card rows">
          <LinkRow icon="trends" href={linkTo("tag", tag)} label={`Posts tagged #${tag}`} />
        </div>
      )}
      {!/^[#＃]/.test(query) && (
        <PeopleList
          label={`People who match ${query}`}
          whenEmpty={`No name or handle starts with “${query}”.`}
          open={(options) => client.searchUsers(query, options)}
        />
      )}
    </>
  );
}

function Suggestions(): VNode {
  const { client } = useSession();
  return (
    <>
      <h2 class="section-heading">Suggested for you</h2>
      <PeopleList
        label="Suggestions"
        whenEmpty="Nobody to suggest yet."
        open={(options) => client.listSuggestions(options)}
      />
    </>
  );
}

export function SearchPage({ query }: { query: string }): VNode {
  const tab = currentTab(tabs);
  const isEmpty = isBlank(query.replace(/^[@#＃]/, ""));
  return (
    <>
      <PageHeading title="Search" isTop />
      <SearchField
        label="Search"
        placeholder={tab === "people" ? "A name, @handle or #tag" : "Words in a post"}
        initial={query}
        maxLength={tab === "people" ? undefined : limits.searchLength}
        // On a phone that would put the keyboard over the suggestions.
        takesFocus={isWide.value && !query}
        onSearch={(subject) => amendPlace({ subject })}
      />
      <Choice label="Search for" options={tabs} value={tab} onChange={(next) => amendPlace({ tab: next })} />
      {tab === "people" && (isEmpty ? <Suggestions /> : <PeopleResults query={query} />)}
      {tab !== "people" && (isEmpty ? <SearchHelp /> : <PostResults query={query} order={tab} />)}
    </>
  );
}
