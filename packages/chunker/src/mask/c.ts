import { maskDirectives } from "./c-directives";
import { maskMacros } from "./c-macros";
import { Mask, type Masker } from "./mask";
import { pairBrackets, tokenize } from "./tokens";

const BLOCK_COMMENT = String.raw`/\*[\s\S]*?(?:\*/|$)`;
const STRING = String.raw`"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?`;
const CHARACTER = String.raw`'(?:\\.|[^'\\\n]){1,10}'`;
const RAW_STRING = String.raw`(?:u8|[uUL])?R"([^\s()\\]{0,16})\([\s\S]*?(?:\)\1"|$)`;
/** A whole directive is one token. */
const DIRECTIVE = String.raw`#(?:[^\n\\/"']+|\\[\s\S]|${BLOCK_COMMENT}|//.*|${STRING}|${CHARACTER}|[/'])*`;
const TOKEN = new RegExp(
  ["//.*", BLOCK_COMMENT, DIRECTIVE, RAW_STRING, STRING, CHARACTER, String.raw`\d[\w']*|\w+|::|->|\S`].join("|"),
  "y",
);

/**
 * In Shift-JIS, Big5 and GBK, a character's second byte can be that of a backslash. A short comment gives too little
 * evidence of its encoding, and read in another one it would seem to continue on the next line, hiding the code there.
 */
function maskFalseContinuations(mask: Mask, text: string): void {
  for (const { index } of text.matchAll(/\\\n/g)) {
    const followsNonAscii = text.charCodeAt(index - 1) > 0x7f;
    if (followsNonAscii && text.slice(text.lastIndexOf("\n", index) + 1, index).includes("//"))
      mask.blank(index, index + 1);
  }
}

/** The grammars for C and C++ know little of the preprocessor. This hides the uses of it that they trip over. */
export const maskC: Masker = (text) => {
  const mask = new Mask();
  maskFalseContinuations(mask, text);
  const code = maskDirectives(mask, tokenize(text, TOKEN));
  maskMacros(mask, text, pairBrackets(code));
  return mask;
};
