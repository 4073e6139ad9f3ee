import { z } from "zod";
import { digest } from "../../contract/ids.ts";
import { type MediaOwner, type MediaPath, mediaPath } from "../../media/storage/media-paths.ts";
import { imageLine, type MediaLine } from "./line-fields.ts";

export const avatarLine = imageLine.extend({
  slot: z
    .string()
    .regex(/^avatar_[\w-]{1,32}$/, "is not a slot from an export")
    .nullish(),
});

// An image's path follows from its line alone, so a second run writes over the first one's objects.

export const mediaIdOfLine = ({ media_id, file }: MediaLine): string => media_id ?? `m_${digest(file, 22)}`;

export function pathOfAvatar(owner: MediaOwner, line: z.output<typeof avatarLine>): MediaPath {
  return mediaPath(owner, line.slot ?? `avatar_${digest(line.file, 8)}`, mediaIdOfLine(line));
}
