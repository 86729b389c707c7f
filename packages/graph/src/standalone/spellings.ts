import type { Files } from "./files";
import { keyOfPath, normalPath } from "./paths";

/** Turns what a host writes in a query into the spelling that the graph has. */
export interface Spellings {
  /** Of a file or a folder. */
  path(written: string): string;
  /** Only the file in `file`, `file:name` or `file:line` is changed. */
  symbol(written: string): string;
}

const fileAndRest = /^((?:file:\/\/\/?)?(?:[a-z]:(?=[\\/]))?[^:]+?)((?::|#L\d).*)?$/i;

export function spellingsOf(files: Files, root: string | undefined): Spellings {
  return {
    path(written) {
      const path = normalPath(written, root);
      return files.get(keyOfPath(path))?.path ?? path;
    },
    symbol(written) {
      const [, file = "", rest = ""] = fileAndRest.exec(written.trim()) ?? [];
      const path = /[./\\]/.test(file) && files.get(keyOfPath(normalPath(file, root)))?.path;
      if (!path) return written;
      // The colon of a drive would be read as the end of the path. Without it, the file is found by the path's end.
      return rest ? path.replace(/^[A-Z]:\//, "") + rest : path;
    },
  };
}
