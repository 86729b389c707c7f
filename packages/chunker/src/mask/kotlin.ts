// The Kotlin grammar fails on, or silently misreads, several things that are common in real code. Each is rewritten to
// something of the same length that it reads correctly:
//
//   source   where?.let { load<Door>(it) }     object : Task { fun run() = 1 }
//   parsed   _here?.let { load      (it) }     object : Task { fun run() = 1⏎}
//
// No code is lost. A name keeps its text, and a call's type arguments can be read from the gap that they leave.
import { Mask, type Masker } from "./mask";
import { EDGE, pairBrackets, type Token, words } from "./tokens";

const CODE = /\/\/.*|\/\*|\$*"(?:"")?|'(?:\\.|[^'\\\n])+'|`[^`\n]+`|[\p{L}\p{N}_]+|->|::|\?[:.]|\S/gu;
const COMMENT_MARK = /\/\*|\*\//g;
const ON_ACCESSOR =
  /^(@[\w.]+(\([^()]*\))?\s+)+((private|protected|internal) )?(get\(\)\s*[={:]|set\(\w+\)\s*[={]|set\s*\n)/;
const WORD = /^[\p{L}_`]/u;

/** Words that are keywords in some places and ordinary names in all others. */
const SOFT_KEYWORDS = words(`where by import dynamic instanceof init companion abstract final open override lateinit
  vararg noinline crossinline external suspend inline infix tailrec sealed public private protected internal out
  actual annotation const data enum expect inner operator value`);
const BEFORE_TYPE = words(": class interface fun @ is as");
const IN_TYPE = words(", . ? ?. * ( ) -> : & @");

function endOfComment(text: string, start: number): number {
  COMMENT_MARK.lastIndex = start;
  for (let depth = 1, mark = COMMENT_MARK.exec(text); mark; mark = COMMENT_MARK.exec(text)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return COMMENT_MARK.lastIndex;
  }
  return text.length;
}

/** Overwrites a string's text, which the grammar may take for a comment, up to its end or its next `${`. */
function maskText(text: string, start: number, opener: string, mask: Mask): { end: number; isClosed: boolean } {
  const isRaw = opener.endsWith('"""');
  const template = `${"$".repeat(Math.max(1, opener.indexOf('"')))}{`;
  const isEnd = (at: number) =>
    isRaw ? text.startsWith('"""', at) && text[at + 3] !== '"' : text[at] === '"' || text[at] === "\n";
  let at = start;
  while (at < text.length && !isEnd(at) && !text.startsWith(template, at)) at += !isRaw && text[at] === "\\" ? 2 : 1;
  const isClosed = !text.startsWith(template, at);
  mask.write(start, "_".repeat(at - start + (isClosed ? 0 : template.length - 2)));
  return { end: at + (isClosed ? (isRaw ? 3 : 1) : template.length), isClosed };
}

/** The tokens of the code, that inside string templates included. */
function scan(text: string, mask: Mask): Token[] {
  const tokens: Token[] = [];
  // For each open brace, the opening quote of the string that it interrupts, if it does.
  const braces: (string | undefined)[] = [];
  CODE.lastIndex = 0;
  for (let match = CODE.exec(text); match; match = CODE.exec(text)) {
    const [word, start] = [match[0], match.index];
    if (word === "/*") CODE.lastIndex = endOfComment(text, CODE.lastIndex);
    if (word === "/*" || word.startsWith("//")) continue;
    if (word === "{") braces.push(undefined);
    const opener = word.endsWith('"') ? word : word === "}" ? braces.pop() : undefined;
    if (opener) {
      if (word.startsWith("$")) mask.blank(start, start + word.indexOf('"'));
      const { end, isClosed } = maskText(text, CODE.lastIndex, opener, mask);
      if (!isClosed) braces.push(opener);
      CODE.lastIndex = end;
    }
    tokens.push({ text: opener ? '"' : word, start, end: CODE.lastIndex, partner: -1 });
  }
  return pairBrackets(tokens);
}

export const maskKotlin: Masker = (text) => {
  const mask = new Mask();
  const tokens = scan(text, mask);
  const at = (index: number) => tokens[index] ?? EDGE;
  const startsLine = (index: number) => text.slice(at(index - 1).end, at(index).start).includes("\n");
  const brackets: string[] = [];

  /** The index of the token before the dotted name that ends at `index`. */
  function beforeName(index: number): number {
    let first = index;
    while (at(first - 1).text === "." && WORD.test(at(first - 2).text)) first -= 2;
    return first - 1;
  }

  /** `load<Door>(a)` would be read as two comparisons. */
  function maskTypeArguments(open: number): void {
    let close = open;
    for (let depth = 1; depth > 0; ) {
      const word = at(++close).text;
      if (word === "<" || word === ">") depth += word === "<" ? 1 : -1;
      else if (close - open > 200 || (!WORD.test(word) && !IN_TYPE.has(word))) return;
    }
    if (!/^[({]$/.test(at(close + 1).text) || startsLine(close + 1)) return;
    const before = beforeName(open - 1);
    const lead = at(before).text;
    const isSupertype = lead === "," && brackets.at(-1) !== "(";
    const isResult = lead === "->" && at(before - 1).text === ")" && at(at(before - 1).partner - 1).text === ":";
    if (!BEFORE_TYPE.has(lead) && !isSupertype && !isResult) mask.blank(at(open).start, at(close).end);
  }

  /** `@Size(1)` would be read as `@Size` on the expression `(1)`. A trailing comma rules that out. */
  function maskAnnotation(close: number): void {
    const { partner, start, end } = at(close);
    const sign = beforeName(partner - 1);
    const isAnnotation = at(sign).text === "@" && !/\w/.test(text[at(sign).start - 1] ?? "");
    if (isAnnotation && !/^[(,]$/.test(at(close - 1).text) && /\s/.test(text[end] ?? "")) mask.write(start, ",)");
  }

  function isPlainName(index: number): boolean {
    const [word, next] = [at(index).text, at(index + 1).text];
    const isInfix = () => /^[\w)}]/.test(at(index - 1).text) && !startsLine(index) && !startsLine(index + 1);
    if (word === "get" && isInfix() && at(index + 1).start > at(index).end) return true;
    if (word === "get" || word === "set") return /^(\.|\?\.|::)$/.test(at(index - 1).text) || /^[.?[=,]/.test(next);
    // The grammar takes the `in` of `in_stock` or `in2` for the keyword.
    if (!SOFT_KEYWORDS.has(word)) return /^(in|as|by|get|set|else|where)[_\d]/.test(word);
    if (/^(\.|\?\.|::|val|var)$/.test(at(index - 1).text)) return true;
    if (word === "init" && next === "{") return false;
    if (next === "(") return word !== "suspend" && (word !== "by" || at(index + 1).start === at(index).end);
    return (!WORD.test(next) && next !== "@") || /^(in|is|as|else)$/.test(next);
  }

  tokens.forEach(({ text: word, start, end, partner }, index) => {
    const [previous, next] = [at(index - 1), at(index + 1)];
    if (word === "(" || word === "[" || word === "{") brackets.push(word);
    else if (partner >= 0) brackets.pop();
    const followsSpace = /[ \t]/.test(text[start - 1] ?? "");
    if (word === "}") {
      // The last member of a class must end its line.
      if (followsSpace && !startsLine(index)) mask.write(start - 1, "\n");
    } else if (word === "<") {
      if (previous.end === start && WORD.test(previous.text)) maskTypeArguments(index);
    } else if (word === ")") {
      maskAnnotation(index);
    } else if (word === ",") {
      if (next.text === ">") mask.blank(start, end);
    } else if (word === "@") {
      // An annotation at the start of a line would part an accessor from its property.
      const isOnAccessor = ON_ACCESSOR.test(text.slice(start, start + 200));
      if (isOnAccessor && !text.slice(previous.end, start).trim()) mask.blank(previous.end, start);
    } else if (word === "[") {
      if (next.text === "]" && next.start === end) mask.write(start, "__");
    } else if (word === "+" || word === "-") {
      // A sign at the start of a line starts a statement.
      const isHead = previous.text === ")" && /^(if|for|while)$/.test(at(previous.partner - 1).text);
      const isAfterValue = /^[\w")\]}]/.test(previous.text) && previous.text !== "else" && !isHead;
      if (followsSpace && isAfterValue && brackets.at(-1) === "{" && startsLine(index)) mask.write(start - 1, ";");
    } else if (word === "if") {
      // The guard of a `when` entry becomes one more condition.
      const head = text.slice(text.lastIndexOf("\n", start) + 1, start);
      const isGuard = next.text !== "(" || (/^\s*(!?is|!?in|null) /.test(head) && !head.includes("->"));
      if (isGuard && previous.text !== "else") mask.write(start, ", ");
    } else if (word === "break" || word === "continue") {
      if (next.text === "@") mask.blank(end, at(index + 2).end);
    } else if (isPlainName(index)) {
      mask.write(start, "_");
    }
  });
  return mask;
};
