import { isWithin, withAdvice } from "@x/common";
import { isGuide } from "@x/files/roles";
import type { StoredChunk } from "@x/search";
import { isCompound, wordsOf } from "@x/search/internal";
import { cite, clip, commaSeparated, item, plural, spansOf, text } from "../../document/spans";
import { recallNotes } from "../../memory/recall";
import { listOf } from "./findings";
import type { BriefInput, Entry } from "./types";

const shown = { notes: 3, docs: 2, names: 3 };
const searchedDocs = 8;
const confirmingChunks = 20;

/** What people have noted about the question or its files. A stale note is only counted. */
export async function notes({ memory, wording, snapshot, report, chunks }: BriefInput): Promise<Entry[]> {
  const paths = [...new Set(chunks.map(({ path }) => path))].slice(0, 5);
  const recalled = await recallNotes(memory, snapshot, { question: report.question, paths });
  const entries = recalled.notes.slice(0, shown.notes).map(({ kind, text: note, state, citations }, at): Entry => {
    const label = state === "unchecked" ? `${kind}, not tied to code` : kind;
    const places =
      citations.length > 0 ? [text(" ("), ...commaSeparated(citations.slice(0, 2).map(cite)), text(")")] : [];
    return {
      section: "Notes",
      priority: at === 0 ? "essential" : "useful",
      blocks: [item(text(`${label}: `), ...spansOf(clip(note.trim(), 300)), ...places)],
    };
  });
  if (recalled.stale === 0) return entries;
  const message = `${plural(recalled.stale, "stale note")} left out, since the cited code changed.`;
  const advice = { purpose: "see what is stale", operation: "memory list", option: "stale", value: true };
  const stale = item(...spansOf(withAdvice({ message, advice }, wording)));
  return [...entries, { section: "Notes", priority: "essential", blocks: [stale] }];
}

/** The names that a passage shares with the code that was found. Plain words count only when it marks them as code. */
function confirmedNames({ text: passage }: StoredChunk, defined: ReadonlySet<string>): string[] {
  const isMarked = (word: string) => isCompound(word) || passage.includes(`${word}\``) || passage.includes(`${word}(`);
  return [...new Set(wordsOf(passage))].filter(
    (word) => word.length > 3 && !word.startsWith("__") && defined.has(word) && isMarked(word),
  );
}

/** Docs are leads: each is shown with the names that the code confirms, or as unconfirmed. */
export async function docs({ signal, snapshot, report, chunks, paths }: BriefInput): Promise<Entry[]> {
  const files = (await snapshot.files())
    .map(({ path }) => path)
    .filter((path) => isGuide(path) && isWithin(path, paths));
  if (files.length === 0 || chunks.length === 0) return [];
  const { hits } = await snapshot.search.search(report.question, {
    paths: files,
    limit: searchedDocs,
    signal,
  });
  const found = chunks.filter(({ path }) => !isGuide(path)).slice(0, confirmingChunks);
  const defined = new Set(found.flatMap(({ definitions }) => definitions));
  const leads = hits.map((hit) => ({ hit, names: confirmedNames(hit, defined) }));
  const worthNaming = leads.filter(({ names }, at) => names.length > 0 || at === 0).slice(0, shown.docs);
  return worthNaming.map(({ hit, names }) => {
    const confirmation =
      names.length > 0
        ? [text("names "), ...listOf(names.slice(0, shown.names)), text(", which the code defines.")]
        : [text("not confirmed in the code.")];
    const heading = hit.symbol ? ` "${clip(hit.symbol, 60)}"` : "";
    return {
      section: "Docs (leads)",
      priority: "useful",
      blocks: [item(cite(hit), text(`${heading}: `), ...confirmation)],
    };
  });
}
