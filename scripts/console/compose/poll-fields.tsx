import type { VNode } from "preact";
import type { NewPoll } from "../../../client/src/index.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { duration } from "../format.ts";
import { Select } from "../ui/select.tsx";
import { RemoveButton } from "./tools.tsx";

const HOUR = 3600;
const DAY = 24 * HOUR;
const { minOptions, maxOptions, minSeconds, maxSeconds } = limits.poll;

const lengths = Object.fromEntries(
  [minSeconds, HOUR, 6 * HOUR, DAY, 3 * DAY, 7 * DAY, maxSeconds].map((seconds) => [
    seconds,
    duration(seconds * 1000),
  ]),
);

export const NEW_POLL: NewPoll = { options: ["", ""], closes_in_seconds: DAY };

export function PollFields({ poll, onChange }: { poll: NewPoll; onChange(poll: NewPoll): void }): VNode {
  const { options } = poll;
  const change = (more: Partial<NewPoll>): void => onChange({ ...poll, ...more });
  return (
    <fieldset class="part" aria-label="Poll">
      {options.map((option, index) => (
        <div key={index} class="attachment">
          <input
            aria-label={`Option ${index + 1}`}
            placeholder={`Option ${index + 1}`}
            dir="auto"
            required
            maxLength={limits.labelLength}
            value={option}
            onInput={(event) => change({ options: options.with(index, event.currentTarget.value) })}
          />
          {options.length > minOptions && (
            <RemoveButton
              what={`option ${index + 1}`}
              onClick={() => change({ options: options.toSpliced(index, 1) })}
            />
          )}
        </div>
      ))}
      <div class="buttons">
        {options.length < maxOptions && (
          <button type="button" class="outlined" onClick={() => change({ options: [...options, ""] })}>
            Add an option
          </button>
        )}
        <Select
          label="Open for"
          icon="clock"
          options={lengths}
          value={String(poll.closes_in_seconds)}
          onChange={(seconds) => change({ closes_in_seconds: Number(seconds) })}
        />
        <label>
          <input
            type="checkbox"
            checked={poll.multiple === true}
            onChange={(event) => change({ multiple: event.currentTarget.checked })}
          />
          Several choices
        </label>
      </div>
      <small>Once it is posted, neither the poll nor the text can be edited.</small>
    </fieldset>
  );
}
