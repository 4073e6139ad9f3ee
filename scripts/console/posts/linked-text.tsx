import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Piece, piecesOf, type Words } from "./text-pieces.ts";

export const OUTWARD = { target: "_blank", rel: "noopener noreferrer nofollow" };

function show({ text, href }: Piece): VNode | string {
  if (!href) return text;
  return (
    <a href={href} {...(href.startsWith("#") ? {} : OUTWARD)}>
      {text}
    </a>
  );
}

export function LinkedText({ words }: { words: Words }): VNode | null {
  const pieces = useMemo(() => piecesOf(words).map(show), [words.text, words.mentions]);
  if (!words.text) return null;
  return (
    <p class="post-text" dir="auto">
      {pieces}
    </p>
  );
}
