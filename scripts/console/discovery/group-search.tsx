import type { VNode } from "preact";
import { limits } from "../../../lambdas/contract/limits.ts";
import { isBlank } from "../../../lambdas/contract/visible-text.ts";
import { place } from "../routing.ts";
import { useStored } from "../storage.ts";
import { Choice } from "../ui/choice.tsx";
import { SearchField } from "../ui/search-field.tsx";
import { orders, PostResults, SearchHelp } from "./post-results.tsx";

export function GroupSearch({ groupId }: { groupId: string }): VNode {
  const key = `fanfare.search ${place.value.visit}`;
  const [query = "", setQuery] = useStored<string>(key);
  const [order = "latest", setOrder] = useStored<keyof typeof orders>(`${key} order`);
  return (
    <>
      <SearchField
        label="Search this group"
        placeholder="Search this group’s posts"
        initial={query}
        maxLength={limits.searchLength}
        onSearch={setQuery}
      />
      {isBlank(query) ? (
        <SearchHelp />
      ) : (
        <>
          <Choice label="Order" options={orders} value={order} onChange={setOrder} />
          <PostResults query={query} order={order} group_id={groupId} />
        </>
      )}
    </>
  );
}
