const thisYear = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });
const otherYear = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

/** Never rounded, so that two counts that differ look different. */
export function count(value: number): string {
  return value.toLocaleString("en");
}

export function counted(value: number, noun: string, plural = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : plural}`;
}

export function age(time: string, now: number): string {
  const date = new Date(time);
  const minutes = Math.floor((now - date.getTime()) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h`;
  return (date.getFullYear() === new Date(now).getFullYear() ? thisYear : otherYear).format(date);
}

export function duration(ms: number): string {
  const minutes = Math.max(1, Math.round(ms / 60_000));
  if (minutes < 60) return counted(minutes, "minute");
  const hours = Math.round(minutes / 60);
  return hours < 24 ? counted(hours, "hour") : counted(Math.round(hours / 24), "day");
}
