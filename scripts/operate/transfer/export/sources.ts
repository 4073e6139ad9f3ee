import { asOneLine, isBlank } from "../../../../lambdas/contract/visible-text.ts";
import type { ThreadSource } from "../../../../lambdas/engagement/threads/find-roots.ts";
import type { Exporter } from "../../../../lambdas/records/transfer/transfer.ts";
import type { MediaSaver } from "./media-saver.ts";

/** What the lines of users and posts are made from, besides their items. */
export interface Sources extends Exporter {
  readonly images: MediaSaver;
  readonly threads: ThreadSource;
}

/** A stored label may be blank or span lines, which an import would refuse. */
export function labelOf(text: string | undefined): string | undefined {
  return text === undefined || isBlank(text) ? undefined : asOneLine(text);
}
