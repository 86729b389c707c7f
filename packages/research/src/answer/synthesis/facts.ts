import type { Snapshot } from "@x/indexer";
import { holdsText, spellingOf, wordPartsOf } from "../../citations/holds";
import { wordsOf } from "../../citations/mentions";
import type { Excerpt } from "../evidence/types";

/** What a model's mentions are checked against: first the evidence, then the whole index. */
export interface Facts {
  /** The indexed files that a path, a file name or a folder could mean. */
  filesAt(path: string): string[];
  /** Whether the evidence has this text, white space and the style of quotation marks aside. */
  shows(text: string): boolean;
  /** Whether the evidence has every part of a text that may be put together at run time, such as a route. */
  showsParts(text: string): boolean;
  /** Whether the text is a route that the application serves, such as `POST /notes/:id`. */
  isRoute(text: string): Promise<boolean>;
  /** Whether one indexed file has all these words, in any spelling. Undefined when a limit was reached before that was known. */
  hasWords(words: readonly string[]): Promise<boolean | undefined>;
}

export interface FactOptions {
  excerpts: readonly Excerpt[];
  paths: readonly string[];
  snapshot: Pick<Snapshot, "text" | "search"> & Partial<Pick<Snapshot, "graph">>;
  signal?: AbortSignal;
}

/** Each look-up scans the repository, so their number is bounded, at far more names than a report has room for. */
const mostLookUps = 1000;
const mostHitsPerLookUp = 1000;

export async function gatherFacts({ excerpts, paths, snapshot, signal }: FactOptions): Promise<Facts> {
  const vocabularies = new Map<string, Set<string>>();
  const readWords = async (path: string) => {
    if (!vocabularies.has(path))
      vocabularies.set(path, new Set(wordsOf(`${path} ${(await snapshot.text(path)) ?? ""}`).map(spellingOf)));
  };
  for (const { path } of excerpts) await readWords(path);

  /** For each word that was looked up, whether every file that has it was read. */
  const lookedUp = new Map<string, boolean>();
  const lookUp = async (word: string) => {
    if (lookedUp.has(word) || lookedUp.size >= mostLookUps) return;
    const pattern = /^\w+$/.test(word) ? `\\b${word}\\b` : word.replaceAll("$", "\\$");
    const { hits } = await snapshot.search.regex(pattern, { limit: mostHitsPerLookUp, signal });
    for (const { path } of hits) await readWords(path);
    lookedUp.set(word, hits.length < mostHitsPerLookUp);
  };

  const parts = new Set(excerpts.flatMap(({ path, text }) => wordPartsOf(`${path} ${text}`)));
  return {
    showsParts: (text) => wordPartsOf(text).every((part) => parts.has(part)),
    filesAt(written) {
      const path = `/${written.replaceAll("\\", "/").replace(/^\.?\/|\/$/g, "")}`;
      return paths.filter((known) => `/${known}/`.includes(`${path}/`));
    },
    shows: (text) => excerpts.some((excerpt) => holdsText(excerpt.text, text)),
    isRoute: async (text) => ((await snapshot.graph?.entryPoints(text)) ?? []).length > 0,
    async hasWords(words) {
      const known = () =>
        [...vocabularies.values()].some((vocabulary) => words.every((word) => vocabulary.has(spellingOf(word))));
      if (known()) return true;
      // Longer words tend to be rarer, so they are tried first. One complete look-up settles the matter.
      for (const word of words.toSorted((a, b) => b.length - a.length)) {
        await lookUp(word);
        if (known()) return true;
        if (lookedUp.get(word)) return false;
      }
      return undefined;
    },
  };
}
