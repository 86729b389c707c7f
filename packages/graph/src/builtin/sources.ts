/** Extraction and resolution with the built-in languages. Importing this file loads all of their extractors. */
import { unpackOccurrences } from "../facts/occurrences/model";
import type { PreparedGraphFile } from "../facts/pack";
import { type GraphSource, prepareWith } from "../facts/prepare";
import { frameworks } from "../frameworks";
import { languages } from "../languages";
import { resolveWith } from "../resolve/resolve-sources";
import { keysOfOccurrences } from "../store/keys";
import { batchResolver } from "../update/batches";
import type { SharedOutlines } from "../update/shared-outlines";

/** All the work on one file that needs no other, so that the thread which writes is spared it. */
export function prepareGraphFile(source: GraphSource): PreparedGraphFile {
  const file = prepareWith(languages, { ...source, frameworks: [...(source.frameworks ?? []), ...frameworks] });
  if (!file.occurrences) return file;
  const keys = keysOfOccurrences(unpackOccurrences(file.path, file.occurrences));
  return { ...file, occurrenceKeys: new Uint32Array([...keys]) };
}

export const createBatchResolver = (outlines: SharedOutlines) => batchResolver(languages, outlines);

export const resolveSources = (files: readonly { path: string; text: string }[]) =>
  resolveWith(languages, files, frameworks);
