import { Fragment, type VNode } from "preact";
import { useStored } from "../storage.ts";
import { mistakeIn, type Scope, ScopeFields, settled } from "../ui/scope-fields.tsx";
import { useDebounced } from "../use-debounced.ts";

export type Filter = Pick<Scope, "country" | "category">;

export const NOTHING_POPULAR = "No post of the last two days is popular here.";

const NO_FILTER: Filter = {};

/** The fields for a country and a category, and under them whatever `children` makes of a finished filter. */
export function PopularFilter({ children }: { children(filter: Filter): VNode }): VNode {
  const [typed = NO_FILTER, setTyped] = useStored<Filter>("fanfare.explore.filter");
  const paused = useDebounced(typed);
  const { country, category } = settled(paused);
  return (
    <>
      <div class="card filter">
        <ScopeFields scope={typed} fields={["country", "category"]} onChange={setTyped} />
      </div>
      {!mistakeIn(paused) && (
        <Fragment key={`${country} ${category}`}>{children({ country, category })}</Fragment>
      )}
    </>
  );
}
