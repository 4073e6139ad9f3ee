import { useQuery } from "@tanstack/preact-query";
import { useMemo } from "preact/hooks";
import { type CallOptions, FanfareError, PagedList } from "../../../client/src/index.ts";
import type { OpenList } from "../shell/page-lists.ts";

/** Unlike the 404 of a stack that lacks the route, that of something which is not shown has a code. */
function nullIfNotShown(error: unknown): null {
  if (error instanceof FanfareError && error.code === "not_found") return null;
  throw error;
}

interface Reading<Value> {
  /** Undefined until it is known, and null if it is not shown. */
  readonly value: Value | null | undefined;
  readonly error: unknown;
  onRetry(): void;
}

/** One thing, as someone who is signed out sees it. */
export function usePublic<Value>(
  key: readonly string[],
  read: (options: CallOptions) => Promise<Value>,
): Reading<Value> {
  const { data, error, refetch } = useQuery({
    queryKey: ["public", ...key],
    queryFn: ({ signal }) => read({ signal }).catch(nullIfNotShown),
    gcTime: 0,
  });
  return { value: data, error, onRetry: refetch };
}

/** A list needs no store, which belongs to a user. A ranked one is read only once, since its order would change. */
export function usePublicList<Item>(
  open: OpenList<Item>,
  keyOf: (item: Item) => string,
  { isRanked = false } = {},
): PagedList<Item> {
  const checkItems = isRanked ? async () => {} : undefined;
  return useMemo(
    () =>
      new PagedList((cursor, signal, limit) => open({ signal, limit }).page(cursor), keyOf, { checkItems }),
    [],
  );
}
