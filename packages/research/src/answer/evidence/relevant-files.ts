// An earlier answer may be reused only while no new file has become relevant to its question. So each answer is kept
// with a list of the relevant files, which must be cheap to make again and the same each time.
import type { PageOptions, SearchView } from "@x/search";
import { readQuestion } from "./question";

const watchedFiles = 15;
/** Unrelated edits shift the ranks a little, so a file may rise by this many places and not count as new. */
const allowedRise = 4;
const searchedChunks = 100;

export const filesOf = (places: readonly { path: string }[]): string[] => [...new Set(places.map(({ path }) => path))];

/** The relevant files by one search, for when exploration would call a model and so could differ each time. */
export async function searchRelevantFiles(
  search: SearchView,
  question: string,
  options: PageOptions,
): Promise<string[]> {
  const { text } = await readQuestion(search, question);
  return filesOf((await search.search(text, { ...options, limit: searchedChunks })).hits);
}

/** Whether one of the most relevant files was not among them before, or ranked much lower. */
export const hasNewFile = (now: readonly string[], before: readonly string[]): boolean =>
  now.slice(0, watchedFiles).some((path, rank) => !before.slice(0, rank + allowedRise + 1).includes(path));
