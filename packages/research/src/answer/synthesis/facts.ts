import type { SearchView } from "@x/search";
import { wordsOf } from "../../citations/mentions";
import { squash } from "../../document/spans";
import type { Excerpt } from "../evidence/types";

/** What a model's mentions are checked against: first the evidence, then the whole index. */
export interface Facts {
  /** The indexed files that a path, a file name or a folder could mean. */
  filesAt(path: string): string[];
  /** Whether the evidence, or one excerpt of it, has this text, white space and the style of quotation marks aside. */
  shows(text: string, within?: Excerpt): boolean;
  /** Whether one indexed file has all these words. */
  hasWords(words: readonly string[]): Promise<boolean>;
}

export interface FactOptions {
  excerpts: readonly Excerpt[];
  paths: readonly string[];
  search: Pick<SearchView, "text" | "regex">;
  signal?: AbortSignal;
}

/** Each look-up scans the repository. A model that needs more than this is not reading its sources. */
const mostLookUps = 40;
const mostFilesPerLookUp = 30;

const comparable = (text: string) => squash(text).replace(/['“”‘’]/g, '"');

export async function gatherFacts({ excerpts, paths, search, signal }: FactOptions): Promise<Facts> {
  const vocabularies = new Map<string, Set<string>>();
  const learn = async (path: string) => {
    if (!vocabularies.has(path)) vocabularies.set(path, new Set(wordsOf(`${path} ${(await search.text(path)) ?? ""}`)));
  };
  for (const { path } of excerpts) await learn(path);
  const shown = excerpts.map(({ text }) => comparable(text));
  const lookedUp = new Set<string>();

  return {
    filesAt(written) {
      const path = `/${written.replaceAll("\\", "/").replace(/^\.?\/|\/$/g, "")}`;
      return paths.filter((known) => `/${known}/`.includes(`${path}/`));
    },
    shows: (text, within) =>
      (within ? [comparable(within.text)] : shown).some((source) => source.includes(comparable(text))),
    async hasWords(words) {
      const known = () => [...vocabularies.values()].some((vocabulary) => words.every((word) => vocabulary.has(word)));
      if (known()) return true;
      const rarest = words.toSorted((a, b) => b.length - a.length)[0] ?? "";
      if (lookedUp.has(rarest) || lookedUp.size >= mostLookUps) return false;
      lookedUp.add(rarest);
      const pattern = /^\w+$/.test(rarest) ? `\\b${rarest}\\b` : rarest.replaceAll("$", "\\$");
      const { hits } = await search.regex(pattern, { limit: 500, signal });
      for (const path of [...new Set(hits.map((hit) => hit.path))].slice(0, mostFilesPerLookUp)) await learn(path);
      return known();
    },
  };
}
