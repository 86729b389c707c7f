import { hash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync, realpathSync, type Stats } from "node:fs";
import { sep } from "node:path";
import { decodeText } from "@x/chunker";
import { codeOf } from "@x/common";
import { type Found, stampOf } from "../discovery/discover";
import { type Skip, skips } from "../model/skips";

/** What the disk held. A file that is left out has a reason instead of bytes, and that reason as its hash. */
export type Reading = { path: string; stamp: string; hash: string; size: number; modifiedMs: number } & (
  | { bytes: Uint8Array; skip?: undefined }
  | { bytes?: undefined; skip: Skip }
);

const sniffedBytes = 8192;
const attempts = 3;

/**
 * A second write in the same tick of the file system's clock would leave the stamp unchanged. So a file that was written
 * just now gets an empty stamp, which makes the next query compare its content.
 */
function settledStamp(stats: Stats): string {
  const tickMs = stats.ctimeMs % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - stats.ctimeMs) < tickMs ? "" : stampOf(stats);
}

function readOpenFile(path: string, descriptor: number, maxBytes: number): Reading {
  for (let attempt = 1; ; attempt += 1) {
    const stats = fstatSync(descriptor);
    const facts = { path, stamp: settledStamp(stats), size: stats.size, modifiedMs: Math.round(stats.mtimeMs) };
    const skipped = (skip: Skip) => ({ ...facts, hash: skip.reason, skip });
    const read = (length: number) => {
      const buffer = new Uint8Array(length);
      return buffer.subarray(0, readSync(descriptor, buffer, 0, length, 0));
    };
    if (stats.size > 8 * sniffedBytes || stats.size > maxBytes) {
      if (!decodeText(read(sniffedBytes))) return skipped(skips.binary);
      if (stats.size > maxBytes)
        return skipped({ code: "too_large", reason: `larger than the size limit of ${maxBytes} bytes` });
    }
    const bytes = read(stats.size);
    const steady = stampOf(fstatSync(descriptor)) === stampOf(stats);
    // A file that keeps changing is indexed as last read; its stamp is already old, so the next query reads it again.
    if (steady || attempt === attempts) {
      return { ...facts, bytes, hash: hash("sha256", bytes, "base64url").slice(0, 22) };
    }
  }
}

/** Reads a discovered file, checking its size and first bytes before the rest. Undefined when it has vanished. */
export function readSource(root: string, path: string, found: Found, maxBytes: number): Reading | undefined {
  const skipped = (skip: Skip) => ({ path, stamp: found.stamp, hash: skip.reason, size: 0, modifiedMs: 0, skip });
  if (found.skip) return skipped(found.skip);
  let descriptor: number | undefined;
  try {
    const prefix = root.endsWith(sep) ? root : root + sep;
    const file = realpathSync.native(prefix + path);
    if (!found.included && !file.startsWith(prefix))
      return skipped({ code: "link", reason: "behind a link to outside the root" });
    descriptor = openSync(file, "r");
    return readOpenFile(path, descriptor, maxBytes);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    // The cause may pass with no change to the file, as when too many are open. With no stamp, it is read again.
    return { ...skipped(skips.unreadable(codeOf(error))), stamp: "" };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
