/** Runs the right extractor on a file, and packs its facts. */
import type { ParsedFile } from "@x/chunker/internal";
import { countLines, messageOf } from "@x/common";
import type { Registry } from "../profile/profile";
import { FactsBuilder } from "./builder";
import type { Extractor } from "./extractor";
import type { Damage } from "./model";
import { occurrencesInCode } from "./occurrences/in-code";
import { occurrencesInText } from "./occurrences/in-text";
import { type Occurrence, packOccurrences } from "./occurrences/model";
import { Scanner } from "./occurrences/scanner";
import { type PreparedGraphFile, pack } from "./pack";
import { damageIn, identifiersIn } from "./syntax";
import type { Framework } from "./wiring/framework";
import { publishForWiring } from "./wiring/read/switches";

export interface GraphSource {
  path: string;
  text: string;
  /** Minified or bundled. Such a file can be imported, but has no symbols or edges. */
  generated: boolean;
  parsed: ParsedFile;
  frameworks?: readonly Framework[];
}

/** A page that is a component's template has its dialect as its language. */
const languageNameOf = ({ markup, language }: ParsedFile) => markup?.flavour ?? language;

/** Code that was left out so that the rest would parse. */
function hiddenIn({ text, hidden = [] }: ParsedFile): Damage[] {
  if (hidden.length === 0) return [];
  const lines = new Scanner(text);
  return hidden.map(({ startOffset, endOffset }) => ({
    startLine: lines.lineAt(startOffset),
    endLine: lines.lineAt(endOffset),
    names: identifiersIn(text.slice(startOffset, endOffset)),
  }));
}

function withOccurrences(file: PreparedGraphFile, language: string, found: readonly Occurrence[]): PreparedGraphFile {
  return found.length === 0 ? file : { ...file, occurrences: packOccurrences(language, found) };
}

/** The facts of a stand-in explain no name, so with one every name in the text is an occurrence. */
function prepareCode(
  { path, parsed, frameworks }: GraphSource,
  language: Extractor,
  isStandIn = false,
): PreparedGraphFile {
  const lineCount = Math.max(1, countLines(parsed.text));
  const start = () => new FactsBuilder(path, languageNameOf(parsed), language.family, lineCount, frameworks);
  const whollyDamaged = (failure?: string) => {
    const facts = start();
    facts.body.damaged.push({ startLine: 1, endLine: lineCount, names: identifiersIn(parsed.text), failure });
    return pack(facts, language);
  };
  if (!parsed.root) return whollyDamaged();
  try {
    const facts = start();
    language.extract(facts, parsed, parsed.root);
    publishForWiring(facts, parsed.text);
    if (!isStandIn) facts.body.damaged.push(...damageIn(parsed.root), ...hiddenIn(parsed));
    const occurrences = isStandIn
      ? occurrencesInText(path, parsed.language, parsed.text)
      : occurrencesInCode(parsed.text, parsed.root, facts, language);
    return withOccurrences(pack(facts, language), languageNameOf(parsed), occurrences);
  } catch (error) {
    // One file must not stop an index. It is recorded as damaged, so the answers that it could change say so.
    const failure = `a fault in Cairn's ${parsed.language} extractor left it out of the graph: ${messageOf(error)}`;
    return { ...whollyDamaged(failure), failure };
  }
}

/** Extracts all that the graph needs of one file. It is pure, and its result is small enough to send between threads. */
export function prepareWith(languages: Registry<Extractor>, source: GraphSource): PreparedGraphFile {
  const language = source.generated ? undefined : languages.named(languageNameOf(source.parsed));
  if (language) return prepareCode(source, language);
  const standIn = source.parsed.root && !source.generated && languages.standIn?.(source.parsed.language);
  if (standIn) return prepareCode(source, standIn, true);
  const facts = new FactsBuilder(source.path, "", "", 1, source.frameworks);
  publishForWiring(facts, source.text);
  // Languages of one family may share a reader, which must see the file only once.
  for (const read of new Set(languages.all.map(({ readManifest }) => readManifest))) read?.(facts, source.text);
  const { language: name, text } = source.parsed;
  return withOccurrences(pack(facts, {}), name, source.generated ? [] : occurrencesInText(source.path, name, text));
}
