import { closeSync, lstatSync, openSync } from "node:fs";
import { CairnError, codeOf } from "@x/common";
import { identityOf, Replaced } from "../model/identity";

export function refuseLink(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  throw new CairnError("storage_failed", `${path} has become a link, which Cairn does not follow. Remove it.`, {
    value: path,
  });
}

/** An existing file is never opened here, because closing it would end this process's locks on it. */
function createIfAbsent(file: string): void {
  try {
    closeSync(openSync(file, "wx"));
  } catch (error) {
    if (codeOf(error) === "ENOENT") throw new Replaced(file);
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

interface Opener<Handle> {
  prepareFolder(): void;
  /** `assertSameFile` throws once the path no longer names the file that this handle is for. */
  open(assertSameFile: () => void): Handle;
  close(handle: Handle): unknown;
}

/** Keeps a handle that belongs to one file, and opens another when that file has been deleted or replaced. */
export function keptOpen<Handle>(file: string, { prepareFolder, open, close }: Opener<Handle>) {
  let current: { handle: Handle; identity: string } | undefined;

  async function drop(): Promise<void> {
    const old = current;
    current = undefined;
    if (old) await close(old.handle);
  }

  function get(): Handle {
    if (current && current.identity === identityOf(file)) return current.handle;
    drop().catch(() => {});
    prepareFolder();
    refuseLink(file);
    createIfAbsent(file);
    const identity = identityOf(file);
    if (!identity) throw new Replaced(file);
    const handle = open(() => {
      if (identityOf(file) !== identity) throw new Replaced(file);
    });
    current = { handle, identity };
    return handle;
  }

  return { get, drop };
}
