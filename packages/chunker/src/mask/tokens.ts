// A rough tokenizer for the maskers, which run before there is a syntax tree.

/** A token's text and position. Its kind is not recorded. */
export interface Token {
  text: string;
  start: number;
  end: number;
  /** For a bracket, the index of its partner, or -1. */
  partner: number;
}

/** Stands for whatever lies beyond either end of the tokens. */
export const EDGE: Token = { text: "", start: 0, end: 0, partner: -1 };

const [SPACE, SLASH] = [32, 47];

const OPENERS = new Map([
  [")", "("],
  ["]", "["],
  ["}", "{"],
]);

/** The matches of a sticky pattern, without comments. What it does not match is taken for space. */
export function tokenize(text: string, pattern: RegExp): Token[] {
  const tokens: Token[] = [];
  for (let start = 0, end = 1; start < text.length; start = end++) {
    if (text.charCodeAt(start) <= SPACE) continue;
    pattern.lastIndex = start;
    // Unlike `exec`, this allocates nothing.
    if (!pattern.test(text)) continue;
    end = pattern.lastIndex;
    const isComment = end > start + 1 && text.charCodeAt(start) === SLASH;
    if (!isComment) tokens.push({ text: text.slice(start, end), start, end, partner: -1 });
  }
  return tokens;
}

export function pairBrackets(tokens: Token[]): Token[] {
  const open: number[] = [];
  tokens.forEach((token, index) => {
    if (token.text.length > 1) return;
    if (token.text === "(" || token.text === "[" || token.text === "{") open.push(index);
    const wanted = OPENERS.get(token.text);
    const opener = wanted && tokens[open.at(-1) ?? -1];
    if (!opener || opener.text !== wanted) return;
    opener.partner = index;
    token.partner = open.pop() ?? -1;
  });
  return tokens;
}

export const words = (list: string): Set<string> => new Set(list.split(/\s+/));
