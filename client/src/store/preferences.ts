import type { FanfareClient } from "../client.ts";
import type { Preferences, PreferencesUpdate } from "../types.ts";
import type { Freshness, StoreEvent } from "./freshness.ts";
import { Resource, type ResourceState } from "./resource.ts";

type Change = (current: Preferences) => PreferencesUpdate;

/** What the server makes of an update. */
function updated(current: Preferences, update: PreferencesUpdate): Preferences {
  const { muted_words = current.muted_words, custom = current.custom } = update;
  const switches = (name: "notifications" | "push") =>
    update[name] === null ? {} : { ...current[name], ...update[name] };
  return {
    muted_words: muted_words ?? [],
    custom,
    notifications: switches("notifications"),
    push: switches("push"),
  };
}

/** The user's preferences. A change shows at once, and a failure takes back that change alone. */
export class UserPreferences extends Resource<Preferences> {
  private pending: readonly Change[] = [];
  private view?: { readonly of: object; readonly state: ResourceState<Preferences> };

  constructor(
    freshness: Freshness,
    private readonly client: FanfareClient,
  ) {
    super(freshness, "preferences", () => client.getPreferences());
  }

  /** A field or a type that is left out is kept. */
  update(update: PreferencesUpdate): Promise<void> {
    const event = update.muted_words === undefined ? "preferences" : "mutedWords";
    return this.send(
      event,
      () => update,
      async () => update,
    );
  }

  /** The API replaces the whole list, so this reads it first, and keeps the words that another device has added. */
  setWordMuted(word: string, isOn: boolean): Promise<void> {
    const change: Change = ({ muted_words }) => ({
      muted_words: [...muted_words.filter((each) => each !== word), ...(isOn ? [word] : [])],
    });
    return this.send("mutedWords", change, () => this.client.getPreferences().then(change));
  }

  protected override currentState(): ResourceState<Preferences> {
    if (this.view?.of !== this.state) {
      const { value } = this.state;
      const shown = value && this.pending.reduce((each, change) => updated(each, change(each)), value);
      this.view = { of: this.state, state: { ...this.state, value: shown } };
    }
    return this.view.state;
  }

  /** Writes take turns with each other and with reads, so no answer can overtake another. */
  private send(event: StoreEvent, change: Change, prepare: () => Promise<PreferencesUpdate>): Promise<void> {
    this.pending = [...this.pending, change];
    this.setState({});
    return this.inTurn(async () => {
      let { value } = this.state;
      try {
        value = await this.freshness.write(event, async () => this.client.updatePreferences(await prepare()));
      } finally {
        this.pending = this.pending.filter((each) => each !== change);
        this.setState({ value });
      }
    });
  }
}
