import { filePartOf, formOf, type ImageFile } from "../images.ts";
import type { CreateUploadOptions, Upload, UploadOptions, VideoUploadOptions } from "../types.ts";
import { Methods } from "./methods.ts";

export class MediaMethods extends Methods {
  createUpload(
    contentType: string,
    { alt, poster_media_id, ...options }: CreateUploadOptions = {},
  ): Promise<Upload> {
    return this.http.call("POST", "/v1/media", {
      ...options,
      body: { content_type: contentType, alt, poster_media_id },
    });
  }

  /** Uploads a JPEG, PNG, WebP or GIF, and gives the id for `media_ids` or `avatar_media_id`. */
  uploadImage(image: Blob | ImageFile, options: UploadOptions = {}): Promise<string> {
    return this.uploadFile(image, options);
  }

  /** Uploads an MP4 or a QuickTime file with its poster, and gives the id for `media_ids`. */
  async uploadVideo(
    video: Blob | ImageFile,
    { poster, ...options }: VideoUploadOptions = {},
  ): Promise<string> {
    const poster_media_id = poster && (await this.uploadImage(poster, { signal: options.signal }));
    return this.uploadFile(video, { ...options, poster_media_id });
  }

  private async uploadFile(source: Blob | ImageFile, options: CreateUploadOptions): Promise<string> {
    const file = filePartOf(source);
    const { media_id, upload } = await this.createUpload(source.type, options);
    await this.http.submit(upload.url, formOf(upload.fields, file), options);
    return media_id;
  }
}
