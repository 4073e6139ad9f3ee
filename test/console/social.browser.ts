// These share one stack, since starting one takes longer than most of them do.
import "./app/conversations.ts";
import "./app/people.ts";
import "./app/notifications.ts";
import "./app/moderation.ts";
import "./app/audiences.ts";
import "./app/groups.ts";
import "./app/post-parts.ts";
