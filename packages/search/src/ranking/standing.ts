import type { DocumentRole } from "../roles";
import type { Scope } from "../scope";
import type { Corpus } from "../storage/corpus";
import type { Weights } from "./weights";

/** What the score of each kind of file is multiplied by. */
export type RoleFactors = Record<DocumentRole, number>;

/** A query may ask for a kind of file, or only mention it: "how are tests collected" may be about the source. */
const requests: { role: DocumentRole; asks: RegExp; mentions?: RegExp }[] = [
  {
    role: "test",
    asks: /\b(which|what|find|any)( unit| integration)? tests?\b|^(\w+ )?tests? (for|of|that)\b|\b(tested|tests)\W*$|^test_|_test$/i,
    mentions: /\b([Tt]est|spec\b|fixture|[Mm]ock)|[a-z]Tests?\b|_test\b/,
  },
  {
    role: "docs",
    asks: /^(\w+ )?(docs|documentation) (for|of|on|about)\b|\b(docs|documented)\W*$|\b(readme|changelog|tutorial)\b/i,
    mentions: /\b(docs|document(ation|ed)|guide|licen[cs]e)\b/i,
  },
  {
    role: "example",
    asks: /^(?!for )(\w+ )?examples?\b|\bexamples?\W*$/i,
    mentions: /\b(example|demo|benchmark)s?\b/i,
  },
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
  for (const { role, asks, mentions } of requests) {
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
