import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Poll } from "../../../client/src/index.ts";
import { counted, duration } from "../format.ts";
import { now } from "../ui/age.tsx";
import { Icon } from "../ui/icon.tsx";

interface Props {
  readonly poll: Poll;
  /** Without it, the poll is only shown. */
  onVote?(choices: readonly number[]): void;
}

function choicesAfterTap({ my_choices, multiple }: Poll, index: number): number[] {
  if (my_choices.includes(index)) return my_choices.filter((each) => each !== index);
  return multiple ? [...my_choices, index] : [index];
}

/** A tap votes, changes the vote, or takes it back. Radio buttons would vote at each press of an arrow key. */
export function PollView({ poll, onVote }: Props): VNode {
  const { options, voters, multiple, closes_at, my_choices } = poll;
  const group = useRef<HTMLFieldSetElement>(null);
  const msLeft = Date.parse(closes_at) - now.value;
  const vote = poll.closed || msLeft <= 0 ? undefined : onVote;
  const facts = [
    counted(voters, "voter"),
    poll.closed || msLeft <= 0 ? "Closed" : `${duration(msLeft)} left`,
    multiple && vote && "Choose any",
  ];

  function withdraw(): void {
    vote?.([]);
    group.current?.querySelector("button")?.focus();
  }

  return (
    <fieldset ref={group} class="poll" aria-label="Poll">
      {options.map(({ text, votes }, index) => {
        const isChosen = my_choices.includes(index);
        const share = `${Math.min(100, Math.round((100 * votes) / Math.max(1, voters)))}%`;
        return (
          <button
            key={text}
            type="button"
            class="poll-option"
            style={{ "--share": share }}
            aria-pressed={isChosen}
            aria-disabled={!vote}
            title={counted(votes, "vote")}
            onClick={() => vote?.(choicesAfterTap(poll, index))}
          >
            <bdi>{text}</bdi> {isChosen && <Icon name="check" />}
            <b>{share}</b>
          </button>
        );
      })}
      <p>
        <small>{facts.filter(Boolean).join(" · ")}</small>
        {vote && my_choices.length > 0 && (
          <button type="button" class="link" onClick={withdraw}>
            Withdraw vote
          </button>
        )}
      </p>
    </fieldset>
  );
}
