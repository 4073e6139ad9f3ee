import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { limits } from "../../../lambdas/contract/limits.ts";
import { useDebounced } from "../use-debounced.ts";
import { Icon } from "./icon.tsx";

interface Props {
  readonly label: string;
  readonly placeholder: string;
  readonly initial?: string;
  readonly maxLength?: number;
  readonly takesFocus?: boolean;
  /** Called at each pause in the typing. */
  onSearch(query: string): void;
}

export function SearchField({
  label,
  placeholder,
  initial = "",
  maxLength = limits.labelLength,
  takesFocus,
  onSearch,
}: Props): VNode {
  const [typed, setTyped] = useState(initial);
  const input = useRef<HTMLInputElement>(null);

  useLayoutEffect(() => {
    if (takesFocus) input.current?.focus();
  }, []);

  const query = useDebounced(typed.trim());
  useEffect(() => onSearch(query), [query]);

  return (
    <search class="card search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={placeholder}
        maxLength={maxLength}
        autocomplete="off"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </search>
  );
}
