import { gzipSync } from "node:zlib";
import type { MessageKind } from "../../../scripts/load/input/messages.ts";
import { jsonLines } from "../scratch.ts";
import { type Attempt, FOLDER } from "./dry-run.ts";

export interface Reading {
  readonly posts?: object[];
  readonly follows?: object[];
  readonly profiles?: object[];
  readonly members?: object[];
}

/** One piece of advice, followed. Any flags in it are taken from the message itself. */
interface Remedy {
  /** What the user puts for each NAME, ID or the like, in order. */
  readonly blanks?: readonly string[];
  /** Files to use in place of the case's, where the advice is an example that fits others. */
  readonly given?: Attempt;
  /** The files once changed as advised. */
  readonly edit?: Attempt | ((advice: string) => Attempt);
  readonly reads?: Reading;
}

export interface Case extends Attempt {
  /** One for each piece of advice, in the message's order. */
  readonly remedies: readonly Remedy[];
  /** The right rows, unless a remedy says otherwise. By default, Ann's one post. */
  readonly reads?: Reading;
}

const GOOD = "author,text\nann,hi\n";
const hi = { author: "ann", text: "hi" };
const good: Remedy = { edit: { posts: GOOD } };
const asItSays: Remedy = {};
const withText = (text: string) => ({ posts: [{ author: "ann", text }] });
const annFollowsBob = { follows: [{ follower: "ann", followee: "bob", active: true }] };

const roles = (...rows: string[]) => `group,access,member,role\n${rows.map((row) => `7,${row}\n`).join("")}`;
const CLUB = roles("open,ann,owner");
const annOwns = { group: "7", name: "7", access: "open", user: "ann", role: "owner" };
const inClub = { posts: [{ ...hi, group_id: "7" }] };

const TIME = "2026-03-01T18:00:00Z";
const timed = (...times: string[]) => `author,text,time\n${times.map((time) => `ann,hi,${time}\n`).join("")}`;
const at = (...times: string[]) => ({ posts: times.map((time) => ({ ...hi, createdAt: Date.parse(time) })) });

const zipOf = (entry: string) => {
  const header = Buffer.alloc(30);
  header.writeUInt32LE(0x04034b50);
  header.writeUInt16LE(entry.length, 26);
  return Buffer.concat([header, Buffer.from(entry), Buffer.alloc(64)]);
};
const CAFE = "author,text\nann,café\n";
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
const RENE = "follower,followee\nrené,ann\n";
const status = { account: { acct: "ann" }, content: "<p>hi</p>" };
const listed = { uri: "at://ann/app.bsky.feed.post/1", value: { text: "hi" } };
const WHOLE = `${"word ".repeat(80)}end`;
const CUT = `${WHOLE.slice(0, 274)}…`;
const tweet = (full_text: string, more = {}) =>
  jsonLines([{ author: "ann", created_at: TIME, full_text, ...more }]);
const tweeted = (text: string) => ({ posts: [{ author: "ann", text, createdAt: Date.parse(TIME) }] });
const noteOf = (text: string) => jsonLines([{ noteTweet: { createdAt: TIME, core: { text } } }]);
const BOOSTS = "Account address,Show boosts\nbob,true\n";

/** The compiler and the test both ask for a case of every message. */
export const cases: Record<MessageKind, readonly Case[]> = {
  noFile: [{ posts: null, remedies: [good] }],
  notAFile: [{ posts: FOLDER, remedies: [good] }],
  packed: [{ posts: zipOf("data/tweets.js"), remedies: [good] }],
  binary: [{ posts: "PAR1\0\0\0\0", remedies: [good] }],
  repository: [
    {
      name: "repo.car",
      posts: Buffer.from("3aa265726f6f747381", "hex"),
      remedies: [{ edit: { name: "repo.json", posts: JSON.stringify({ records: [listed] }) } }],
      reads: { posts: [{ ...hi, id: listed.uri }] },
    },
  ],
  brokenGzip: [{ posts: gzipSync(GOOD).subarray(0, 20), remedies: [{ edit: { posts: gzipSync(GOOD) } }] }],
  notText: [
    {
      posts: Buffer.from(CAFE, "latin1"),
      remedies: [asItSays, { given: { posts: utf16(CAFE) } }, { edit: { posts: CAFE } }],
      reads: withText("café"),
    },
    {
      posts: Buffer.from(CAFE, "latin1"),
      follows: RENE,
      remedies: [asItSays, { given: { posts: utf16(CAFE) } }, { edit: { posts: CAFE } }],
      reads: { ...withText("café"), follows: [{ follower: "rené", followee: "ann", active: true }] },
    },
    {
      posts: CAFE,
      profiles: Buffer.from("user,name\nann,Zoë\n", "latin1"),
      remedies: [
        asItSays,
        { given: { profiles: utf16("user,name\nann,Zoë\n") } },
        { edit: { profiles: "user,name\nann,Zoë\n" } },
      ],
      reads: { ...withText("café"), profiles: [{ user: "ann", name: "Zoë" }] },
    },
  ],
  longRow: [
    { posts: `${GOOD}bob,${"x".repeat(2 ** 21)}`, remedies: [good] },
    { posts: `{"text":"${"x".repeat(2 ** 25)}`, remedies: [good] },
  ],
  noRows: [
    ...["", "\n", "author,text\n", "[]", '{"data":[]}', gzipSync("")].map((posts) => ({
      posts,
      remedies: [good],
    })),
    {
      follows: "# Nodes: 0 Edges: 0\n",
      remedies: [{ edit: { follows: "from,to\nann,bob" } }],
      reads: annFollowsBob,
    },
  ],

  noHeader: [
    ...["ann,bob\n", "ann\tbob\t7\n", "% 1 2\nann  bob\n"].map((follows) => ({
      follows,
      remedies: [
        { given: { follows: "fan;star\nann;bob\n" }, blanks: ["fan", "star"] },
        { blanks: ["1", "2"] },
        { edit: (advice: string) => ({ follows: `${advice.replace(/.*such as /, "")}\n${follows}` }) },
      ],
      reads: annFollowsBob,
    })),
  ],
  noColumn: [
    { posts: "Title\n\nauthor;said\nann;hi\n", remedies: [{ blanks: ["said"] }] },
    { posts: "by,text\nann,hi\n", remedies: [{ blanks: ["by"] }, { blanks: ["ann"] }] },
    {
      posts: '{"a":{"b":{"by":"ann","said":"hi"}}}',
      remedies: [{ blanks: ["a.b.by", "a.b.said"] }],
    },
    {
      follows: '# A 12" graph, from here\n# FromNodeId\tToNodeId\nann\tbob\n# The end\n',
      remedies: [{ blanks: ["FromNodeId", "ToNodeId"] }],
      reads: annFollowsBob,
    },
  ],
  oneAccount: [
    { follows: BOOSTS, remedies: [{ blanks: ["ann"] }], reads: annFollowsBob },
    {
      follows: 'window.YTD.follower.part0 = [{"follower":{"accountId":"ann"}}]',
      remedies: [{ blanks: ["bob"] }],
      reads: annFollowsBob,
    },
    {
      posts: 'window.YTD.tweets.part0 = [{"tweet":{"id_str":"7","full_text":"hi"}}]',
      remedies: [{ blanks: ["ann"] }],
      reads: { posts: [{ ...hi, id: "7" }] },
    },
  ],
  secondHeader: [
    {
      follows: `follower,followee\n${BOOSTS}`,
      remedies: [{ edit: { follows: BOOSTS }, blanks: ["ann"] }],
      reads: annFollowsBob,
    },
  ],
  unknownColumn: [
    { posts: "author,said\nann,hi\n", args: ["--column", "text=sad"], remedies: [{ blanks: ["said"] }] },
    {
      posts: jsonLines([hi, { ...hi, kind: "news" }]),
      args: ["--column", "category=knid"],
      remedies: [{ blanks: ["kind"] }],
      reads: { posts: [hi, { ...hi, category: "news" }] },
    },
  ],
  ambiguousColumns: [
    {
      posts: "user_id,username,text\n7,ann,hi\n",
      remedies: [{ blanks: ["username"] }, { edit: { posts: "number,username,text\n7,ann,hi\n" } }],
    },
    {
      posts: '{"author_id":"7","author":{"id":"ann"},"text":"hi"}',
      remedies: [
        { blanks: ["author.id"] },
        { edit: { posts: '{"n":"7","author":{"id":"ann"},"text":"hi"}' } },
      ],
    },
    {
      posts: "author,text,text\nann,hi,ho\n",
      remedies: [{ edit: { posts: "author,text,other\nann,hi,ho\n" } }],
    },
  ],
  strayQuote: [
    {
      posts: 'author,text\nann,"hi\n',
      remedies: [{ edit: { posts: 'author,text\nann,"""hi"\n' } }],
      reads: withText('"hi'),
    },
  ],
  manyFields: [
    {
      posts: `${GOOD}ann,oh, no\n`,
      remedies: [
        { edit: { posts: `${GOOD}ann,"oh, no"\n` }, reads: { posts: [hi, { ...hi, text: "oh, no" }] } },
        asItSays,
      ],
    },
  ],
  fewFields: [
    {
      profiles: "user,name\nann,Ann\nTotal\n",
      remedies: [{ edit: { profiles: "user,name\nann,Ann\n" } }, asItSays],
      reads: { profiles: [{ user: "ann", name: "Ann" }] },
    },
    {
      posts: `${GOOD}ann\n`,
      remedies: [{ edit: { posts: `${GOOD}ann,hi\n` }, reads: { posts: [hi, hi] } }, asItSays],
    },
  ],

  notJson: [
    {
      name: "posts.json",
      posts: `// Mine\n${jsonLines([hi])}`,
      remedies: [{ edit: { posts: jsonLines([hi]) } }],
    },
    { posts: "{'author':'ann','text':'hi'}", remedies: [{ edit: { posts: jsonLines([hi]) } }] },
  ],
  cutShort: [{ posts: `${jsonLines([hi])}{"author":"b`, remedies: [{ edit: { posts: jsonLines([hi]) } }] }],
  notAnObject: [
    { posts: JSON.stringify([hi, "ho"]), remedies: [{ edit: { posts: JSON.stringify([hi]) } }, asItSays] },
  ],
  lostKey: [
    {
      posts: jsonLines([hi, { text: "hi" }]),
      remedies: [{ edit: { posts: jsonLines([hi, hi]) }, reads: { posts: [hi, hi] } }, asItSays],
    },
  ],
  buriedRows: [
    {
      posts: JSON.stringify({ response: { docs: [hi] } }),
      remedies: [{ edit: { posts: JSON.stringify([hi]) } }],
    },
  ],
  notAValue: [
    { posts: '{"author":"ann","text":["hi"]}', remedies: [{ blanks: ["text.0"] }] },
    {
      posts: jsonLines([{ ...hi, topic: ["news", "art"] }]),
      remedies: [{ blanks: ["topic.1"], reads: { posts: [{ ...hi, category: "art" }] } }, asItSays],
    },
  ],

  badValue: [
    { posts: `${GOOD}ann,${"x".repeat(1001)}\n`, remedies: [good, asItSays] },
    { posts: `${GOOD},hi\n`, remedies: [good, asItSays] },
    ...["country,city\nann,hi,,\nann,hi,Narnia,Cair", "custom\nann,hi,\nann,hi,[]"].map((rest) => ({
      posts: `author,text,${rest}`,
      remedies: [good, { reads: { posts: [hi, hi] } }, asItSays],
    })),
    {
      profiles: jsonLines([{ did: "ann", handle: "ann.example.org" }]),
      remedies: [
        { edit: { profiles: "did,handle\nann,ann" }, reads: { profiles: [{ user: "ann", handle: "ann" }] } },
        { reads: { profiles: [{ user: "ann" }] } },
        {
          given: { profiles: "did,handle\nann,ann.example.org\nbob," },
          reads: { profiles: [{ user: "bob" }] },
        },
      ],
    },
    {
      profiles: jsonLines([{ user: "bob" }, { user: "ann", custom: { long: "x".repeat(5000) } }]),
      remedies: [
        { edit: { profiles: "user\nbob" } },
        { reads: { profiles: [{ user: "bob" }, { user: "ann" }] } },
        asItSays,
      ],
      reads: { profiles: [{ user: "bob" }] },
    },
    {
      follows: "from,to,active\nann,bob,\nann,bob,often",
      remedies: [
        { edit: { follows: "from,to\nann,bob" } },
        { given: { follows: "from,to,active\nann,bob,often" } },
        asItSays,
      ],
      reads: annFollowsBob,
    },
  ],
  roundedId: [
    {
      posts: "id,author,text\n9.0072E+15,ann,hi\n",
      remedies: [
        {
          edit: { posts: "id,author,text\n9007199254740993,ann,hi\n" },
          reads: { posts: [{ ...hi, id: "9007199254740993" }] },
        },
        asItSays,
      ],
    },
  ],
  groupedId: [
    {
      posts: 'id,author,text\n"1,001",ann,hi\n',
      remedies: [
        { edit: { posts: "id,author,text\n1001,ann,hi\n" }, reads: { posts: [{ ...hi, id: "1001" }] } },
        asItSays,
      ],
    },
  ],
  cityAlone: [
    {
      posts: "author,text,city\nann,hi,Paris\n",
      remedies: [
        { blanks: ["FR"], reads: { posts: [{ ...hi, geo: { country: "FR", city: "Paris" } }] } },
        asItSays,
      ],
    },
  ],

  noTime: [
    {
      posts: `author,text,when\nann,hi,${TIME}\n`,
      args: ["--time", "keep", "--speed", "2"],
      remedies: [{ blanks: ["when"], reads: at(TIME) }, asItSays],
    },
  ],
  disorder: [
    {
      posts: timed("2026-03-02T00:00:00Z", TIME),
      args: ["--speed", "2"],
      remedies: [
        { edit: { posts: timed(TIME, "2026-03-02T00:00:00Z") }, reads: at(TIME, "2026-03-02T00:00:00Z") },
        { reads: at("2026-03-02T00:00:00Z", TIME) },
      ],
    },
  ],
  unclearUnit: [
    {
      posts: timed("20260301"),
      remedies: [
        { reads: at("1970-08-23T11:51:41Z") },
        { reads: at("1970-01-01T05:37:40.301Z") },
        { reads: at("2026-03-01T00:00:00Z") },
      ],
    },
  ],
  unknownTime: [
    {
      posts: timed("1/3/2026 18:00"),
      args: ["--zone", "UTC"],
      remedies: [asItSays, { given: { posts: timed(TIME, "soon") } }],
      reads: at(TIME),
    },
  ],
  otherPattern: [
    {
      posts: timed("1.3.2026 18:00"),
      args: ["--zone", "UTC", "--time-format", "d/M/yyyy H:mm"],
      remedies: [{ blanks: ["d.M.yyyy H:mm"] }, { given: { posts: timed("1/3/2026 18:00", "soon") } }],
      reads: at(TIME),
    },
  ],
  impossibleTime: [
    {
      posts: timed(TIME, "2026-02-30T00:00:00.000Z"),
      remedies: [{ edit: { posts: timed(TIME) } }, asItSays],
      reads: at(TIME),
    },
  ],
  noZone: [
    {
      posts: timed("2026-03-01 18:00"),
      remedies: [{ reads: at(TIME) }, { reads: at("2026-03-01T17:00:00Z") }],
    },
  ],
  repeatedHour: [
    {
      posts: timed("2026-10-25 02:30"),
      args: ["--zone", "Europe/Paris"],
      remedies: [{ reads: at("2026-10-25T00:30:00Z") }],
    },
  ],

  unknownGroup: [
    {
      posts: "author,text,group\nann,hi,7\n",
      remedies: [{ edit: { members: CLUB }, reads: inClub }, asItSays],
    },
  ],
  visibilityInGroup: [
    {
      posts: "author,text,group,visibility\nann,hi,7,\nann,hush,7,self\n",
      members: CLUB,
      remedies: [{ edit: { posts: "author,text,group,visibility\nann,hi,7,\n" } }, asItSays],
      reads: inClub,
    },
  ],
  noAccess: [
    {
      members: roles(",ann,owner"),
      remedies: [{ edit: { members: CLUB } }, { blanks: ["open"] }],
      reads: { members: [annOwns] },
    },
  ],
  twoAccesses: [
    {
      members: roles("open,ann,owner", "secret,bob,"),
      remedies: [{ edit: { members: roles("open,ann,owner", "open,bob,") } }],
      reads: { members: [annOwns, { ...annOwns, user: "bob", role: "member" }] },
    },
  ],
  needlessRequest: [
    {
      members: roles("open,ann,owner", "open,ann,requested"),
      remedies: [{ edit: { members: CLUB } }, asItSays],
      reads: { members: [annOwns] },
    },
  ],
  noMember: [
    {
      members: roles("open,bob,banned"),
      remedies: [{ edit: { members: CLUB } }],
      reads: { members: [annOwns] },
    },
  ],

  skipped: [{ posts: `${GOOD},hi\n`, args: ["--skip-bad-rows"], remedies: [] }],
  repost: [{ posts: jsonLines([status, { ...status, content: "", reblog: status }]), remedies: [] }],
  protected: [{ posts: "author,text,protected\nann,hi,no\nbob,hush,yes\n", remedies: [] }],
  unknownVisibility: [
    {
      posts: "author,text,visibility\nann,hi,folowers\n",
      remedies: [{ edit: { posts: "author,text,visibility\nann,hi,followers\n" } }],
      reads: { posts: [{ ...hi, visibility: "followers" }] },
    },
  ],
  ownAudience: [
    {
      posts: jsonLines([{ ...status, visibility: "direct", in_reply_to_id: "1" }]),
      remedies: [],
      reads: { posts: [{ ...hi, visibility: "mentioned" }] },
    },
  ],
  unlisted: [
    {
      posts: jsonLines([{ ...status, visibility: "unlisted" }]),
      remedies: [],
      reads: { posts: [{ ...hi, visibility: "public" }] },
    },
  ],
  contentWarning: [
    {
      posts: jsonLines([{ ...status, spoiler_text: "🎬".repeat(201) }]),
      remedies: [],
      reads: { posts: [{ ...hi, content_warning: "🎬".repeat(200) }] },
    },
  ],
  noText: [{ posts: jsonLines([status, { ...status, content: "" }]), remedies: [] }],
  otherEvent: [{ posts: jsonLines([hi, { limit: { track: 7 } }]), remedies: [] }],
  markup: [
    {
      posts: "author,text\nann,this &amp; that\n",
      remedies: [{ reads: withText("this & that") }, { reads: withText("this &amp; that") }],
    },
    {
      posts: jsonLines([{ author: "ann", text: "<p>a &lt; b</p>" }]),
      remedies: [{ reads: withText("a < b") }, { reads: withText("<p>a &lt; b</p>") }],
    },
  ],
  cutText: [undefined, { full_text: null }].map((extended_tweet) => ({
    posts: jsonLines([{ user: { screen_name: "ann" }, truncated: true, text: "h…", extended_tweet }]),
    remedies: [
      { edit: { posts: jsonLines([{ user: { screen_name: "ann" }, truncated: false, full_text: "hi" }]) } },
    ],
  })),
  cutLongTweet: [
    {
      posts: tweet(CUT),
      remedies: [
        { edit: { notes: noteOf(WHOLE) } },
        { edit: { posts: tweet(CUT, { note_tweet: { text: WHOLE } }) } },
      ],
      reads: tweeted(WHOLE),
    },
  ],
  cutRetweet: [{ posts: tweet("RT @bob: lo…"), remedies: [], reads: tweeted("RT @bob: lo…") }],
  wholeTooLong: [{ posts: tweet(CUT), notes: noteOf(WHOLE.repeat(3)), remedies: [], reads: tweeted(CUT) }],
  twoSpellings: [
    {
      posts: "author,text\nAnn,hi\n",
      follows: "follower,followee\n@ann,bob\n",
      remedies: [{ edit: { posts: GOOD, follows: "follower,followee\nann,bob\n" } }, asItSays],
      reads: { posts: [hi], ...annFollowsBob },
    },
  ],
  hiddenCharacter: ["ann\0", "\u200bann", '"an\nn"'].map((id) => ({
    posts: `author,text\n${id},hi`,
    remedies: [good],
  })),
  noSharedAccounts: [
    {
      posts: jsonLines([{ user: { id_str: "7", screen_name: "ann" }, text: "hi" }]),
      follows: "follower,followee\nann,bob\n",
      remedies: [{ blanks: ["user.screen_name"] }],
      reads: { posts: [hi], ...annFollowsBob },
    },
  ],
};
