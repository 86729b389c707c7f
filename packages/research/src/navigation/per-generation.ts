import type { IndexedFile, Snapshot } from "@x/indexer";

type WithFiles = Pick<Snapshot, "files">;

/** Works something out once for a generation, whose snapshots all share one list of files. */
export function perGeneration<Source extends WithFiles, Result>(
  compute: (files: readonly IndexedFile[], snapshot: Source) => Result | Promise<Result>,
): (snapshot: Source) => Promise<Result> {
  const known = new WeakMap<readonly IndexedFile[], Result>();
  return async (snapshot) => {
    const files = await snapshot.files();
    const result = known.get(files) ?? (await compute(files, snapshot));
    known.set(files, result);
    return result;
  };
}

/** The language of each indexed path. */
export const languagesOf = perGeneration<WithFiles, ReadonlyMap<string, string>>(
  (files) => new Map(files.map(({ path, language }) => [path, language])),
);
