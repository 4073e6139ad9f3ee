import { expect, test } from "vitest";
import { fingerprintsOf, WordMatcher } from "../../../lambdas/moderation/word-matcher.ts";

const matcher = new WordMatcher(
  fingerprintsOf([
    "scam",
    "Free Money",
    "Straße",
    "café",
    "c#",
    "bad.example",
    "詐欺",
    "🖕",
    "$$$",
    "don",
    "won't pay",
    "奶",
    "京都",
    "ทำ",
  ]),
);

test.each([
  "scam",
  "What a SCAM!",
  "#scam",
  "the_scam_shop",
  "scam's",
  "ｓｃａｍ",
  "𝐬𝐜𝐚𝐦",
  "ⓢⓒⓐⓜ",
  "sc\u200Bam",
  "s\u200Dc\u200Ca\u00ADm\uFE0F",
  "sc\u0000am",
  "sc\u3164am",
  "a\u3164scam",
  "a\u2800scam",
  "free money",
  "FREE \n\u200B MONEY",
  "free-money",
  "free\u00A0money",
  "STRASSE",
  "cafe\u0301",
  "cafe\u200B\u0301",
  "I write C#.",
  "https://bad.example/offer",
  "これは詐欺です",
  "これはscamです",
  "you🖕🏽",
  "win $$$",
  "the scam’s over",
  "l'scam",
  "Don's",
  "I won’t pay",
  "#ScamKing",
  "#FreeMoney2026",
  "奶",
  "京都に行く",
  "詐 欺",
  "เขาทำมัน",
])("%j is found", (text) => {
  expect(matcher.isFoundIn(text)).toBe(true);
});

test.each([
  "",
  "scampi",
  "scam\u00ADpi",
  "a webscam",
  "sc am",
  "free of money",
  "free",
  "money free",
  "cafe",
  "plan c",
  "a bad example",
  "詐",
  "$5 or $$",
  "I don't know",
  "I DON’T know",
  "#Scampi",
  "https://example.com/x9ScamQ",
  "我喜欢喝牛奶",
  "北京都是人",
  "ทำงาน",
])("%j is not", (text) => {
  expect(matcher.isFoundIn(text)).toBe(false);
});

test("an entry is text, never a pattern", () => {
  const patterns = new WordMatcher(fingerprintsOf([".*", "a|b", "(", "__proto__"]));
  expect(["anything", "a", "constructor"].filter((text) => patterns.isFoundIn(text))).toEqual([]);
  expect(patterns.isFoundIn("x a|b y")).toBe(true);
});

test("in a name or a handle, a capital or a digit starts a word", () => {
  const isFound = (name) => matcher.isFoundIn(name, { isName: true });
  expect(
    ["ScamKing", "theScam", "SCAMKing", "scam99", "FreeMoneyNow"].filter((name) => !isFound(name)),
  ).toEqual([]);
  expect(["Scampi", "London", "DONNA"].filter(isFound)).toEqual([]);
});
