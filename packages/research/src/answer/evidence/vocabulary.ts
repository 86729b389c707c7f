import type { FileRole } from "@x/files/roles";

/** They say what kind of answer is wanted, and nothing about where it lies. */
export const framingWords = new Set(
  `work works working happen happens happening explain describe show tell please exactly actually internally
  implemented codebase repository repo project here used am gist gotchas hood overview rationale understand
  walkthrough`.split(/\s+/),
);

export const roleWords: [FileRole, RegExp][] = [
  ["test", /^(tests?|tested|testing|specs?)$/],
  ["docs", /^(docs|documented|readme|changelog|guide|tutorial)$/],
  ["example", /^(examples?|demos?|benchmarks?)$/],
  ["vendored", /^(vendored|vendor|generated)$/],
];

/** How programmers shorten words, by the start of the word. */
const abbreviations = `allocat:alloc argument:arg asynchronous:async attribute:attr authenticat:auth authori:auth
  buffer:buf certificate:cert command:cmd configur:config connection:conn context:ctx database:db dependenc:dep
  dictionar:dict director:dir environment:env error:err expression:expr initiali:init message:msg package:pkg
  parameter:param password:passwd specification:spec statement:stmt statistic:stats synchroni:sync temporar:tmp
  transaction:txn utilit:util variable:var`
  .split(/\s+/)
  .map((entry) => entry.split(":"));

export const abbreviationOf = (word: string): string | undefined =>
  abbreviations.find(([start = ""]) => word.toLowerCase().startsWith(start))?.[1];

/** Whether a word has the ending of ordinary English, as names of products seldom do. */
export const isProse = (word: string): boolean =>
  /^[a-z]{3,}(ed|ing|ly|ions?|ments?|it(y|ies)|ness|[ae]nces?|[ae]nt|i[sz]es?|ates?|ive|al|ous|[ai]ble|ful|ic|if(y|ies)|ures?|isms?)$/.test(
    word,
  );

/** What a word may have been before a slip of the fingers: two letters swapped, or one doubled or left out. */
export function respellings(word: string): string[] {
  if (!/^[a-z]{6,20}$/.test(word)) return [];
  const spellings = [...word].flatMap((letter, at) => {
    if (at === 0 || at === word.length - 1) return [];
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    const inserted = [..."aeiou", letter].map((missing) => before + missing + letter + after);
    return [...inserted, before + after[0] + letter + after.slice(1), ...(letter === after[0] ? [before + after] : [])];
  });
  return [...new Set(spellings)];
}

/** "How do I add a new", in its many forms. */
export const addition =
  /(?:\b(?:do|can|could|would|should|might) (?:i|we|you|one)|\b(?:how|way|want|need|like) to|^\s*please|^)\s*(?:\w+ly )?(?:add|create|implement|write|build|support|introduce|extend|define)(?: support for)?(?: an?)?(?: new)?\b/i;

export const asksToAdd = (question: string): boolean => addition.test(question);

/** A question about what code does, not about what is declared. */
export const behaviour = /\b(how|why|when|happens?|explain)\b/i;
