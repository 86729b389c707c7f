// Finds a name in a line of source, and cuts the line down for display.
import { commentLines } from "@x/graph/internal";
import type { Snapshot } from "@x/indexer";

const MAX_LINE_WIDTH = 140;

const isWordCharacter = (character = "") => /[\p{L}\p{N}_$]/u.test(character);

/** Where a name stands as a whole word, in UTF-16 units. */
export function columnsOf(text: string, name: string): number[] {
  const columns: number[] = [];
  for (let at = name === "" ? -1 : text.indexOf(name); at !== -1; at = text.indexOf(name, at + 1)) {
    if (!isWordCharacter(text[at - 1]) && !isWordCharacter(text[at + name.length])) columns.push(at);
  }
  return columns;
}

/** Whether a line, read on its own, holds only a comment. */
export const isComment = (line: string, language?: string) => commentLines([line], language)[0] === true;

/** A line without its indent. A long one is cut to the part around the name. */
export function excerpt(line: string, name: string): string {
  const text = line.trim();
  if (text.length <= MAX_LINE_WIDTH) return text;
  const column = columnsOf(text, name)[0] ?? 0;
  const start = column + name.length < MAX_LINE_WIDTH ? 0 : column - MAX_LINE_WIDTH / 2;
  const end = start + MAX_LINE_WIDTH;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}

/** Adds to each place the text of its line. */
export async function withText<Place extends { path: string; line: number; name: string }>(
  snapshot: Snapshot,
  places: readonly Place[],
): Promise<(Place & { text: string })[]> {
  const results: (Place & { text: string })[] = [];
  for (const place of places) {
    const line = (await snapshot.lines(place.path))?.[place.line - 1] ?? "";
    results.push({ ...place, text: excerpt(line, place.name) });
  }
  return results;
}
