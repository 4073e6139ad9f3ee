// Counts the distinct accounts that have replied to a post, in 32 characters. Users' keys are hashes, so the lowest few
// tell how many there are (a "k minimum values" sketch), and two sketches merge exactly.

const KEPT = 8;
const PREFIX_LENGTH = 4;

/** What a sketch holds of a user. */
export function prefixOf(user: string): string {
  return user.slice(0, PREFIX_LENGTH);
}

export function prefixesIn(sketch = ""): string[] {
  return sketch.match(new RegExp(`.{${PREFIX_LENGTH}}`, "g")) ?? [];
}

/** From 0 to 1. */
function positionOf(prefix: string): number {
  return (Buffer.from(prefix, "base64url").readUIntBE(0, 3) + 1) / 2 ** 24;
}

/** Takes users' keys, or the prefixes in other sketches. */
export function sketchOf(users: readonly string[]): string | undefined {
  const lowest = [...new Set(users.map(prefixOf))].sort((a, b) => positionOf(a) - positionOf(b));
  return lowest.slice(0, KEPT).join("") || undefined;
}

/** Exact below eight, and usually within a factor of two beyond. */
export function writerCountOf(sketch: string | undefined): number {
  const prefixes = prefixesIn(sketch);
  const highest = prefixes[KEPT - 1];
  return highest ? Math.max(KEPT, Math.round((KEPT - 1) / positionOf(highest))) : prefixes.length;
}
