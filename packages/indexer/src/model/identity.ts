import { lstatSync, realpathSync, statSync } from "node:fs";
import { CairnError, codeOf } from "@x/common";

/**
 * Tells a file or folder from another that takes its path, and is undefined when nothing is there. The system may
 * give a deleted file's identity to a new one, but not while the old one is still open.
 */
export function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = lstatSync(path, { bigint: true });
    return `${dev} ${ino}`;
  } catch (error) {
    if (/^(ENOENT|ENOTDIR)$/.test(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** The work was based on something that has been deleted or replaced since, so it must start again. */
export class Replaced extends Error {
  constructor(what: string) {
    super(`${what} was deleted or replaced`);
  }
}

/** The identity of the root, which must still be a real folder. Behind a link, every file would count as outside it. */
export function requireRoot(root: string): string {
  const identity = identityOf(root);
  if (identity && statSync(root, { throwIfNoEntry: false })?.isDirectory() && realpathSync.native(root) === root) {
    return identity;
  }
  const message = `The folder ${root} has been deleted or moved. Put it back, or open the code where it is now.`;
  throw new CairnError("not_found", message, { value: root });
}
