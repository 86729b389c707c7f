import type { DocumentRole } from "@x/files/roles";
import type { Scope } from "../scope";
import type { Corpus } from "../storage/corpus";
import type { Weights } from "./weights";

/** What the score of each kind of file is multiplied by. */
export type RoleFactors = Record<DocumentRole, number>;

/** The ways of asking for a noun: "which tests …", "unit tests for …", "refund tests", "… in the tests". */
const askingFor = (noun: string, other: string) =>
  new RegExp(
    [
      `\\b(which|what|find|any) (\\w+ )?${noun}\\b`,
      `^(\\w+ )?${noun} (for|of|on|about|that)\\b`,
      `(^(\\w+ ){0,2}|\\bin (the )?)${noun}\\W*$`,
      other,
    ].join("|"),
    "i",
  );

/** A query may ask for a kind of file, or only mention it: "how are tests collected" may be about the source. */
const requests = (): { role: DocumentRole; asks: RegExp; mentions?: RegExp }[] => [
  {
    role: "test",
    asks: askingFor("tests?", "\\btested\\W*$"),
    mentions: /\b([Tt]est|spec\b|fixture|[Mm]ock)|[a-z]Tests?\b|_test\b/,
  },
  {
    role: "docs",
    asks: askingFor("(docs|documentation)", "\\bdocumented\\W*$|\\b(readme|changelog|tutorial)\\b"),
    mentions: /\b(docs|document(ation|ed)|guide|licen[cs]e)\b/i,
  },
  { role: "example", asks: askingFor("examples?", "^example "), mentions: /\b(example|demo|benchmark)s?\b/i },
  { role: "vendored", asks: /\bvendored\b/i, mentions: /\b(vendor|third.party)\b/i },
  { role: "generated", asks: /\b(generated (code|files?)|minified)\b/i },
  {
    role: "data",
    asks: /\w\.(ya?ml|toml|xml|txt)\b|\b(package|tsconfig)\.json\b/,
    mentions: /\b(ya?ml|toml|workflows?|ci|cmake|dependencies|(config\w*|json|xml|html|build) files?)\b/i,
  },
  { role: "declaration", asks: /\bheader files?\b|\w\.h\b/i, mentions: /\b(prototypes?|declar\w+|typings)\b/i },
];
const askedFactor = 1.4;

export function roleFactors(query: string, { demoted, data, declaration }: Weights): RoleFactors {
  const factors = {
    source: 1,
    declaration,
    data,
    test: demoted,
    docs: demoted,
    example: demoted,
    vendored: demoted,
    generated: demoted,
  };
  for (const { role, asks, mentions } of requests()) {
    if (asks.test(query)) factors[role] = askedFactor;
    else if (mentions?.test(query)) factors[role] = (factors[role] + 1) / 2;
  }
  return factors;
}

/** The factor of each document, by index. It is 0 out of scope. */
export function standingOf({ documents }: Corpus, scope: Scope, factors: RoleFactors): Float32Array {
  const standing = new Float32Array(documents.length);
  for (const document of documents) if (scope.includes(document)) standing[document.index] = factors[document.role];
  return standing;
}

/** The factor of the document that holds a chunk. */
export const standingAt = ({ owners }: Corpus, standing: Float32Array, ordinal: number): number =>
  standing[owners[ordinal] ?? -1] ?? 0;

/**
 * When a query is one name and some document holds it, the others match only its parts. They must not pass the
 * name's own definition, even if that is in a test.
 */
export function demotePartialMatches(corpus: Corpus, standing: Float32Array, holders: Uint32Array, factor: number) {
  if (!holders.some((ordinal) => standingAt(corpus, standing, ordinal) > 0)) return;
  const factors = new Float32Array(standing.length).fill(factor);
  for (const ordinal of holders) factors[corpus.ownerOf(ordinal).index] = 1;
  standing.set(standing.map((own, index) => own * (factors[index] ?? 1)));
}
