import { CairnError, isWithin } from "@x/common";
import type { Snapshot } from "@x/indexer";

/** A `not_found` error that also names the files most like those of the call's paths which are not indexed. */
export async function withNearestFiles(error: unknown, snapshot: Snapshot, paths: Iterable<string>): Promise<unknown> {
  if (!(error instanceof CairnError) || error.code !== "not_found") return error;
  const scope = await (await import("../answer/reading/scope")).openScope(snapshot);
  const unknown = [...paths].filter((path) => ![...scope.files.keys()].some((file) => isWithin(file, [path])));
  const nearest = [...new Set(unknown.flatMap(scope.nearest))];
  if (nearest.length === 0) return error;
  return new CairnError(error.code, `${error.message} Nearest: ${nearest.join(", ")}.`, error);
}
