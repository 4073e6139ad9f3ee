import type { VNode } from "preact";
import { useId } from "preact/hooks";
import type { NewPost, Post } from "../../../client/src/index.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { beginsACountry, countries, countryCalled } from "./countries.ts";

export interface Scope {
  readonly country?: string;
  readonly city?: string;
  readonly category?: string;
}

interface Mistake {
  readonly field: keyof Scope;
  readonly message: string;
  /** More typing may mend it, so it is shown as a hint and not as an error. */
  readonly isUnfinished?: boolean;
}

const labels = { country: "Country", city: "City", category: "Category" } as const;

/** What was typed, as the API takes it. It is what the user meant only if `mistakeIn` finds nothing. */
export function settled({ country = "", city, category }: Scope): Scope {
  return {
    country: countryCalled(country)?.code,
    city: city?.trim() || undefined,
    category: category?.trim() || undefined,
  };
}

export function scopeOf({ geo, category }: Pick<NewPost, "geo" | "category">): Scope | undefined {
  if (!geo && !category) return undefined;
  return { country: geo?.country, city: geo?.city ?? undefined, category: category ?? undefined };
}

export function postFieldsOf(typed: Scope | null = null): Pick<Post, "geo" | "category"> {
  const { country, city, category = null } = settled(typed ?? {});
  return { geo: country ? { country, city } : null, category };
}

export function mistakeIn(typed: Scope): Mistake | undefined {
  const scope = settled(typed);
  if (!scope.country && typed.country?.trim()) {
    if (beginsACountry(typed.country))
      return {
        field: "country",
        message: "Finish the country’s name, or choose it from the list.",
        isUnfinished: true,
      };
    const message = `No country is called “${typed.country.trim()}”. Choose one from the list.`;
    return { field: "country", message };
  }
  if (scope.city && !scope.country) return { field: "country", message: "A city needs its country." };
  const field = (["city", "category"] as const).find(
    (name) => [...(scope[name] ?? "")].length > limits.labelLength,
  );
  return field && { field, message: `A ${field} can have at most ${limits.labelLength} characters.` };
}

const suggestions = countries.map(({ code, name }) => <option key={code} value={name} label={code} />);

interface Props {
  readonly scope: Scope;
  readonly fields?: readonly (keyof Scope)[];
  onChange(scope: Scope): void;
}

/** A mistake makes its field invalid, which keeps a form around these fields from being sent. */
export function ScopeFields({ scope, fields = ["country", "city", "category"], onChange }: Props): VNode {
  const id = useId();
  const mistake = mistakeIn(scope);
  const country = countryCalled(scope.country ?? "");
  return (
    <div class="scope-fields">
      {fields.map((name) => {
        const message = mistake?.field === name ? mistake.message : "";
        return (
          <input
            key={name}
            ref={(input) => input?.setCustomValidity(message)}
            name={name}
            aria-label={labels[name]}
            aria-invalid={Boolean(message) && !mistake?.isUnfinished}
            aria-describedby={message ? `${id}-mistake` : undefined}
            placeholder={labels[name]}
            list={name === "country" ? `${id}-countries` : undefined}
            autocomplete="off"
            value={scope[name] ?? ""}
            onInput={(event) => onChange({ ...scope, [name]: event.currentTarget.value })}
          />
        );
      })}
      <datalist id={`${id}-countries`}>{suggestions}</datalist>
      {country && (
        <small>
          In {country.name} ({country.code})
        </small>
      )}
      {mistake && (
        <p id={`${id}-mistake`} class={mistake.isUnfinished ? "hint" : "trouble-note"}>
          {mistake.message}
        </p>
      )}
    </div>
  );
}
