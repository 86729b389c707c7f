import { existsSync, lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, notify } from "@x/common";
import { replaceFile } from "@x/files/disk";
import { folderIn, hasCheckout, type MemoryOptions, type MemorySnapshot, namesIn, readText } from "./folder";

/** Holds each finding's JSON under its id. Only the newest findings are kept. */
export interface FindingStore {
  ids(): string[];
  read(id: string): string | undefined;
  write(id: string, text: string): void;
  remove(id: string): void;
}

const findingsFolder = ".cairn/findings";
const mostKept = 200;
const maxBytes = 8 * 1024 * 1024;

/** One file for each finding, replaced in one step: any number of processes can share it without a lock. */
function diskStore(folder: string): FindingStore {
  const pathOf = (id: string) => join(folder, `${id}.json`);
  const ids = () => namesIn(folder, ".json").map((name) => name.slice(0, -".json".length));
  const remove = (id: string) => rmSync(pathOf(id), { force: true });
  const savedAt = (id: string) => lstatSync(pathOf(id), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return {
    ids,
    remove,
    read: (id) => (existsSync(pathOf(id)) ? readText(pathOf(id), { maxBytes }) : undefined),
    write(id, text) {
      // With a shared database there is no index here to have made `.cairn/` ignore itself.
      if (!existsSync(join(folder, ".gitignore"))) replaceFile(join(folder, ".gitignore"), "*\n");
      replaceFile(pathOf(id), text);
      const newestFirst = ids()
        .map((kept) => ({ kept, at: savedAt(kept) }))
        .sort((a, b) => b.at - a.at);
      for (const { kept } of newestFirst.slice(mostKept)) remove(kept);
    },
  };
}

/** Keeps findings for as long as the process does. */
export function inMemoryStore(): FindingStore & { close(): void } {
  const texts = new Map<string, string>();
  return {
    ids: () => [...texts.keys()],
    read: (id) => texts.get(id),
    remove: (id) => void texts.delete(id),
    write(id, text) {
      texts.delete(id);
      texts.set(id, text);
      for (const oldest of [...texts.keys()].slice(0, -mostKept)) texts.delete(oldest);
    },
    close: () => texts.clear(),
  };
}

/**
 * Findings are kept under `.cairn/`. When there is no checkout to write in, they are kept in memory. Other
 * records that are kept alike name a folder of their own.
 */
export async function openFindingStore(
  options: MemoryOptions,
  snapshot: MemorySnapshot,
  folder = findingsFolder,
): Promise<FindingStore> {
  try {
    if (await hasCheckout(options, snapshot)) return diskStore(folderIn(options.root, folder));
  } catch (error) {
    notify(options, { code: "findings_not_on_disk", message: `Findings are not kept on disk: ${messageOf(error)}` });
  }
  return options.storeWithoutDisk();
}
