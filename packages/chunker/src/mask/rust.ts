import { Mask, type Masker } from "./mask";
import { EDGE, pairBrackets, type Token, tokenize } from "./tokens";

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[bc]?r(#*)"[\s\S]*?(?:"\1|$)|"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|'(?:\\.[^'\n]{0,8}|[^'\\])'|\w+|::|\S/uy;
const ITEM_START =
  /^(?:pub|fn|use|mod|impl|struct|enum|union|trait|const|static|type|unsafe|async|extern|macro_rules)$/;
const STATEMENT_END = /^[;{}\]]?$/;

/**
 * The grammar reads `wrapper! { fn f() {} }` as a bag of tokens. Blanking the wrapper makes its items real nodes.
 * A wrapper whose contents then fail to parse had a syntax of its own, and is left alone on the second attempt.
 */
export const maskRust: Masker = (text, errors) => {
  const mask = new Mask();
  if (!/\w! ?\{/.test(text)) return mask;
  const tokens = pairBrackets(tokenize(text, TOKEN));
  const at = (index: number) => tokens[index] ?? EDGE;
  for (let bang = 1; bang < tokens.length; bang += 1) {
    if (at(bang).text !== "!") continue;
    const name = at(bang - 1).text;
    const open = name === "macro_rules" ? bang + 2 : bang + 1;
    const close = at(open).partner;
    if (close < open || !/^\w/.test(name) || /^(?:if|while|match|return)$/.test(name)) continue;
    let first = bang - 1;
    while (at(first - 1).text === "::") first -= /^\w/.test(at(first - 2).text) ? 2 : 1;
    const isWrapper = at(open).text === "{" && STATEMENT_END.test(at(first - 1).text) && holdsItems(name, at, open + 1);
    if (
      !isWrapper ||
      errors.some(({ startOffset, endOffset }) => startOffset <= at(close).end && at(first).start <= endOffset)
    ) {
      bang = close;
      continue;
    }
    mask.blank(at(first).start, at(open).end);
    mask.blank(at(close).start, at(close).end);
    maskBranches(mask, at, open + 1);
    maskStaticRefs(mask, at, open + 1, close);
  }
  return mask;
};

type TokenAt = (index: number) => Token;

function holdsItems(name: string, at: TokenAt, start: number): boolean {
  // These hold templates of code, and not code.
  if (name === "macro_rules" || name.includes("quote")) return false;
  let index = start;
  while (at(index).text === "#") {
    const bracket = at(index + 1).text === "!" ? index + 2 : index + 1;
    index = Math.max(bracket, at(bracket).partner) + 1;
  }
  const isBranch = at(index).text === "if" && at(index + 1).text === "#";
  const isNested = at(index + 1).text === "!" && at(index + 2).text === "{";
  return (
    (name.startsWith("cfg_") && at(index + 1).text !== ":") || isBranch || isNested || ITEM_START.test(at(index).text)
  );
}

/** `if #[cfg(a)] { … } else { … }`, as in `cfg_if!`. */
function maskBranches(mask: Mask, at: TokenAt, start: number): void {
  if (at(start).text !== "if" || at(start + 1).text !== "#") return;
  for (let first = start; first === start || at(first).text === "else"; ) {
    let open = first;
    while (at(open) !== EDGE && at(open).text !== "{") open += 1;
    const close = at(open).partner;
    if (close < open) return;
    mask.blank(at(first).start, at(open).end);
    mask.blank(at(close).start, at(close).end);
    first = close + 1;
  }
}

/** `static ref X: T = …;`, as in `lazy_static!`. */
function maskStaticRefs(mask: Mask, at: TokenAt, start: number, end: number): void {
  for (let index = start; index < end; index = Math.max(index, at(index).partner) + 1) {
    if (at(index).text === "ref" && at(index - 1).text === "static") mask.blank(at(index).start, at(index).end);
  }
}
