import { digest, type PostId } from "../../contract/ids.ts";

/** A compact set of posts: short hashes of their ids, joined into one string. It may hold a post by chance. */
export class Fingerprints {
  private readonly held: ReadonlySet<string>;

  /** `length` is that of one hash, at six bits a character. */
  constructor(
    private readonly length: number,
    readonly text = "",
  ) {
    this.held = new Set(text.match(new RegExp(`.{${length}}`, "g")));
  }

  get size(): number {
    return this.text.length / this.length;
  }

  has(id: PostId): boolean {
    return this.size > 0 && this.held.has(digest(id, this.length));
  }

  with(ids: readonly PostId[]): Fingerprints {
    return new Fingerprints(this.length, this.text + ids.map((id) => digest(id, this.length)).join(""));
  }
}
