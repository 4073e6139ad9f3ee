import pMap from "p-map";
import { routes } from "../../lambdas/contract/routes.ts";
import { countLetters } from "../target/letters.ts";
import { Lab, named } from "./feed/lab.ts";
import type { Figure } from "./figures.ts";
import { exactly, millisecondsOf } from "./figures.ts";

const VOTERS = Number(process.env.VOTERS ?? 5000);
const VOTERS_AT_ONCE = 32;
const OPTIONS = ["Tea", "Coffee", "Juice", "Water"];

/** Uneven, so that counts which had been mixed up would not come out the same. */
const lastChoiceOf = (voter: number, choices: number): number => Math.floor(Math.sqrt(voter % choices ** 2));

/** Each user votes and likes one post, and then changes both, while partitions and shards have AWS's limits. */
export function measureChoices(): Promise<Figure[]> {
  let writesOfPost = 0;
  const onTableWrite = ({ pk = "", sk = "" }): void => {
    if (pk.startsWith("user#") && sk.startsWith("p_")) writesOfPost++;
  };
  return Lab.run({ faults: { limits: true }, onTableWrite }, async (lab) => {
    const { api } = lab.target;
    const { post_id, reactions } = await lab.post("star", {
      poll: { options: OPTIONS, closes_in_seconds: 86_400 },
    });
    const [params, kinds] = [{ post_id }, Object.keys(reactions)];
    async function choose(as: string, voter: number): Promise<void> {
      for (const offset of [1, 0]) {
        const choiceAmong = ({ length }: string[]): number => (lastChoiceOf(voter, length) + offset) % length;
        await api.call(routes.vote, { as, params, body: { choices: [choiceAmong(OPTIONS)] } });
        await api.call(routes.likePost, { as, params, body: { reaction: kinds[choiceAmong(kinds)] } });
      }
    }
    const voters = named("voter", VOTERS);
    const before = lab.stack.usage().total;
    const elapsedMs = await millisecondsOf(async () => {
      await pMap(voters, choose, { concurrency: VOTERS_AT_ONCE });
      await lab.stack.drained();
    });
    const seconds = Math.floor(elapsedMs / 1000);
    const after = lab.stack.usage().total;

    const post = await api.call(routes.getPost, { as: "star", params });
    const expected = (choice: number, { length }: string[]): number =>
      voters.filter((_, voter) => lastChoiceOf(voter, length) === choice).length;
    return [
      exactly("voters", post.poll?.voters ?? 0, VOTERS),
      ...OPTIONS.map((text, n) =>
        exactly(`votes for ${text}`, post.poll?.options[n]?.votes ?? 0, expected(n, OPTIONS)),
      ),
      exactly("like_count", post.like_count, VOTERS),
      ...kinds.map((kind, n) =>
        exactly(`likes of kind ${n + 1}`, post.reactions[kind] ?? 0, expected(n, kinds)),
      ),
      exactly("messages set aside", await countLetters(lab.target), 0),
      { name: "seconds until all was done", value: seconds },
      { name: "writes of the post's item", value: writesOfPost },
      {
        name: "a new user, two votes and two likes: read units",
        value: (after.read_units - before.read_units) / VOTERS,
      },
      { name: "the same: write units", value: (after.write_units - before.write_units) / VOTERS },
    ];
  });
}
