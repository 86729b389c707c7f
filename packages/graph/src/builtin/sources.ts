/** Extraction and resolution with the built-in languages. Importing this file loads all of their extractors. */
import { unpackOccurrences } from "../facts/occurrences/model";
import { type GraphSource, prepareWith } from "../facts/prepare";
import type { Framework } from "../facts/wiring/framework";
import { frameworks } from "../frameworks";
import { languages } from "../languages";
import { prepareAll, resolvePrepared, resolveWith } from "../resolve/resolve-sources";
import { memoryStore } from "../store/memory-store";

export const prepareGraphFile = (source: GraphSource) =>
  prepareWith(languages, { ...source, frameworks: [...(source.frameworks ?? []), ...frameworks] });

export const resolveSources = (files: readonly { path: string; text: string }[]) =>
  resolveWith(languages, files, frameworks);

/** The graph of some files and their occurrences, held in memory. */
export async function storeOfSources(
  files: readonly { path: string; text: string }[],
  added: readonly Framework[] = [],
) {
  const prepared = await prepareAll(languages, files, [...added, ...frameworks]);
  const written = prepared.flatMap(({ path, occurrences }) =>
    occurrences ? unpackOccurrences(path, occurrences) : [],
  );
  return memoryStore(resolvePrepared(languages, prepared), written);
}
