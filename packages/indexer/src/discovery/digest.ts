/**
 * A short summary of a listing, which tells where a later listing differs without any stored stamp being read.
 *
 * It is a hash of all the paths, followed by a hash of the stamps in each run of 128 paths. After an edit the first
 * hash is the same, and only one run's differs. When a file is added or removed, the runs can no longer be compared.
 */
import { hash } from "node:crypto";
import type { Found } from "./found";

type Listing = ReadonlyMap<string, Found>;

const filesPerRun = 128;
const shortHash = (data: string | Float64Array) => hash("sha256", data, "base64url").slice(0, 16);

export function digestOf(listing: Listing): string {
  const numbers = new Float64Array(listing.size * 3);
  let skips = "";
  let at = 0;
  for (const { size, mtimeMs, ctimeMs, skip } of listing.values()) {
    if (skip) skips += `\0\0${at} ${skip.reason}`;
    numbers[at++] = size;
    numbers[at++] = mtimeMs;
    numbers[at++] = ctimeMs;
  }
  const runs = Array.from({ length: Math.ceil(listing.size / filesPerRun) }, (_, run) =>
    shortHash(numbers.subarray(run * filesPerRun * 3, (run + 1) * filesPerRun * 3)),
  );
  return [shortHash([...listing.keys()].join("\0") + skips), ...runs].join(" ");
}

/** The part of a listing outside which every stamp is as it was. Undefined when the paths are not the same. */
export function changedPart(listing: Listing, digest: string, earlierDigest: string): Listing | undefined {
  const [paths, ...runs] = digest.split(" ");
  const [earlierPaths, ...earlierRuns] = earlierDigest.split(" ");
  if (paths !== earlierPaths) return undefined;
  const differs = runs.map((run, at) => run !== earlierRuns[at]);
  const part = new Map<string, Found>();
  let at = 0;
  listing.forEach((found, path) => {
    if (differs[Math.floor(at++ / filesPerRun)]) part.set(path, found);
  });
  return part;
}
