import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "@x/chunker";
import { CairnError, codeOf, compareText, messageOf, type TaskOptions } from "@x/common";
import { realPath, within } from "@x/files/disk";
import type { Snapshot } from "@x/indexer";
import type { FindingStore } from "./finding-store";

/** Where notes and findings are kept. */
export interface MemoryOptions extends TaskOptions {
  root: string;
  /** Whether the index is in a shared database, so that the root may not be a checkout of the repository. */
  sharedDatabase: boolean;
  /** Gives the store for findings that cannot go on disk. */
  storeWithoutDisk(): Promise<FindingStore>;
}

/** What memory needs of the generation that is being read. */
export type MemorySnapshot = Pick<Snapshot, "search" | "files" | "lines">;

/** A server that reads a shared database may have none of the indexed files on its disk. */
export async function hasCheckout({ root, sharedDatabase }: MemoryOptions, snapshot: MemorySnapshot): Promise<boolean> {
  if (!sharedDatabase) return true;
  return (await snapshot.files()).slice(0, 50).some(({ path }) => existsSync(join(root, path)));
}

/** A folder of the root, which need not exist yet. A cloned repository could have put a link in its place. */
export function folderIn(root: string, name: string): string {
  const folder = join(root, name);
  if (within(realPath(root), realPath(folder)) !== undefined) return folder;
  throw new CairnError("invalid_input", `${name} is a link that leads out of ${root}. Replace it with a folder.`, {
    value: name,
  });
}

/** The names of a folder's entries that end in `extension`, in any case. A folder that does not exist has none. */
export function namesIn(folder: string, extension: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => name.toLowerCase().endsWith(extension))
      .sort(compareText);
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return [];
    throw new CairnError(
      "storage_failed",
      `Cannot read ${folder}: ${messageOf(cause)}. Check that it is a readable folder.`,
      { cause },
    );
  }
}

/** A text file in any usual encoding, with `\n` line ends. Throws a plain error that says what is wrong with it. */
export function readText(
  path: string,
  { maxBytes, followLinks = false }: { maxBytes: number; followLinks?: boolean },
): string {
  const stats = (followLinks ? statSync : lstatSync)(path);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if (stats.size > maxBytes) throw new Error(`it is larger than ${maxBytes / 1024} KB`);
  const decoded = decodeText(readFileSync(path));
  if (!decoded) throw new Error("it is not text");
  return decoded.text;
}
