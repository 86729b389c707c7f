// The C# grammar accepts `#if` in only a few places, so every such directive is blanked before the parse. Arms that hold
// whole statements or members are all kept. Where the arms cannot follow one another, as with two heads of one method,
// the arm that a modern build takes is kept, and the others are hidden.
import { holds } from "./conditions";
import { Mask, type Masker } from "./mask";
import { type Token, tokenize } from "./tokens";

const TOKEN = new RegExp(
  [
    "//.*",
    String.raw`/\*[\s\S]*?(?:\*/|$)`,
    "#.*",
    String.raw`("{3,})[\s\S]*?(?:\1|$)`,
    String.raw`@\$?"[^"]*(?:""[^"]*)*"?`,
    String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?`,
    String.raw`'(?:\\.|[^'\\\n]){1,10}'`,
    String.raw`\w+|\S`,
  ].join("|"),
  "y",
);

/** One arm of an `#if`. Its range leaves out the directives around it. */
interface Arm {
  startOffset: number;
  endOffset: number;
  /** When this arm is the one that its `#if` takes. */
  condition: string;
  code: Token[];
}

/** One `#if` … `#endif`, with the tokens of code on either side of it. */
interface Conditional {
  arms: Arm[];
  directives: Token[];
  before: string;
  after: string;
}

/**
 * Whether a symbol is taken to be defined where no project file says: those of a recent .NET, and the switches by which
 * libraries say that a platform has a feature.
 */
export const isModernSymbol = (name: string): boolean =>
  /^(?:true|NET|NETCOREAPP|RELEASE|TRACE|NET(?:COREAPP)?\d+_\d_OR_GREATER|(?:HAVE|HAS|FEATURE|SUPPORTS)_\w+)$/.test(
    name,
  );

/** Visits each conditional, inner ones first. `visit` returns the tokens that are left of it. */
function forEachConditional(text: string, visit: (conditional: Conditional) => Token[]): void {
  if (!/^\s?[ \t]*#[ \t]*if\b/m.test(text)) return;
  const tokens = tokenize(text, TOKEN);
  const open: (Conditional & { outer: Token[]; refused: string[] })[] = [];
  let code: Token[] = [];
  for (const [index, token] of tokens.entries()) {
    if (!token.text.startsWith("#")) {
      code.push(token);
      continue;
    }
    const [, keyword, written = ""] = /^#\s*(if|elif|else|endif)\b([^/]*)/.exec(token.text) ?? [];
    if (keyword === "if") {
      const before = code.at(-1)?.text ?? open.at(-1)?.before ?? "";
      open.push({ arms: [], directives: [], before, after: "", outer: code, refused: [] });
    }
    const current = open.at(-1);
    if (!keyword || !current) continue;
    current.directives.push(token);
    const previous = current.arms.at(-1);
    if (previous) previous.endOffset = token.start;
    if (keyword === "endif") {
      open.pop();
      code = current.outer;
      for (const kept of visit({ ...current, after: tokens[index + 1]?.text ?? "" })) code.push(kept);
      continue;
    }
    const own = `(${keyword === "else" ? "true" : written.trim()})`;
    code = [];
    current.arms.push({
      startOffset: token.end,
      endOffset: text.length,
      condition: [...current.refused, own].join("&&"),
      code,
    });
    current.refused.push(`!${own}`);
  }
}

/** The arms of every `#if` in a file. Code is compiled when the conditions of all the arms around it hold. */
export function conditionalArms(text: string): Omit<Arm, "code">[] {
  const found: Arm[] = [];
  forEachConditional(text, ({ arms }) => {
    for (const arm of arms) found.push(arm);
    return [];
  });
  return found;
}

function isBalanced({ code }: Arm): boolean {
  let depth = 0;
  for (const { text } of code) {
    if (text === "(" || text === "{") depth++;
    else if ((text === ")" || text === "}") && --depth < 0) return false;
  }
  return depth === 0;
}

/** Whether the code still parses with every one of these arms in it. */
function canKeepAll(arms: Arm[], { before, after }: Conditional): boolean {
  if (!arms.every(isBalanced)) return false;
  if (arms.length < 2) return true;
  const continuation = /^(?:else|catch|finally|[,;.)=])$/;
  const isWhole = ({ code }: Arm) =>
    /^[;}\],]$/.test(code.at(-1)?.text ?? "") && !continuation.test(code[0]?.text ?? "");
  return /^[;{}\]:,]?$/.test(before) && !continuation.test(after) && arms.every(isWhole);
}

export const maskCSharp: Masker = (text) => {
  const mask = new Mask();
  forEachConditional(text, (conditional) => {
    for (const { start, end } of conditional.directives) mask.blank(start, end);
    const filled = conditional.arms.filter(({ code }) => code.length > 0);
    // What stands under `#if false` need not be code at all.
    const possible = filled.filter(({ condition }) => condition !== "(false)");
    const kept = canKeepAll(possible, conditional)
      ? possible
      : possible.filter(({ condition }) => holds(condition, isModernSymbol));
    for (const arm of filled.filter((one) => !kept.includes(one))) {
      const { startOffset, endOffset } = arm;
      mask.blank(startOffset, endOffset);
      mask.hidden.push({ startOffset, endOffset });
    }
    return kept.flatMap(({ code }) => code);
  });
  return mask;
};
