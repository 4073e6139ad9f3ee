import { upload, uploadRequest } from "../media.ts";
import type { Route } from "../route.ts";

export const mediaRoutes = {
  createUpload: {
    method: "POST",
    path: "/v1/media",
    summary: "Get a form to upload an image or a video with",
    servedBy: "posts-api",
    access: "user",
    body: uploadRequest,
    responses: { 201: upload },
    problems: ["content_refused"],
  },
} as const satisfies Record<string, Route>;
