import type { ParsedFile } from "@x/chunker/internal";
import { countLines } from "@x/common";
import { languageNamed, languages } from "../languages";
import type { Language } from "../languages/language";
import { FactsBuilder } from "./builder";
import type { Damage } from "./model";
import { type PreparedGraphFile, pack } from "./pack";
import { damageIn, identifiersIn } from "./syntax";

export interface GraphSource {
  path: string;
  text: string;
  /** Minified or bundled. Such a file can be imported, but has no symbols or edges. */
  generated: boolean;
  parsed: ParsedFile;
}

/** Code that was left out so that the rest would parse. */
function hiddenIn({ text, hidden = [] }: ParsedFile): Damage[] {
  const lineAt = (offset: number) => countLines(`${text.slice(0, offset)} `);
  return hidden.map(({ startOffset, endOffset }) => ({
    startLine: lineAt(startOffset),
    endLine: lineAt(endOffset),
    names: identifiersIn(text.slice(startOffset, endOffset)),
  }));
}

function prepareCode({ path, parsed }: GraphSource, language: Language): PreparedGraphFile {
  const lineCount = Math.max(1, countLines(parsed.text));
  const start = () => new FactsBuilder(path, parsed.language, language.family, lineCount);
  if (parsed.root) {
    try {
      const facts = start();
      language.extract(facts, parsed, parsed.root);
      facts.body.damaged.push(...damageIn(parsed.root), ...hiddenIn(parsed));
      return pack(facts, language);
    } catch {
      // One file must not stop an index. It is recorded as damaged, so answers that it could change say so.
    }
  }
  const facts = start();
  facts.body.damaged.push({ startLine: 1, endLine: lineCount, names: identifiersIn(parsed.text) });
  return pack(facts, language);
}

/** Extracts all that the graph needs of one file. It is pure, and its result is small enough to send between threads. */
export function prepareGraphFile(source: GraphSource): PreparedGraphFile {
  const language = source.generated ? undefined : languageNamed(source.parsed.language);
  if (language) return prepareCode(source, language);
  const facts = new FactsBuilder(source.path, "", "", 1);
  for (const { readManifest } of languages) readManifest?.(facts, source.text);
  return pack(facts, {});
}
