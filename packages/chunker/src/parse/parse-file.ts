import { normalizeText } from "../decode";
import { grammarOf, languageOf } from "../languages/detect";
import { limitsOf } from "../options";
import type { ParsedFile } from "../syntax-node";
import type { ChunkInput } from "../types";

/** Parses a file once, for both chunks and edges. Broken source gives a tree with errors, never an exception. */
export async function parseFile(input: ChunkInput): Promise<ParsedFile> {
  const { path } = input;
  const limits = limitsOf(input);
  const text = normalizeText(input.text);
  const language = languageOf(path, text, input);
  const grammar = grammarOf(path, language, input);
  if (!grammar) return { path, language, text, parseFragment: () => undefined };
  const { loadMaskingParser } = await import("./masking-parser");
  const parse = await loadMaskingParser(grammar);
  return {
    path,
    language,
    text,
    grammar,
    ...parse(text, limits),
    parseFragment: (fragment) => parse(fragment, limits).root,
  };
}
