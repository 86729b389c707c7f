/** Just enough of a token to recognise a shape. */
export interface Token {
  text: string;
  start: number;
  end: number;
  /** For a bracket, the index of its partner, or -1. */
  partner: number;
}

/** Stands for whatever lies beyond either end of the tokens. */
export const EDGE: Token = { text: "", start: 0, end: 0, partner: -1 };

const OPENERS = new Map([
  [")", "("],
  ["]", "["],
  ["}", "{"],
]);

/** The matches of a global pattern, without comments. */
export function tokenize(text: string, pattern: RegExp): Token[] {
  const tokens: Token[] = [];
  for (const { 0: match, index } of text.matchAll(pattern)) {
    const isComment = match.length > 1 && match.startsWith("/");
    if (!isComment) tokens.push({ text: match, start: index, end: index + match.length, partner: -1 });
  }
  return tokens;
}

export function pairBrackets(tokens: Token[]): Token[] {
  const open: number[] = [];
  tokens.forEach((token, index) => {
    if (token.text.length > 1) return;
    if ("([{".includes(token.text)) open.push(index);
    const wanted = OPENERS.get(token.text);
    const opener = wanted && tokens[open.at(-1) ?? -1];
    if (!opener || opener.text !== wanted) return;
    opener.partner = index;
    token.partner = open.pop() ?? -1;
  });
  return tokens;
}

export const words = (list: string): Set<string> => new Set(list.split(/\s+/));
