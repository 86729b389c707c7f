import { readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { root } from "../../scripts/checkout.mjs";

/** Every Markdown token of a page, nested ones included. */
export function tokensOf(page) {
  const tokens = [];
  marked.walkTokens(marked.lexer(readFileSync(join(root, page), "utf8")), (token) => void tokens.push(token));
  return tokens;
}

export const codeBlocks = (page, ...languages) =>
  tokensOf(page)
    .filter(({ type, lang }) => type === "code" && languages.includes(lang))
    .map(({ text }) => text);
