import { z } from "zod";
import { label, timestamp } from "./fields.ts";
import { limits } from "./limits.ts";

const { minOptions, maxOptions, minSeconds, maxSeconds } = limits.poll;

const OPTION_COUNT = `must have ${minOptions} to ${maxOptions} options`;
const DURATION = `must be a whole number from ${minSeconds} (5 minutes) to ${maxSeconds} (30 days)`;

export const newPoll = z
  .object({
    options: z
      .array(label)
      .min(minOptions, OPTION_COUNT)
      .max(maxOptions, OPTION_COUNT)
      .refine((options) => new Set(options).size === options.length, "must all differ"),
    closes_in_seconds: z
      .int(DURATION)
      .min(minSeconds, DURATION)
      .max(maxSeconds, DURATION)
      .describe("From the post's `created_at`."),
    multiple: z.boolean().nullish().describe("Whether a voter may choose several options."),
  })
  .meta({ id: "NewPoll" });

/** A poll in an edit, as it was sent or as it was read. */
export const repeatedPoll = z
  .object({
    options: z.array(z.unknown()).optional(),
    closes_in_seconds: z.int().optional(),
    closes_at: z.string().optional(),
    multiple: z.boolean().nullish(),
  })
  .meta({ id: "RepeatedPoll", description: "It cannot be changed." });

export const poll = z
  .object({
    options: z.array(z.object({ text: z.string(), votes: z.int() }).meta({ id: "PollOption" })),
    voters: z.int(),
    multiple: z.boolean(),
    closes_at: timestamp,
    closed: z.boolean(),
    my_choices: z.array(z.int()).describe("The indexes of the options that the viewer has voted for."),
  })
  .meta({ id: "Poll" });

const OPTION_INDEX = "must be the index of an option, from 0";

export const choices = z
  .array(
    z
      .int(OPTION_INDEX)
      .min(0, OPTION_INDEX)
      .max(maxOptions - 1, OPTION_INDEX),
  )
  .min(1, "must name an option")
  .refine((indexes) => new Set(indexes).size === indexes.length, "must not name an option twice");

export const newVote = z.object({ choices }).meta({ id: "NewVote" });

export type NewPoll = z.output<typeof newPoll>;
export type RepeatedPoll = z.output<typeof repeatedPoll>;
