import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { jsonLines } from "../scratch.ts";
import { useDryRun } from "./dry-run.ts";

const dryRun = useDryRun();
const pretty = (value) => JSON.stringify(value, null, 2);
const kindsOf = ({ warnings }) => warnings.map(({ reason }) => reason.kind);
const pairsOf = ({ follows }) => follows.map(({ follower, followee }) => `${follower} > ${followee}`);
const script = (name, rows) => `window.YTD.${name}.part0 = ${pretty(rows)}`;

const TIME = "2026-03-01T18:00:00.000Z";
const createdAt = Date.parse(TIME);

describe("layouts of JSON", () => {
  const rows = [
    { author: "ann", text: "one" },
    { author: "bob", text: "two" },
  ];
  const pages = rows.map((row) => ({ errors: [{ title: "Gone" }], data: [row], meta: { next_token: "t" } }));

  it.each([
    ["gzip", gzipSync(jsonLines(rows))],
    ["gzip files joined", Buffer.concat(rows.map((row) => gzipSync(jsonLines([row]))))],
    ["gzipped CSV", gzipSync("author,text\nann,one\nbob,two\n")],
    ["an array", JSON.stringify(rows)],
    ["an indented array", pretty(rows)],
    ["indented objects", rows.map(pretty).join("\n")],
    ["an array on each line", jsonLines(rows.map((row) => [row]))],
    ["a page on each line", jsonLines([...pages, { data: [] }])],
    ["pages with nothing between them", pages.map(pretty).join("")],
    ["an array of pages", pretty(pages)],
    ["a list of any name", pretty({ count: 2, toots: rows })],
    ["rows that have lists of their own", jsonLines(rows.map((row) => ({ data: [rows[0]], ...row })))],
  ])("reads %s", async (_, posts) => {
    expect(await dryRun({ posts })).toMatchObject({ posts: rows, warnings: [] });
  });

  it("reads a page on one line that is longer than any row may be", async () => {
    const data = Array.from({ length: 3000 }, (_, n) => ({
      author: "ann",
      text: `${n}`,
      more: "x".repeat(6000),
    }));
    const { posts } = await dryRun({ posts: JSON.stringify({ data, includes: { tweets: rows } }) });
    expect(posts?.map(({ text }) => text)).toEqual(data.map(({ text }) => text));
  });

  it("reads columns at any depth, also where some rows lack one", async () => {
    const posts = jsonLines([
      { by: "ann", commit: { record: { text: "one", tags: [{ name: "art" }] } } },
      { by: "bob", commit: { record: { text: "two" } } },
    ]);
    const args = ["author=by", "text=commit.record.text", "category=commit.record.tags.0.name"];
    expect((await dryRun({ posts, args: args.flatMap((each) => ["--column", each]) })).posts).toEqual([
      { ...rows[0], category: "art" },
      rows[1],
    ]);
  });

  it("reads two names for one field while they agree", async () => {
    const posts = '{"author_id":"1","author":{"id":"1"},"text":"hi"}';
    expect((await dryRun({ posts })).posts).toEqual([{ author: "1", text: "hi" }]);
  });
});

describe("Twitter", () => {
  const created_at = "Sun Mar 01 18:00:00 +0000 2026";
  const long = { truncated: true, text: "long…", extended_tweet: { full_text: "long one #end" } };

  it.each([
    jsonLines([{ user: { screen_name: "ann" }, ...long }]),
    jsonLines([{ author_id: "ann", text: "long…", note_tweet: { text: "long one #end" } }]),
    "screen_name,text,extended_tweet.full_text\nann,long…,long one #end\nann,long one #end,",
  ])("reads the whole text of %s", async (file) => {
    const { posts } = await dryRun({ posts: file });
    expect(new Set(posts)).toContainEqual({ author: "ann", text: "long one #end" });
    expect(JSON.stringify(posts)).not.toContain("…");
  });

  it("reads a stream of version 1.1", async () => {
    const user = { id: 7, id_str: "7", name: "Ann", screen_name: "ann", created_at: "never" };
    const tweet = { created_at, user, geo: null, place: null, in_reply_to_status_id_str: null };
    const read = await dryRun({
      posts: jsonLines([
        { ...tweet, id: 9007199254740992, id_str: "9007199254740993", text: "R&amp;B &lt;3 &amp;amp;" },
        { delete: { status: { id_str: "1", user_id_str: "7" } } },
        { ...tweet, id_str: "2", text: "RT @ann: lo…", retweeted_status: { ...tweet, ...long } },
        { ...tweet, id_str: "3", text: "Yes", in_reply_to_status_id_str: "2", quoted_status_id_str: "1" },
        { limit: { track: 12 } },
      ]),
    });
    expect(read.posts).toEqual([
      { id: "9007199254740993", author: "7", text: "R&B <3 &amp;", createdAt },
      { id: "2", author: "7", text: "RT @ann: long one #end", createdAt },
      { id: "3", author: "7", text: "Yes", createdAt, reply_to: "2", quote_of: "1" },
    ]);
    expect(read.warnings.map(String)).toEqual([expect.stringMatching(/line 2 and 1 more: left out/)]);
  });

  it("reads pages and a stream of version 2, and not the tweets that they only include", async () => {
    const tweet = { id: "2", author_id: "7", text: "a &amp; b", created_at: TIME };
    const referenced_tweets = [
      { type: "quoted", id: "0" },
      { type: "replied_to", id: "1" },
    ];
    const { posts } = await dryRun({
      posts: jsonLines([
        { data: [{ ...tweet, referenced_tweets }], includes: { tweets: [tweet] }, meta: { result_count: 1 } },
        { meta: { result_count: 0 } },
        { data: tweet, matching_rules: [{ id: "5", tag: "all" }] },
      ]),
    });
    const post = { id: "2", author: "7", text: "a & b", createdAt };
    expect(posts).toEqual([{ ...post, reply_to: "1", quote_of: "0" }, post]);
  });

  it("reads an archive", async () => {
    const tweet = { id: "2", id_str: "2", created_at, full_text: "a &gt; b", entities: { hashtags: [] } };
    const account = { accountId: "7", username: "ann_lee", accountDisplayName: "Ann Lee", createdAt: TIME };
    const read = await dryRun({
      posts: `${script("tweets", [{ tweet }])}\n${script("tweets", [{ tweet: { ...tweet, id_str: "3" } }])}`,
      follows: script("following", [{ following: { accountId: "8", userLink: "https://example.org/8" } }]),
      profiles: script("account", [{ account }]),
      args: ["--fill", "author=7", "--fill", "follower=7"],
    });
    expect(read.posts).toEqual(["2", "3"].map((id) => ({ id, author: "7", text: "a > b", createdAt })));
    expect(pairsOf(read)).toEqual(["7 > 8"]);
    expect(read.profiles).toEqual([{ user: "7", handle: "ann_lee", name: "Ann Lee" }]);
  });

  it("does not take an archive with a comment on top for CSV", async () => {
    const posts = `// Mine\n${script("tweets", [{ tweet: { full_text: "hi", lang: "en" } }])}`;
    const { error } = await dryRun({ posts, name: "tweets.js", args: ["--fill", "author=7"] });
    expect(error?.message).toContain("JSON has no comments");
  });

  describe("an archive's long tweets", () => {
    const whole = (name) => `${name} & ${"so on ".repeat(60)}#end`;
    const start = (name) => whole(name).slice(0, 270).replace("&", "&amp;");
    const tweets = (...texts) =>
      script(
        "tweets",
        texts.map((full_text, n) => ({ tweet: { id_str: `${n}`, created_at, truncated: false, full_text } })),
      );
    const note = (text, seconds = 0) => ({
      noteTweet: { noteTweetId: "9", createdAt: new Date(createdAt + seconds * 1000), core: { text } },
    });
    const args = ["--fill", "author=7"];

    it("are made whole from note-tweet.js, also in a thread that was posted in one second", async () => {
      const read = await dryRun({
        posts: tweets(
          `${start("one")}… https://t.co/abc`,
          start("two"),
          `@bob @cy ${start("three")}…`,
          `@bob @cy ${start("four")}…`,
          "one",
        ),
        notes: script("note_tweet", [
          note(whole("two")),
          note(whole("one"), -1),
          note(whole("three")),
          note(`@cy ${whole("four")}`),
        ]),
        args,
      });
      expect(read.posts?.map(({ text }) => text)).toEqual([
        whole("one"),
        whole("two"),
        `@bob @cy ${whole("three")}`,
        `@bob @cy ${whole("four")}`,
        "one",
      ]);
      expect(read.warnings).toEqual([]);
    });

    it.each([
      ["is missing", undefined],
      ["is empty", "window.YTD.note_tweet.part0 = [ ]"],
      ["has the same words on another day", script("note_tweet", [note(whole("one"), 86_400)])],
    ])("are counted if note-tweet.js %s", async (_, notes) => {
      const posts = tweets(`${start("one")}… https://t.co/abc`, "Well…", `${start("two")}…`);
      const { warnings } = await dryRun({ posts, notes, args });
      expect(warnings.map(String)).toEqual([
        expect.stringMatching(/row 1 and 1 more: seems to be only the start/),
      ]);
    });

    it("name note-tweet.js if that is the broken file", async () => {
      const { error } = await dryRun({
        posts: tweets("hi"),
        notes: "window.YTD.note_tweet.part0 = [{",
        args,
      });
      expect(error?.message).toMatch(/note-tweet.js, line 1: begins JSON/);
    });
  });

  it.each([
    jsonLines([{ author_id: "7", text: "salt &amp; pepper", __twarc: { version: "2.14.0" } }]),
    jsonLines([{ author_id: "7", text: "salt &amp; pepper", author: { id: "7", username: "ann" } }]),
    jsonLines([{ author_id: "7", text: "salt &amp; pepper", public_metrics: { like_count: 0 } }]),
    "author_id,text,public_metrics.like_count\n7,salt &amp; pepper,0\n",
  ])("decodes twarc's %s", async (posts) => {
    expect(await dryRun({ posts })).toMatchObject({
      posts: [{ author: "7", text: "salt & pepper" }],
      warnings: [],
    });
  });

  it("reads the links and the whole retweets of twarc's flattened tweets", async () => {
    const original = { id: "1", text: "salt &amp; pepper", author: { id: "8", username: "bob" } };
    const referring = (type, text) => ({ author_id: "7", text, referenced_tweets: [{ type, ...original }] });
    const posts = jsonLines([referring("retweeted", "RT @bob: salt…"), referring("replied_to", "Yes")]);
    expect((await dryRun({ posts })).posts).toEqual([
      { author: "7", text: "RT @bob: salt & pepper" },
      { author: "7", text: "Yes", reply_to: "1" },
    ]);
  });

  it("leaves out the tweets of protected accounts", async () => {
    const read = await dryRun({
      posts: jsonLines([
        { user: { screen_name: "ann", protected: false }, text: "open" },
        { user: { screen_name: "bob", protected: true }, text: "secret" },
        { author_id: "8", author: { username: "bob", protected: true }, text: "secret" },
      ]),
    });
    expect(read.posts).toEqual([{ author: "ann", text: "open" }]);
    expect(read.warnings.map(String)).toEqual([
      expect.stringContaining("and 1 more: left out, as its author is protected"),
    ]);
  });

  it("finds a protected author among the users that an answer includes", async () => {
    const includes = {
      users: [
        { id: "7", protected: false },
        { id: "8", protected: true },
      ],
    };
    const [open, secret] = [
      { author_id: "7", text: "open" },
      { author_id: "8", text: "secret" },
    ];
    const read = await dryRun({
      posts: jsonLines([
        { data: secret, includes },
        { data: [open, secret], includes },
      ]),
    });
    expect(read.posts).toEqual([{ author: "7", text: "open" }]);
  });

  it("decodes a table of tweets, unless it is told not to", async () => {
    const posts = "tweet_id,author,text\n1,ann,a &amp; b\n";
    expect((await dryRun({ posts })).posts).toMatchObject([{ text: "a & b" }]);
    expect((await dryRun({ posts, args: ["--markup", "none"] })).posts).toMatchObject([
      { text: "a &amp; b" },
    ]);
  });
});

it("an ActivityPub note keeps its audience, also without its activity", async () => {
  const note = { type: "Note", attributedTo: "https://example.org/users/ann" };
  const notes = [
    { ...note, content: "<p>open</p>", to: ["as:Public"] },
    { ...note, content: "<p>secret</p>", to: ["https://example.org/users/ann/followers"] },
  ];
  expect((await dryRun({ posts: jsonLines(notes) })).posts).toEqual([
    { author: "ann@example.org", text: "open", visibility: "public" },
    { author: "ann@example.org", text: "secret", visibility: "followers" },
  ]);
});

describe("Mastodon", () => {
  const content =
    '<p>Hi <a href="https://example.org/tags/cats" class="mention hashtag" rel="tag">#<span>cats</span></a> &amp; ' +
    '<span class="h-card"><a href="https://example.net/@bob" class="u-url mention">@<span>bob</span></a></span></p>' +
    '<p>It&#39;s<br /><a href="https://example.org/a#b"><span class="invisible">https://</span>' +
    '<span class="ellipsis">example.org</span><span class="invisible">/a#b</span></a></p>';
  const text = "Hi #cats & @bob\n\nIt's\nhttps://example.org/a#b";
  const account = {
    id: "7",
    username: "ann",
    acct: "ann",
    display_name: "Ann Lee",
    url: "https://example.org/@ann",
    note: "<p>Cats &amp; tea</p>",
  };
  const status = {
    id: "2",
    created_at: TIME,
    account,
    content,
    text: null,
    reblog: null,
    visibility: "public",
  };
  const following =
    "Account address,Show boosts,Notify on new posts,Languages\nann@example.org,true,false,\n";

  it("reads the API's statuses and accounts", async () => {
    const read = await dryRun({
      posts: pretty([
        { ...status, in_reply_to_id: "1" },
        { ...status, content: "", reblog: status },
        { ...status, visibility: "private" },
      ]),
      profiles: pretty([account]),
    });
    expect(read.posts).toEqual([
      { id: "2", author: "7", text, createdAt, reply_to: "1", visibility: "public" },
      { id: "2", author: "7", text, createdAt, visibility: "followers" },
    ]);
    expect(read.profiles).toEqual([{ user: "7", handle: "ann", name: "Ann Lee", bio: "Cats & tea" }]);
    expect(kindsOf(read)).toEqual(["repost"]);
  });

  it("can name an author as lists of follows do", async () => {
    const args = ["--column", "author=account.address", "--fill", "follower=bob"];
    const read = await dryRun({ posts: pretty([status]), follows: following, args });
    expect(read).toMatchObject({ posts: [{ author: "ann@example.org" }], warnings: [] });
    expect(pairsOf(read)).toEqual(["bob > ann@example.org"]);
  });

  it("reads an archive, but not its boosts", async () => {
    const actor = "https://example.org/users/ann";
    const id = `${actor}/statuses/2`;
    const to = ["https://www.w3.org/ns/activitystreams#Public"];
    const note = { id, type: "Note", published: TIME, attributedTo: actor, content, inReplyTo: null, to };
    const create = { id: `${id}/activity`, type: "Create", actor, published: TIME, to, object: note };
    const toBob = { to: ["https://example.net/users/bob"], cc: [] };
    const read = await dryRun({
      posts: JSON.stringify({
        "@context": ["https://www.w3.org/ns/activitystreams", { sensitive: "as:sensitive" }],
        type: "OrderedCollection",
        orderedItems: [
          create,
          { ...create, type: "Announce", object: id },
          { ...create, ...toBob, object: { ...note, ...toBob } },
        ],
      }),
      profiles: pretty({
        id: actor,
        type: "Person",
        preferredUsername: "ann",
        name: "Ann",
        summary: "<p>Tea</p>",
      }),
    });
    expect(read.posts).toEqual(
      ["public", "mentioned"].map((visibility) => ({
        id,
        author: "ann@example.org",
        text,
        createdAt,
        visibility,
      })),
    );
    expect(read.profiles).toEqual([{ user: "ann@example.org", handle: "ann", name: "Ann", bio: "Tea" }]);
    expect(kindsOf(read)).toEqual(["repost"]);
  });

  const everyone = "https://www.w3.org/ns/activitystreams#Public";
  const followers = "https://example.org/users/ann/followers";
  const addressing = {
    public: { to: [everyone], cc: [followers] },
    unlisted: { to: [followers], cc: [everyone] },
    private: { to: [followers], cc: [] },
    direct: { to: ["https://example.net/users/bob"], cc: [] },
  };
  const toots = [
    ["public", ""],
    ["public", "film spoiler"],
    ["unlisted", "film spoiler"],
    ["unlisted", ""],
    ["private", "film spoiler"],
    ["direct", ""],
  ];
  const activityOf = ([visibility, summary]) => ({
    type: "Create",
    actor: "https://example.org/users/ann",
    object: { ...addressing[visibility], content: visibility, summary: summary || null },
  });
  const statusOf = ([visibility, spoiler_text]) => ({
    ...status,
    content: visibility,
    visibility,
    spoiler_text,
  });
  const lineOf = ([visibility, spoiler]) => `ann,${visibility},${visibility},${spoiler}\n`;

  it.each([
    ["an archive", pretty({ orderedItems: toots.map(activityOf) })],
    ["the API's statuses", pretty(toots.map(statusOf))],
    ["a table", `account.acct,content,visibility,spoiler_text\n${toots.map(lineOf).join("")}`],
  ])("keeps each audience and content warning of %s, and counts what changes", async (_, file) => {
    const { posts, warnings } = await dryRun({ posts: file });
    expect(posts?.map(({ visibility }) => visibility)).toEqual([
      ...Array(4).fill("public"),
      "followers",
      "mentioned",
    ]);
    expect(posts?.map(({ content_warning = "" }) => content_warning)).toEqual(
      toots.map(([, spoiler]) => spoiler),
    );
    expect(warnings.map(String)).toEqual([
      expect.stringContaining("and 1 more: is unlisted, but is sent as a public post"),
    ]);
  });

  it("says that a list of follows has no follower column", async () => {
    expect((await dryRun({ follows: following })).error?.message).toContain("has no follower column");
  });
});

describe("Bluesky", () => {
  const [ann, bob] = ["did:plc:ann", "did:plc:bob"];
  const uri = `at://${ann}/app.bsky.feed.post/3k`;
  const record = { $type: "app.bsky.feed.post", text: "a &amp; <b>", createdAt: TIME };
  const post = { id: uri, author: ann, text: record.text, createdAt };
  const event = (collection, record, operation = "create") => ({
    did: ann,
    time_us: createdAt * 1000,
    kind: "commit",
    commit: { rev: "r", operation, collection: `app.bsky.${collection}`, rkey: "3k", record },
  });

  it("takes posts, follows and profiles from one capture of Jetstream", async () => {
    const capture = jsonLines([
      { did: ann, time_us: 1, kind: "identity", identity: { did: ann, handle: "ann.example.org" } },
      event("feed.post", { ...record, createdAt: "0001-01-01", reply: { parent: { uri: "at://p" } } }),
      event("feed.post", { ...record, text: "", embed: { images: [] } }),
      event("feed.post", undefined, "delete"),
      event("feed.like", { subject: { uri } }),
      event("graph.follow", { subject: bob }),
      event("actor.profile", { displayName: "Ann", description: "Tea" }),
    ]);
    const read = await dryRun({ posts: capture, follows: capture, profiles: capture });
    expect(read.posts).toEqual([{ ...post, reply_to: "at://p" }]);
    expect(pairsOf(read)).toEqual([`${ann} > ${bob}`]);
    expect(read.profiles).toEqual([{ user: ann, name: "Ann", bio: "Tea" }]);
  });

  const view = { uri, author: { did: ann, handle: "ann.example.org" }, record, indexedAt: TIME };
  const reason = { $type: "app.bsky.feed.defs#reasonRepost", by: { did: bob } };

  it.each([
    ["a feed", { feed: [{ post: view }, { post: view, reason }], cursor: "c" }],
    ["a search", { posts: [view] }],
    ["a repository's records", { records: [{ uri, cid: "c", value: record }] }],
  ])("reads %s", async (_, page) => {
    expect((await dryRun({ posts: pretty(page) })).posts).toEqual([post]);
  });

  it("reads which way a list of accounts follows", async () => {
    const follows = jsonLines([
      { follows: [{ did: bob, handle: "bob.example.org" }], subject: { did: ann } },
      { subject: { did: ann }, followers: [{ did: bob }] },
    ]);
    expect(pairsOf(await dryRun({ follows }))).toEqual([`${ann} > ${bob}`, `${bob} > ${ann}`]);
  });
});

describe("edge lists", () => {
  it.each([
    "# Who follows whom, from me to you\n# Nodes: 2\n# source\ttarget\nann\tbob\n",
    "% source target\nann\tbob\n",
    "# source\ttarget\r\nann   bob\r\n",
    'from,to\n# A "note\nann,bob\n',
    "follower followee\n ann  bob\n",
  ])("reads %j", async (follows) => {
    expect(pairsOf(await dryRun({ follows }))).toEqual(["ann > bob"]);
  });

  it("lists the columns that the last comment names", async () => {
    const { error } = await dryRun({ follows: "# Directed graph\n# FromNodeId\tToNodeId\n1\t2\n" });
    expect(error?.message).toContain('Its columns are "FromNodeId", "ToNodeId"');
  });

  it("takes no post for a comment", async () => {
    expect((await dryRun({ posts: "text,author\n# one,ann\n" })).posts).toEqual([
      { author: "ann", text: "# one" },
    ]);
  });
});

it("names the pair where posts and follows spell an account differently", async () => {
  const { warnings } = await dryRun({ posts: "author,text\nAnnLee,hi", follows: "from,to\nbob,annlee" });
  expect(warnings.map(String)).toEqual([
    expect.stringMatching(/follows: has "annlee" and .*posts has "AnnLee"/),
  ]);
});
