import { normalizeText } from "@x/common";
import { grammarOf, languageNamed, languageOf } from "../languages/detect";
import { markupOf, maskMarkup } from "../mask/markup";
import { limitsOf } from "../options";
import type { ParsedFile } from "../syntax-node";
import type { ChunkInput } from "../types";

/** Parses a file once, for both chunks and edges. Broken source gives a tree with errors, never an exception. */
export async function parseFile(input: ChunkInput): Promise<ParsedFile> {
  const { path } = input;
  const limits = limitsOf(input);
  const text = normalizeText(input.text);
  const named = input.language ? languageNamed(input.language, input) : undefined;
  const language = named?.language ?? languageOf(path, text, input);
  const ownGrammar = grammarOf(named?.path ?? path, language, input);
  const markup = ownGrammar ? undefined : markupOf(path, language, text);
  const script = `script.${markup?.extension}`;
  const grammar = markup ? grammarOf(script, languageOf(script), input) : ownGrammar;
  if (!grammar) return { path, language, text, parseFragment: () => undefined };
  const { loadMaskingParser } = await import("./masking-parser");
  const parse = await loadMaskingParser(grammar, input.wasm);
  return {
    path,
    language,
    text,
    grammar,
    ...(markup && { markup }),
    ...parse(text, limits, markup && maskMarkup(text, markup.scripts)),
    parseFragment: (fragment) => parse(fragment, limits).root,
  };
}
