// Reads parameter lists and argument lists from source text, to tell whether a call still fits a changed signature.
// It knows only brackets, commas, strings and comments, so that it serves every language that has an extractor.
import type { GraphSymbol } from "@x/graph";
import { columnsOf } from "../source-lines";

const MAX_LIST_LINES = 200;

/** Languages that write `name Type`. The others write `name: Type`, `Type name` or a name alone. */
const nameComesFirst = new Set(["go"]);
const hashComments = new Set(["python", "ruby"]);
const receivers = new Set(["self", "cls", "this"]);
/** Adding or dropping one of these changes nothing about how a symbol is used. */
const harmlessWords = new Set(
  "export default public pub final inline override virtual synchronized function const let var".split(" "),
);
const closerOf: Record<string, string> = { "(": ")", "[": "]", "{": "}", "<": ">" };

const tokenPattern =
  /"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[\p{L}\p{N}_$]+|\.\.\.|[=-]>|[=!<>]=|::|\S/u;
const isWord = (token = "") => /^[\p{L}_$]/u.test(token);

function tokensOf(text: string, language = ""): string[] {
  const comment = hashComments.has(language) ? /#.*/ : /\/\/.*|\/\*[\s\S]*?\*\//;
  // A Rust lifetime opens no string.
  const lifetime = language === "rust" ? "'\\w+\\b(?!')|" : "";
  const matches = text.matchAll(new RegExp(`(${comment.source})|${lifetime}${tokenPattern.source}`, "gu"));
  return [...matches].filter((match) => match[1] === undefined).map(([token]) => token);
}

/** Splits the list that opens at `start` at its own commas. Undefined if it does not close. */
function listAt(tokens: readonly string[], start: number): { items: string[][]; end: number } | undefined {
  const items: string[][] = [[]];
  const open: string[] = [];
  for (let at = start; at < tokens.length; at++) {
    const token = tokens[at] ?? "";
    // Only a closing bracket shows that a `<` before it was a comparison, and then the commas cannot be trusted.
    if (")]}".includes(token) && open.at(-1) === ">") return undefined;
    const closer = closerOf[token];
    if (closer) open.push(closer);
    else if (token === open.at(-1)) open.pop();
    if (open.length === 0) return { items: items.filter((item) => item.length > 0), end: at };
    if (token === "," && open.length === 1) items.push([]);
    else if (at > start) items.at(-1)?.push(token);
  }
  return undefined;
}

/** A file's lines, and the chunker's name for its language. */
export interface Source {
  lines: readonly string[];
  language?: string;
}

function tokensAfter({ lines, language }: Source, line: number, column: number): string[] {
  const text = lines.slice(line - 1, line + MAX_LIST_LINES).join("\n");
  return tokensOf(text.slice(column), language);
}

interface Parameter {
  name: string;
  type: string;
  optional: boolean;
  variadic: boolean;
}

export interface Signature {
  /** Absent for what cannot be called, and for a list that could not be read. */
  parameters?: Parameter[];
  /** What stands before the name, such as `async` or a C result type. */
  before: string;
  /** What follows the name and the parameters, such as a result or a field's type. */
  after: string;
}

const isSpread = (item: readonly string[]) => item[0] === "*" || item[0] === "..." || item.at(-1) === "...";
const upTo = (tokens: readonly string[], end: string) =>
  tokens.slice(0, tokens.includes(end) ? tokens.indexOf(end) : undefined);
const spelled = (tokens: readonly string[]) =>
  tokens
    .filter((token) => !harmlessWords.has(token))
    .join(" ")
    .replace(/@ \w+( \. \w+)*( \([^)]*\))?| ?[,;](?= [)\]}>]|$)| ?=>$/g, "")
    .replaceAll("'", '"')
    .trim();

function parameterOf(item: readonly string[], language = ""): Parameter {
  const tokens = upTo(item, "=");
  const head = upTo(tokens, ":");
  const name = (nameComesFirst.has(language) ? head.find(isWord) : head.findLast(isWord)) ?? "";
  const type = head.length < tokens.length ? tokens.slice(head.length + 1) : head.filter((token) => token !== name);
  const variadic = isSpread(head) || (head.includes("...") && head[0] !== "{");
  return {
    name,
    type: spelled(type),
    variadic,
    optional: variadic || tokens.length < item.length || head.at(-1) === "?",
  };
}

function parametersOf({ name, line }: GraphSymbol, source: Source): Parameter[] | undefined {
  const column = columnsOf(source.lines[line - 1] ?? "", name)[0] ?? 0;
  const tokens = tokensAfter(source, line, column + name.length);
  const typeParameters = tokens[0] === "<" || tokens[0] === "[" ? listAt(tokens, 0) : undefined;
  const start = tokens.indexOf("(", typeParameters?.end);
  // `(void)` declares no parameter, and a lone `*` or `/` only marks how the others are passed.
  const items =
    start === -1 ? undefined : listAt(tokens, start)?.items.filter((item) => !/^(void|\*|\/)$/.test(item.join("")));
  return items
    ?.map((item) => parameterOf(item, source.language))
    .filter((parameter, at) => at > 0 || !receivers.has(parameter.name));
}

export const isRoutine = ({ kind }: GraphSymbol) => kind === "function" || kind === "method" || kind === "constructor";

/** The parts of a declaration that its users depend on. Layout, comments and initial values are left out. */
export function signatureOf(symbol: GraphSymbol, source: Source): Signature {
  const isData = symbol.kind === "field" || symbol.kind === "variable";
  if (!isData && !isRoutine(symbol)) return { before: "", after: "" };
  const tokens = tokensOf(symbol.signature ?? "");
  const at = Math.max(0, tokens.indexOf(symbol.name));
  // A Go receiver stands in brackets before the name.
  const before = spelled(tokens.slice(0, at)).replace(/\(.*\)/, "");
  if (isData) return { before, after: spelled(upTo(tokens.slice(at + 1), "=")) };
  // A long signature is stored cut short, so its result may be unknown.
  const list = tokens.includes("(", at) && tokens.at(-1) !== "…" ? listAt(tokens, tokens.indexOf("(", at)) : undefined;
  const parameters = tokens.includes("(", at) ? parametersOf(symbol, source) : undefined;
  return { parameters, before, after: list ? spelled(tokens.slice(list.end + 1)) : "…" };
}

/** Giving a type to what had none asks nothing new of its users. */
const keepsType = (old: string, now = "") => old === "" || old === now || old === "…" || now === "…";

/** Whether the result, and the first `count` parameters, have the types that they had. */
function keepsTypes(old: Signature, now: Signature, count = Number.POSITIVE_INFINITY): boolean {
  const [was, is] = [old.parameters ?? [], now.parameters ?? []];
  const isMoved = (name: string, at: number) => is[at]?.name !== name && is.some((other) => other.name === name);
  const kept = was.slice(0, count).every(({ name, type }, at) => keepsType(type, is[at]?.type) && !isMoved(name, at));
  return kept && old.before === now.before && keepsType(old.after, now.after);
}

function arityOf({ parameters }: Signature): { least: number; most: number } {
  const isOpen = !parameters || parameters.some(({ variadic }) => variadic);
  return {
    least: parameters?.filter(({ optional }) => !optional).length ?? 0,
    most: isOpen ? Number.POSITIVE_INFINITY : parameters.length,
  };
}

/** Whether every use that passes its arguments by position still fits. */
export function isCompatible(old: Signature, now: Signature): boolean {
  const [was, is] = [arityOf(old), arityOf(now)];
  return is.least <= was.least && is.most >= was.most && keepsTypes(old, now);
}

/** The parameters that a call can no longer pass by name. */
export const lostKeywords = (old: Signature, now: Signature): string[] =>
  (old.parameters ?? []).map(({ name }) => name).filter((name) => !now.parameters?.some((kept) => kept.name === name));

/** The arguments of each call of the name on a line, as far as they can be read. */
export function callsAt(source: Source, { line, name }: { line: number; name: string }): string[][][] {
  return columnsOf(source.lines[line - 1] ?? "", name).flatMap((column) => {
    const tokens = tokensAfter(source, line, column + name.length);
    const start = tokens[0] === "<" ? (listAt(tokens, 0)?.end ?? 0) + 1 : 0;
    const list = tokens[start] === "(" ? listAt(tokens, start) : undefined;
    return list ? [list.items] : [];
  });
}

/** Whether the calls on a line fit a signature that has replaced another. With no call to read, it cannot say `no`. */
export function fitOf(calls: readonly string[][][], old: Signature, now: Signature): "yes" | "no" | "unsure" {
  const takes = (signature: Signature, count: number) =>
    count >= arityOf(signature).least && count <= arityOf(signature).most;
  const lost = lostKeywords(old, now);
  const counted = calls.filter((call) => !call.some(isSpread));
  const isRefused = (call: string[][]) =>
    (takes(old, call.length) && !takes(now, call.length)) ||
    call.some(([name = "", mark]) => (mark === "=" || mark === ":") && lost.includes(name));
  if (counted.some(isRefused)) return "no";
  if (isCompatible(old, now)) return "yes";
  // A call that only the new signature takes was written for it.
  const fits = ({ length }: string[][]) => takes(now, length) && (!takes(old, length) || keepsTypes(old, now, length));
  return counted.length > 0 && counted.length === calls.length && counted.every(fits) ? "yes" : "unsure";
}
