import type { Step } from "./step.ts";
import { migrateImages } from "./steps/images.ts";
import { migrateNotifications } from "./steps/notifications.ts";
import { migratePost } from "./steps/posts.ts";
import { migrateReports } from "./steps/reports.ts";
import { migrateHiddenTag, migratePostTags } from "./steps/tags.ts";

/** Each item goes through them in this order. They cover every earlier format, so an upgrade may skip releases. */
export const steps: readonly Step[] = [
  migratePost,
  migratePostTags,
  migrateHiddenTag,
  migrateNotifications,
  migrateImages,
  migrateReports,
];
