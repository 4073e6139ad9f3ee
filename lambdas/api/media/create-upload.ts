import { admitWriter } from "../../accounts/auth/sign-in.ts";
import { randomToken } from "../../contract/ids.ts";
import { routes } from "../../contract/routes.ts";
import type { MediaContext } from "../../media/storage/media-client.ts";
import { createUploadForm } from "../../media/storage/upload-store.ts";
import { refuseBlockedWords, type ScreeningContext } from "../../moderation/screening.ts";
import { endpoint } from "../../platform/http/endpoint.ts";

export const createUpload = endpoint(
  routes.createUpload,
  async (ctx: MediaContext & ScreeningContext, { caller, body, now }) => {
    const owner = await admitWriter(ctx, caller, now);
    await refuseBlockedWords(ctx, { alt: body.alt ?? undefined });
    const mediaId = `m_${randomToken(22)}`;
    const upload = await createUploadForm(ctx, owner.key, mediaId, body);
    return { status: 201, body: { media_id: mediaId, upload } };
  },
);
