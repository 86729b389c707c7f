import { maskC } from "../mask/c";
import { maskCSharp } from "../mask/csharp";
import { maskKotlin } from "../mask/kotlin";
import type { Masker } from "../mask/mask";
import { maskRust } from "../mask/rust";
import type { Limits } from "../options";
import type { Grammar, WasmSource } from "../types";
import { errorNodes } from "./errors";
import { loadParser, type Parsed } from "./parser";

const MASKERS = new Map<string, { mask: Masker; learnsFromErrors?: true }>([
  ["c", { mask: maskC }],
  ["cpp", { mask: maskC }],
  ["csharp", { mask: maskCSharp }],
  ["kotlin", { mask: maskKotlin }],
  ["rust", { mask: maskRust, learnsFromErrors: true }],
]);

/** `code` is the text with all that is in another language blanked. */
type MaskingParser = (text: string, limits: Limits, code?: string) => Parsed;

/** A parser that first hides the constructs, such as macros, that are known to mislead the language's grammar. */
export async function loadMaskingParser(grammar: Grammar, wasm?: WasmSource): Promise<MaskingParser> {
  const parse = await loadParser(grammar, wasm);
  const masker = MASKERS.get(grammar.language);
  if (!masker) return (text, limits, code = text) => parse(text, code, limits);
  return (text, limits) => {
    const mask = masker.mask(text, []);
    const masked = mask.applyTo(text);
    const parsed = { ...parse(text, masked, limits), ...(mask.hidden.length > 0 && { hidden: mask.hidden }) };
    if (!masker.learnsFromErrors || !parsed.root?.hasError || masked === text) return parsed;
    const errors = errorNodes(parsed.root);
    const remasked = masker.mask(text, errors).applyTo(text);
    return remasked === masked ? parsed : parse(text, remasked, limits);
  };
}
