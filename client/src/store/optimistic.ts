/** One of the user's choices about each post, such as whether they like it. */
interface Choice<Value> {
  /** Undefined if the store does not know it. */
  shown(postId: string): Value | undefined;
  show(postId: string, value: Value): void;
  send(postId: string, value: Value): Promise<void>;
}

interface Sending<Value> {
  wanted: Value;
  done?: Promise<void>;
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Shows a choice at once, and goes back to the last one that the server took if it takes no more. */
export class Optimistic<Value> {
  private readonly sending = new Map<string, Sending<Value>>();

  constructor(private readonly choice: Choice<Value>) {}

  set(postId: string, wanted: Value): Promise<void> {
    const before = this.choice.shown(postId);
    const sending = this.sending.get(postId) ?? { wanted };
    sending.wanted = wanted;
    this.sending.set(postId, sending);
    this.choice.show(postId, wanted);
    sending.done ??= this.sendUntilAgreed(postId, sending, before);
    return sending.done;
  }

  /** One request at a time, so that quick taps cannot overtake each other. */
  private async sendUntilAgreed(postId: string, sending: Sending<Value>, before?: Value): Promise<void> {
    let stored = before;
    try {
      do {
        const { wanted } = sending;
        await this.choice.send(postId, wanted);
        stored = wanted;
      } while (!isSame(stored, sending.wanted));
    } catch (error) {
      if (stored !== undefined) this.choice.show(postId, stored);
      throw error;
    } finally {
      this.sending.delete(postId);
    }
  }
}
