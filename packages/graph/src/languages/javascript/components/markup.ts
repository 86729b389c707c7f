/**
 * Cuts the markup of a component into tags and expressions. Text and comments are left out.
 *
 *     <b :title="hint">Sum: {{ total }}</b>      open b [:title = hint], expression ` total `, close b
 *
 * The three flavours differ here only in their braces: Vue and Angular write `{{ a }}`, Svelte writes `{a}`, and
 * Angular also has blocks such as `@if (a) { … }`. Broken markup still gives tokens.
 */
import type { OffsetRange, ParsedFile } from "@x/chunker/internal";

/** A piece of the file's text. */
export interface Piece extends OffsetRange {
  text: string;
}

export interface Attribute {
  name: Piece;
  /** Without its quotes, and empty if it has none. Svelte's braces are kept. */
  value: Piece;
}

export interface Tag {
  is: "open";
  name: Piece;
  attributes: Attribute[];
  /** No closing tag follows. */
  isEmpty: boolean;
  /** The content and the whole, of an element that holds something other than markup. */
  raw?: { content: Piece; whole: Piece };
}

export type MarkupToken =
  | Tag
  | { is: "close"; name: string }
  | { is: "expression"; code: Piece }
  /** Angular's `@name (head) {`, which the name `}` closes, or its `@let head;`. */
  | { is: "block"; name: string; head: Piece };

type Flavour = NonNullable<ParsedFile["markup"]>["flavour"];

export const partOf = ({ text, startOffset }: Piece, start: number, end = text.length): Piece => ({
  text: text.slice(start, end),
  startOffset: startOffset + start,
  endOffset: startOffset + end,
});

/** The groups of a pattern, which must have the flag `d`. A group that did not take part is empty. */
export function groupsOf(piece: Piece, pattern: RegExp): Piece[] | undefined {
  const indices = pattern.exec(piece.text)?.indices;
  return indices && [...indices].slice(1).map((range) => partOf(piece, ...(range ?? [0, 0])));
}

const stringOrSign =
  /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`|\/\*.*?\*\/|(?<!\S)\/\/[^\n]*|[^\s\w]/gs;

/** The position of the first of some signs that is outside strings, comments and brackets, or else the text's length. */
export function findSign(text: string, signs: string, from = 0): number {
  let depth = 0;
  stringOrSign.lastIndex = from;
  for (let match = stringOrSign.exec(text); match; match = stringOrSign.exec(text)) {
    const [sign] = match;
    if (depth <= 0 && signs.includes(sign)) return match.index;
    if ("([{".includes(sign)) depth++;
    else if (")]}".includes(sign)) depth--;
  }
  return text.length;
}

function findText(text: string, wanted: string, from: number): number {
  const at = text.indexOf(wanted, from);
  return at === -1 ? text.length : at;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The expression whose braces open at a position, and the position after them. */
function bracedAt(source: Piece, at: number, flavour: Flavour): [code: Piece, end: number] {
  const width = flavour === "svelte" ? 1 : 2;
  const end = width === 1 ? findSign(source.text, "}", at + 1) : findText(source.text, "}}", at + 2);
  return [partOf(source, at + width, end), end + width];
}

/** The expressions that stand in braces inside an attribute's value. */
export function expressionsIn(value: Piece, flavour: Flavour): Piece[] {
  const opening = flavour === "svelte" ? "{" : "{{";
  const found: Piece[] = [];
  for (let at = value.text.indexOf(opening); at !== -1; ) {
    const [code, end] = bracedAt(value, at, flavour);
    found.push(code);
    at = value.text.indexOf(opening, end);
  }
  return found;
}

function valueAt(source: Piece, at: number, flavour: Flavour): [value: Piece, end: number] {
  const { text } = source;
  const quote = /["']/.exec(text.charAt(at))?.[0];
  const start = quote ? at + 1 : at;
  let end = start;
  while (end < text.length && (quote ? text[end] !== quote : !/^(\s|\/?>)/.test(text.slice(end, end + 2)))) {
    end = flavour === "svelte" && text[end] === "{" ? bracedAt(source, end, flavour)[1] : end + 1;
  }
  return [partOf(source, start, Math.min(end, text.length)), quote ? end + 1 : end];
}

const voidElement = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const attributeHead = /\s*(?:(\/?>|$)|([^\s=>/]+|.)(\s*=\s*)?)/dsy;

function holdsMarkup({ name, attributes }: Tag): boolean {
  const language = attributes.find((attribute) => attribute.name.text === "lang")?.value.text ?? "html";
  return name.text === "template" ? language === "html" : !/^(script|style)$/.test(name.text);
}

function tagAt(source: Piece, start: number, name: string, flavour: Flavour): [tag: Tag, end: number] {
  const { text } = source;
  let at = start + 1 + name.length;
  const tag: Tag = { is: "open", name: partOf(source, start + 1, at), attributes: [], isEmpty: voidElement.test(name) };
  for (let head = matchAt(attributeHead, text, at); head; head = matchAt(attributeHead, text, at)) {
    at += head[0].length;
    tag.isEmpty ||= head[1] === "/>";
    const range = head.indices?.[2];
    if (!range) break;
    // Svelte's `{name}` and `{...rest}` are values with no name.
    const isNameless = flavour === "svelte" && text[range[0]] === "{";
    const [value, end] =
      isNameless || head[3] ? valueAt(source, isNameless ? range[0] : at, flavour) : [partOf(source, at, at), at];
    tag.attributes.push({ name: partOf(source, range[0], isNameless ? range[0] : range[1]), value });
    at = end;
  }
  if (tag.isEmpty || holdsMarkup(tag)) return [tag, at];
  const end = findText(text, `</${name}`, at);
  return [{ ...tag, raw: { content: partOf(source, at, end), whole: partOf(source, start, end) } }, end];
}

function blockAt(source: Piece, name: string, at: number): [block: MarkupToken, end: number] {
  const { text } = source;
  const isLet = name === "let";
  const start = text[at] === "(" ? at + 1 : at;
  const end = isLet ? findSign(text, ";", at) : start > at ? findSign(text, ")", start) : at;
  const opening = matchAt(/\)?\s*\{/y, text, end)?.[0] ?? "";
  return [{ is: "block", name, head: partOf(source, start, end) }, end + opening.length];
}

const elements = String.raw`<!--.*?(?:-->|$)|<(?<open>[a-zA-Z][^\s/<>]*)|</(?<close>[^\s<>]+)`;
const blockNames = "else if|if|else|for|empty|switch|case|default|defer|placeholder|loading|error";
const starts: Record<Flavour, RegExp> = {
  vue: new RegExp(String.raw`${elements}|(?<braces>\{\{)`, "gs"),
  svelte: new RegExp(String.raw`${elements}|\{(?<blockEnd>/\w+)\s*\}|(?<braces>\{)`, "gs"),
  angular: new RegExp(
    String.raw`${elements}|(?<braces>\{\{)|@(?<block>(?:${blockNames})(?=\s*[({])|let(?=\s))\s*|(?<blockEnd>\})|(?<plain>\{)`,
    "gs",
  ),
};

export function tokensOf(source: Piece, flavour: Flavour): MarkupToken[] {
  const tokens: MarkupToken[] = [];
  for (let at = 0; ; ) {
    const match = matchAt(starts[flavour], source.text, at);
    if (!match) return tokens;
    const { open, close, blockEnd, braces, block, plain } = match.groups ?? {};
    let token: MarkupToken | undefined;
    at = match.index + match[0].length;
    if (open) [token, at] = tagAt(source, match.index, open, flavour);
    else if (block) [token, at] = blockAt(source, block, at);
    // The braces of a plural message must not close the block around them.
    else if (plain) token = { is: "block", name: "", head: partOf(source, at, at) };
    else if (close ?? blockEnd) token = { is: "close", name: close ?? blockEnd ?? "" };
    else if (braces) {
      const [code, end] = bracedAt(source, match.index, flavour);
      [token, at] = [{ is: "expression", code }, end];
    }
    if (token) tokens.push(token);
  }
}
