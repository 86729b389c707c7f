import { createReadStream, statSync } from "node:fs";
import { readNote, writeNote } from "./cache";

/** Changes whenever the file is written or replaced. */
export function stampOf(path: string): string {
  const { ino, size, mtimeMs, ctimeMs } = statSync(path);
  return [ino, size, mtimeMs, ctimeMs].map((part) => Math.floor(part).toString(36)).join("-");
}

/** A short hash of the files' whole contents. It is remembered, because hashing weights costs more than a query. */
export async function fingerprint(paths: readonly string[]): Promise<string> {
  const note = `fingerprints/${paths.map(stampOf).join("_")}`;
  const known = readNote(note)?.toString();
  if (known) return known;
  const hash = (await import("node:crypto")).createHash("sha256");
  for (const path of paths) {
    for await (const block of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(block);
  }
  const digest = hash.digest("hex").slice(0, 16);
  writeNote(note, digest);
  return digest;
}
