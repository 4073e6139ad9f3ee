import { discoveryRoutes } from "./routes/discovery.ts";
import { feedRoutes } from "./routes/feed.ts";
import { groupRoutes } from "./routes/groups.ts";
import { healthRoutes } from "./routes/health.ts";
import { liveRoutes } from "./routes/live.ts";
import { mediaRoutes } from "./routes/media.ts";
import { moderationRoutes } from "./routes/moderation.ts";
import { notificationRoutes } from "./routes/notifications.ts";
import { operatorRoutes } from "./routes/operators.ts";
import { peopleRoutes } from "./routes/people.ts";
import { pinRoutes } from "./routes/pins.ts";
import { postRoutes } from "./routes/posts.ts";
import { preferenceRoutes } from "./routes/preferences.ts";
import { reactionRoutes } from "./routes/reactions.ts";
import { relationRoutes } from "./routes/relations.ts";
import { searchRoutes } from "./routes/search.ts";
import { threadRoutes } from "./routes/threads.ts";
import { trendRoutes } from "./routes/trends.ts";

/** Every route, by its OpenAPI operation id. */
export const routes = {
  ...healthRoutes,
  ...postRoutes,
  ...searchRoutes,
  ...threadRoutes,
  ...reactionRoutes,
  ...pinRoutes,
  ...mediaRoutes,
  ...peopleRoutes,
  ...relationRoutes,
  ...groupRoutes,
  ...feedRoutes,
  ...discoveryRoutes,
  ...notificationRoutes,
  ...preferenceRoutes,
  ...liveRoutes,
  ...trendRoutes,
  ...operatorRoutes,
  ...moderationRoutes,
} as const;
