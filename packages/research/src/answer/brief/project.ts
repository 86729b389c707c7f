import type { IndexedFile } from "@x/indexer";
import { cite, clip, item, lineAt, text } from "../../document/spans";
import type { EntryPoint } from "../../navigation/entry-points";
import { languageShares } from "../../navigation/languages";
import type { BriefInput, Entry } from "./types";

const shown = { languages: 3, entries: 2 };

function sharedFolders(a: string, b: string): number {
  const [own, other] = [a.split("/"), b.split("/")];
  const parting = own.findIndex((folder, at) => folder !== other[at]);
  return parting === -1 ? own.length : parting;
}

/** The main languages, and the entry points that lie nearest to the answer. */
export function project(
  { chunks }: BriefInput,
  files: readonly IndexedFile[],
  entries: readonly EntryPoint[],
): Entry[] {
  const languages = languageShares(files);
  const total = languages.reduce((sum, { lines }) => sum + lines, 0);
  if (total === 0) return [];
  const shares = languages
    .slice(0, shown.languages)
    .map(({ language, lines }) => `${language} ${Math.round((100 * lines) / total)}%`);
  const home = chunks[0]?.path ?? "";
  const nearest = entries
    .toSorted((a, b) => sharedFolders(b.path, home) - sharedFolders(a.path, home))
    .slice(0, shown.entries);
  const starts = nearest.flatMap((entry, at) => [
    text(`${at === 0 ? " Entry points: " : ", "}${clip(entry.label, 50)} (`),
    cite(lineAt(entry)),
    text(")"),
  ]);
  return [{ section: "Project", priority: "useful", blocks: [item(text(`Lines: ${shares.join(", ")}.`), ...starts)] }];
}
