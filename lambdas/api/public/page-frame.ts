import { createHash } from "node:crypto";
import { html, raw } from "hono/html";
import { env } from "../../platform/config.ts";

/** What `html` makes. It escapes every value that is put into it, except other markup. */
export type Markup = ReturnType<typeof html>;

const STYLE = `
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --ink: #16191f; --soft: #565e6c; --line: #d5d9e0; }
@media (prefers-color-scheme: dark) {
  :root { --page: #101216; --card: #1a1d23; --ink: #e9ebef; --soft: #a3abb9; --line: #383e49; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 1rem/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
main, article { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.75rem; }
main { max-width: 38rem; margin: 0 auto; padding: clamp(0.75rem, 4vw, 3rem) 0.75rem; }
h1, p { margin: 0; }
h1 { font-size: 1rem; }
a { color: inherit; }
article { padding: 1rem; border: 1px solid var(--line); border-radius: 0.75rem; background: var(--card); overflow: hidden; }
article article { padding: 0.75rem; }
header { display: flex; align-items: center; gap: 0.75rem; }
.avatar { flex: none; width: 2.75rem; height: 2.75rem; border-radius: 50%; object-fit: cover; }
.name { font-weight: 700; }
.note { color: var(--soft); font-size: 0.9rem; }
.text { white-space: pre-wrap; unicode-bidi: plaintext; }
.option progress { display: block; width: 100%; }
summary { cursor: pointer; font-weight: 700; }
details > :not(summary) { margin-top: 0.75rem; }
.link { display: grid; gap: 0.25rem; padding: 0.75rem; border: 1px solid var(--line); border-radius: 0.5rem; text-decoration: none; }
.link img { width: 100%; max-height: 16rem; border-radius: 0.25rem; object-fit: cover; }
.shared > .text, .shared > details > .text { font-size: 1.2rem; }
.images { display: grid; grid-template-columns: repeat(auto-fit, minmax(40%, 1fr)); gap: 0.25rem; }
.images video { grid-column: 1 / -1; width: 100%; height: auto; max-height: 32rem; border-radius: 0.5rem; background: #000; }
.images img { display: block; width: 100%; height: 100%; max-height: 32rem; border-radius: 0.5rem; object-fit: cover; }
`;

const STYLE_HASH = createHash("sha256").update(STYLE).digest("base64");

/** A page may load its own style and this stack's media, and nothing else. */
export function pageHeaders(): Record<string, string> {
  const policy = [
    "default-src 'none'",
    `style-src 'sha256-${STYLE_HASH}'`,
    `img-src ${env("publicUrl")}`,
    `media-src ${env("publicUrl")}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return { "content-type": "text/html; charset=utf-8", "content-security-policy": policy.join("; ") };
}

export async function htmlDocument(title: string, head: Markup, main: Markup): Promise<string> {
  return String(
    await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
${head}
<style>${raw(STYLE)}</style>
</head>
<body><main>${main}</main></body>
</html>`,
  );
}
