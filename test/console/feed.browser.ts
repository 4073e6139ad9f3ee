// These share one stack, since starting one takes longer than most of them do.
import "./app/main-path.ts";
import "./app/writing.ts";
import "./app/scrolling.ts";
import "./app/arrivals.ts";
import "./app/failures.ts";
import "./app/returning.ts";
import "./app/fitting.ts";
import "./app/discovery.ts";
import "./app/preferences.ts";
