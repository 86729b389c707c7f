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

/** The starts of a word that may serve as its abbreviation: "authentication" also finds `auth`. */
export function prefixesOf(word: string): string[] {
  if (!/^[A-Za-z][a-z]+$/.test(word)) return [];
  return [4, 5, 6].filter((length) => length <= word.length - 2).map((length) => word.slice(0, length).toLowerCase());
}

export const isPrefixAbbreviation = (short: string, long: string): boolean =>
  short.length >= 3 && long.length >= short.length + 2 && long.startsWith(short);

/** Corrections of the usual typing errors: two letters swapped, or one doubled or left out. */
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
