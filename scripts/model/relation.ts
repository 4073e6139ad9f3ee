/**
 * A set of pairs, such as who follows whom, in the order in which they were added. A pair may have a value, such as
 * a like's kind. It is indexed from both ends, since a replay fills it with millions.
 */
export class Relation<From, To, Value = never> {
  private readonly bySource = new Map<From, Map<To, Value | undefined>>();
  private readonly byTarget = new Map<To, Set<From>>();

  /** A pair that is there already keeps its place, and takes the new value. */
  add(from: From, to: To, value?: Value): void {
    this.bySource.set(from, (this.bySource.get(from) ?? new Map<To, Value | undefined>()).set(to, value));
    this.byTarget.set(to, (this.byTarget.get(to) ?? new Set<From>()).add(from));
  }

  delete(from: From, to: To): void {
    this.bySource.get(from)?.delete(to);
    this.byTarget.get(to)?.delete(from);
  }

  deleteFrom(from: From): void {
    for (const to of this.from(from)) this.delete(from, to);
  }

  deleteTo(to: To): void {
    for (const from of this.to(to)) this.delete(from, to);
  }

  has(from: From, to: To): boolean {
    return this.bySource.get(from)?.has(to) ?? false;
  }

  get(from: From, to: To): Value | undefined {
    return this.bySource.get(from)?.get(to);
  }

  /** Of follows: those whom this user follows. */
  from(from: From): To[] {
    return [...(this.bySource.get(from)?.keys() ?? [])];
  }

  /** Of follows: this user's followers. */
  to(to: To): From[] {
    return [...(this.byTarget.get(to) ?? [])];
  }

  countTo(to: To): number {
    return this.byTarget.get(to)?.size ?? 0;
  }

  pairs(): [From, To][] {
    return [...this.bySource.keys()].flatMap((from) => this.from(from).map((to): [From, To] => [from, to]));
  }
}
