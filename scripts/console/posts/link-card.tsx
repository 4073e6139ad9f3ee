import type { VNode } from "preact";
import type { Link } from "../../../client/src/index.ts";
import { OUTWARD } from "./linked-text.tsx";
import { hasExpired } from "./post-images.tsx";

/** The author wrote the title, so the host that the link really opens is always shown, in its ASCII form. */
export function LinkCard({ link, onExpired }: { link: Link; onExpired?(): void }): VNode | null {
  const { title, description, image } = link;
  const address = URL.parse(link.url);
  if (address?.protocol !== "https:" && address?.protocol !== "http:") return null;
  return (
    <a class="link-card" href={address.href} {...OUTWARD}>
      {image?.url && (
        <img
          src={image.thumbnail_url ?? image.url}
          alt={image.alt ?? ""}
          loading="lazy"
          onError={() => hasExpired(image.url) && onExpired?.()}
        />
      )}
      <span>
        <small>{address.host}</small>
        <bdi class="title">{title}</bdi>
        {description && <bdi class="hint">{description}</bdi>}
      </span>
    </a>
  );
}
