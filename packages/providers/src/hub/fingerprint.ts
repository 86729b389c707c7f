// Identifies a model by the contents of its files. Stored vectors are keyed by this hash, so it must not change.
import { createReadStream, statSync } from "node:fs";
import { readCacheFile, writeCacheFile } from "./cache";

/** Gives a string that changes whenever the file is written or replaced. */
export function fileStamp(path: string): string {
  const { ino, size, mtimeMs, ctimeMs } = statSync(path);
  return [ino, size, mtimeMs, ctimeMs].map((part) => Math.floor(part).toString(36)).join("-");
}

/** A short hash of the files' whole contents. It is remembered, because hashing weights costs more than a query. */
export async function fingerprint(paths: readonly string[]): Promise<string> {
  const cacheName = `fingerprints/${paths.map(fileStamp).join("_")}`;
  const known = readCacheFile(cacheName)?.toString();
  if (known) return known;
  const hash = (await import("node:crypto")).createHash("sha256");
  for (const path of paths) {
    for await (const block of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(block);
  }
  const digest = hash.digest("hex").slice(0, 16);
  writeCacheFile(cacheName, digest);
  return digest;
}
