import { memoize } from "@x/common";
import type { DocumentRole } from "@x/files/roles";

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

/** The ways in which a query can speak of a kind of file. */
interface RoleWording {
  role: DocumentRole;
  /** It asks for such files: "which tests cover refunds?" */
  asks: RegExp;
  /** One of its words is the role's name, though it may be about the source: "how are tests collected?" */
  names?: RegExp;
  /** It has any word that goes with such files: "mock server". */
  mentions?: RegExp;
}

export const roleWordings = memoize((): RoleWording[] => [
  {
    role: "test",
    names: /^(tests?|tested|testing|specs?)$/,
    asks: askingFor("tests?", "\\btested\\W*$"),
    mentions: /\b([Tt]est|spec\b|fixture|[Mm]ock)|[a-z]Tests?\b|_test\b/,
  },
  {
    role: "docs",
    names: /^(docs|documented|readme|changelog|guide|tutorial)$/,
    asks: askingFor("(docs|documentation)", "\\bdocumented\\W*$|\\b(readme|changelog|tutorial)\\b"),
    mentions: /\b(docs|document(ation|ed)|guide|licen[cs]e)\b/i,
  },
  {
    role: "example",
    names: /^(examples?|demos?|benchmarks?)$/,
    asks: askingFor("examples?", "^example "),
    mentions: /\b(example|demo|benchmark)s?\b/i,
  },
  {
    role: "vendored",
    names: /^(vendored|vendor|generated)$/,
    asks: /\bvendored\b/i,
    mentions: /\b(vendor|third.party)\b/i,
  },
  { role: "generated", asks: /\b(generated (code|files?)|minified)\b/i },
  {
    role: "data",
    asks: /\w\.(ya?ml|toml|xml|txt)\b|\b(package|tsconfig)\.json\b/,
    mentions: /\b(ya?ml|toml|workflows?|ci|cmake|dependencies|(config\w*|json|xml|html|build) files?)\b/i,
  },
  { role: "declaration", asks: /\bheader files?\b|\w\.h\b/i, mentions: /\b(prototypes?|declar\w+|typings)\b/i },
]);

/** The roles that one of the lower-case words names. */
export const rolesNamedBy = (words: readonly string[]): Set<DocumentRole> =>
  new Set(
    roleWordings()
      .filter(({ names }) => words.some((word) => names?.test(word)))
      .map(({ role }) => role),
  );
