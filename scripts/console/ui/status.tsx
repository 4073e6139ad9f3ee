import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf, remedyFor } from "../failures.ts";

const SLOW_MS = 5000;

export function Waiting(): VNode {
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), SLOW_MS);
    return () => clearTimeout(timer);
  }, []);
  return <p class="empty waiting">{isSlow ? "Still waiting for the server…" : "Loading…"}</p>;
}

interface FailureProps {
  readonly error: unknown;
  /** In place of the usual words for the error. */
  readonly message?: string;
  readonly afterword?: string;
  /** Offered only where the same request could succeed. */
  onRetry?(): void;
  /** Offered otherwise. */
  onRestart?(): void;
}

function wayOnFrom({ error, onRetry, onRestart }: FailureProps): [string, () => void] | undefined {
  const remedy = remedyFor(error);
  if (remedy === "sign in") return ["Sign in again", () => location.reload()];
  if (remedy === "retry" && onRetry) return ["Try again", onRetry];
  return onRestart && ["Start again", onRestart];
}

/** What went wrong, and a button only if it can help. */
export function Failure(props: FailureProps): VNode {
  const [label, act] = wayOnFrom(props) ?? [];
  return (
    <div class="failure" role="alert">
      <p>
        {props.message ?? messageOf(props.error)} {props.afterword}
      </p>
      {act && (
        <button type="button" class="outlined" onClick={() => act()}>
          {label}
        </button>
      )}
    </div>
  );
}

interface ReadProps {
  /** Undefined until the first read has come. */
  readonly value: unknown;
  readonly error: unknown;
  onRetry?(): void;
}

/** Says that a read is still awaited, or that it failed. An older value may stay on show, but not without a warning. */
export function ReadStatus({ value, error, onRetry }: ReadProps): VNode | null {
  if (value === undefined)
    return <div class="card">{error ? <Failure error={error} onRetry={onRetry} /> : <Waiting />}</div>;
  if (!error) return null;
  return (
    <div class="card outdated">
      <Failure error={error} afterword="What you see may be out of date." onRetry={onRetry} />
    </div>
  );
}
