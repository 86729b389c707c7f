// Masks the preprocessor directives that the C and C++ grammars cannot parse where they stand.
import type { Mask } from "./mask";
import { EDGE, type Token } from "./tokens";

/** One arm of an `#if`: its directive, and a summary of the code in it. */
interface Branch {
  directive: Token;
  /** Its code is `code.slice(from, to)`. */
  from: number;
  to: number;
  depthBefore: number;
  isBalanced: boolean;
}

const BOUNDARY = /^[;{}:]?$/;
const DEPTH_CHANGE = new Map([
  ["(", 1],
  ["{", 1],
  [")", -1],
  ["}", -1],
]);
/** What the grammars cannot read in a condition. */
const ODD_CONDITION = /\(\s*[<"]|::|\?|\\\n/;

/**
 * The grammars accept an `#if` only around whole statements. Elsewhere its directives are blanked, and if its arms
 * cannot follow one another, so are all arms but one. Gives the tokens of the code that is left.
 */
export function maskDirectives(mask: Mask, tokens: Token[]): Token[] {
  const code: Token[] = [];
  const open: Branch[][] = [];
  let depth = 0;
  tokens.forEach((token, index) => {
    if (!token.text.startsWith("#")) {
      depth += DEPTH_CHANGE.get(token.text) ?? 0;
      code.push(token);
      return;
    }
    const name = /^#\s*(\w*)/.exec(token.text)?.[1] ?? "";
    const arm: Branch = { directive: token, from: code.length, to: code.length, depthBefore: depth, isBalanced: true };
    const branches = open.at(-1);
    const current = branches?.at(-1);
    if (name.startsWith("if")) open.push([arm]);
    else if (branches && current && /^(?:el|endif)/.test(name)) {
      current.to = code.length;
      current.isBalanced = depth === current.depthBefore;
      if (name === "endif") {
        open.pop();
        maskConditional(mask, code, branches, token, tokens[index + 1] ?? EDGE);
      } else {
        depth = current.depthBefore;
        branches.push({ ...arm, depthBefore: depth });
      }
    } else if (endsStatement(code, code.length)) simplifyDirective(mask, token);
    else mask.blank(token.start, token.end);
  });
  return code;
}

/** A macro that stands for a statement has no semicolon, so a capital name counts as one too. */
function endsStatement(code: Token[], end: number): boolean {
  const last = code[end - 1] ?? EDGE;
  const opensList = last.text === "{" && [2, 3].some((back) => /^(?:enum|=)$/.test(code[end - back]?.text ?? ""));
  return (
    (BOUNDARY.test(last.text) && !opensList) ||
    (/^[A-Z]+_[A-Z_]+$/.test(last.text) && /^[;}]?$/.test(code[end - 2]?.text ?? ""))
  );
}

/** Masks one `#if` … `#endif`, keeping as many of its branches as will parse. */
function maskConditional(mask: Mask, code: Token[], branches: Branch[], endif: Token, next: Token): void {
  const [first] = branches;
  if (!first) return;
  const filled = branches.filter(({ from, to }) => to > from);
  const holdsStatements = ({ from, to, isBalanced }: Branch) =>
    isBalanced &&
    /^[;}]$/.test(code[to - 1]?.text ?? "") &&
    !/^(?:else|case|default|catch|[{,:])$/.test(code[from]?.text ?? "");
  if (endsStatement(code, first.from) && !/^(?:else|catch|[,;])$/.test(next.text) && filled.every(holdsStatements)) {
    for (const { directive } of branches) simplifyDirective(mask, directive);
    return;
  }
  for (const { start, end } of [...branches.map(({ directive }) => directive), endif]) {
    mask.blank(start, end);
  }
  if (filled.length < 2 || filled.every((branch) => canRepeat(code, branch))) return;
  const kept = filled.find(({ directive }) => !/^#\s*if\s+0\b/.test(directive.text));
  for (const branch of filled.reverse().filter((other) => other !== kept)) {
    const startOffset = branch.directive.end;
    const endOffset = (branches[branches.indexOf(branch) + 1]?.directive ?? endif).start;
    mask.blank(startOffset, endOffset);
    mask.hidden.push({ startOffset, endOffset });
    code.splice(branch.from, branch.to - branch.from);
  }
}

/** Statements, list items and halves of a condition still parse when every arm is kept. */
function canRepeat(code: Token[], { from, to, isBalanced }: Branch): boolean {
  const first = code[from]?.text ?? "";
  const last = code[to - 1]?.text ?? "";
  const continuesStatement = !/^(?:[;{}:)]|else|)$/.test(code[from - 1]?.text ?? "");
  if (last === ";" || last === "}") return isBalanced && !continuesStatement && first !== "else" && first !== "{";
  return isBalanced && (/^[,:&|]$/.test(last) || /^(?:[,&|]|if)$/.test(first));
}

/** The grammars let a comment end a directive early, and miss a line end that comes after spaces. */
function simplifyDirective(mask: Mask, { text, start }: Token): void {
  const keyword = /^#\s*(?:el)?if\b/.exec(text)?.[0];
  const simple = keyword && ODD_CONDITION.test(text) ? `${keyword} _` : withoutComments(text).trimEnd();
  if (simple === text) return;
  // A backslash that is left at the end would join the next line.
  mask.write(start, `${simple.replace(/\\$/, " ")}\n`.padEnd(text.length).slice(0, text.length));
}

const withoutComments = (directive: string) =>
  directive.replace(/"(?:\\.|[^"\\\n])*"|\/\*[\s\S]*?(?:\*\/|$)/g, (match) =>
    match.startsWith("/") ? " ".repeat(match.length) : match,
  );
