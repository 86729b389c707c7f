import { messageOf, notify } from "@x/common";
import { type QueryTerm, termCoverage, weighTerms } from "@x/search/internal";
import type { MemoryOptions, MemorySnapshot } from "./folder";
import { type Memory, readNotes } from "./notes";

/** The share of the question's weight that a note's words must have, when it cites none of the files. */
const leastOverlap = 0.5;

/** How much of a question a memory speaks of, in its text and in the names of what it cites. */
export const overlap = ({ text, citations }: Memory, terms: readonly QueryTerm[]): number =>
  termCoverage([text, ...citations.map(({ path, symbol = "" }) => `${path} ${symbol}`)].join(" "), terms);

/** The notes that bear on a question or cite one of some files, best first. A stale one is only counted. */
export async function recallNotes(
  options: MemoryOptions,
  snapshot: MemorySnapshot,
  { question, paths }: { question: string; paths: readonly string[] },
): Promise<{ notes: Memory[]; stale: number }> {
  const all = await readNotes(options, snapshot).catch((error: unknown) => {
    notify(options, { code: "notes_not_read", message: `Notes were not read: ${messageOf(error)}` });
    return [];
  });
  const frequencies = all.length > 0 ? await snapshot.search.termFrequencies(question) : [];
  // A word that neither the code nor any note has would be the rarest of all, and count against every note.
  const isUsed = (word: (typeof frequencies)[number]) =>
    word.chunks > 0 || all.some((note) => overlap(note, weighTerms([word])) > 0);
  const terms = weighTerms(frequencies.filter(isUsed));
  const relevant = all
    .map((note) => ({
      note,
      score: overlap(note, terms) + (note.citations.some(({ path }) => paths.includes(path)) ? leastOverlap : 0),
    }))
    .filter(({ score }) => score >= leastOverlap)
    .sort((a, b) => b.score - a.score)
    .map(({ note }) => note);
  const notes = relevant.filter(({ state }) => state !== "stale");
  return { notes, stale: relevant.length - notes.length };
}
