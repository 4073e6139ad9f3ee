import { type EnvKey, envNames } from "../contract/env.ts";

export function env(key: EnvKey): string {
  const value = process.env[envNames[key]];
  if (!value)
    throw new Error(`${envNames[key]} is not set: the construct did not grant this function ${key}`);
  return value;
}

/** Whether the stack has the owner's event bus. */
export function publishesEvents(): boolean {
  return Boolean(process.env[envNames.publishEvents]);
}

/** Whether the stack pushes to phones. Only the upkeep function and the pusher are told. */
export function sendsPushes(): boolean {
  return Boolean(process.env[envNames.pushQueue]);
}

/** Whether this function has been granted a resource that only comes with a prop. */
export function isGranted(key: EnvKey): boolean {
  return Boolean(process.env[envNames[key]]);
}
