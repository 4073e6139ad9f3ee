import type { z } from "zod";
import type { newPost } from "../../../lambdas/contract/posts.ts";

/** A post that shows off a feature, and what the other users do with it. */
export interface Showpiece {
  readonly author: string;
  readonly post: z.input<typeof newPost>;
  /** One like for each entry, of that kind. A like of no kind is plain. */
  readonly likes: readonly (string | undefined)[];
  /** One voter for each entry, with those choices. */
  readonly votes?: readonly (readonly number[])[];
  readonly isPinned?: boolean;
}

const WEEK_SECONDS = 7 * 86_400;
const plain = (count: number): undefined[] => Array.from({ length: count });

export const showpieces: readonly Showpiece[] = [
  {
    author: "amber_otter",
    post: { text: "Runner, reader, and slow at both. Ask me about the river path." },
    likes: plain(2),
    isPinned: true,
  },
  {
    author: "jade_heron",
    post: {
      text: "Forty hours from flour to crust, and gone in ten minutes. #Sourdough",
      geo: { country: "DE", city: "Berlin" },
      category: "food",
    },
    likes: [...plain(2), "🔥", "😮"],
  },
  {
    author: "coral_heron",
    post: {
      text: "Saturn's rings, from a balcony, through a borrowed telescope.",
      geo: { country: "GB", city: "Glasgow" },
      category: "science",
    },
    likes: [...plain(1), "😮", "😮", "🔥", "👍"],
  },
  {
    author: "cobalt_lynx",
    post: {
      text: "This changed how I plan a long run.",
      link: {
        url: "https://example.org/negative-splits",
        title: "Start slower, finish faster",
        description: "Why the second half of a race should be the quick one.",
      },
      category: "sports",
    },
    likes: [...plain(1), "👍", "👍"],
  },
  {
    author: "jade_lynx",
    post: {
      text: "The keeper was on the boat the whole time. I had to read it twice.",
      content_warning: "The ending of the lighthouse book",
    },
    likes: ["😮", "😂", "😮"],
  },
  {
    author: "cobalt_heron",
    post: {
      text: "Where do we go for breakfast after Saturday's run?",
      poll: {
        options: ["The boathouse", "The bakery on the corner", "Straight back to bed"],
        closes_in_seconds: WEEK_SECONDS,
      },
      geo: { country: "GB", city: "London" },
      category: "food",
    },
    likes: plain(3),
    votes: [[1], [0], [1], [2], [1], [0], [1]],
    isPinned: true,
  },
];

/** Only a server can give these, so an app may trust them. */
export const badges: Readonly<Record<string, string>> = { cobalt_heron: "Coach" };
