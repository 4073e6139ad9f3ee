export type { ModerationRequest, ModerationVerdict } from "../lambdas/contract/moderator.ts";
export { Fanfare } from "./fanfare.ts";
export { FanfareStack, type FanfareStackProps } from "./fanfare-stack.ts";
export type { FanfareProps, SearchSize } from "./props.ts";
export type { FanfareSettings } from "./settings.ts";
