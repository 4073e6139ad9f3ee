import { filePartOf, formOf, type ImageFile } from "../images.ts";
import type { Upload, UploadOptions } from "../types.ts";
import { Methods } from "./methods.ts";

export class MediaMethods extends Methods {
  createUpload(contentType: string, { alt, ...options }: UploadOptions = {}): Promise<Upload> {
    return this.http.call("POST", "/v1/media", { ...options, body: { content_type: contentType, alt } });
  }

  /** Uploads a JPEG, PNG, WebP or GIF, and gives the id for `media_ids` or `avatar_media_id`. */
  async uploadImage(image: Blob | ImageFile, options: UploadOptions = {}): Promise<string> {
    const file = filePartOf(image);
    const { media_id, upload } = await this.createUpload(image.type, options);
    await this.http.submit(upload.url, formOf(upload.fields, file), options);
    return media_id;
  }
}
