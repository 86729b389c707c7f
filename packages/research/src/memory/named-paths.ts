// Checks the files that a document names in back-ticks with no line, as in "the rules are in `src/tax.py`".
import { posix } from "node:path";
import { descendants, parseMarkdown } from "../citations/markdown";
import { isPath } from "../citations/mentions";

/** A file that a document names, and that is not there. */
export interface MissingPath {
  path: string;
  /** The document's line. */
  line: number;
}

export interface PathOptions {
  /** Every indexed path. */
  paths: ReadonlySet<string>;
  /** The document's folder, from the root: links are relative to it. */
  folder: string;
  /** Whether a path from the root is on disk. A file that git ignores is there, though it is not indexed. */
  isOnDisk?(path: string): boolean;
}

/** A path with a folder, and with no sign of a pattern or a placeholder, such as `*`, `<name>` or `...`. */
const plainPath = /^(?!.*\.{3})[\p{L}\p{M}\p{N}_.@+-]+(\/[\p{L}\p{M}\p{N}_.@+-]+)+$/u;

/**
 * The named files that are gone. Documents also name files of other projects, and files that the reader is to create,
 * so a path counts only if it starts in one of this repository's folders.
 */
export function missingPathsIn(markdown: string, { paths, folder, isOnDisk }: PathOptions): MissingPath[] {
  const named = [...descendants(parseMarkdown(markdown))].flatMap((node) =>
    node.type === "inlineCode" && plainPath.test(node.value) && isPath(node.value)
      ? { path: node.value, line: node.position?.start.line ?? 1 }
      : [],
  );
  const known = named.length > 0 ? [...paths].map((path) => `/${path.normalize()}`) : [];
  return named.filter(({ path: written }) => {
    const path = posix.normalize(written.normalize());
    const spellings = [path, posix.join(folder, path)].filter((spelling) => !spelling.startsWith("../"));
    if (spellings.some((spelling) => isOnDisk?.(spelling) || known.some((file) => file.endsWith(`/${spelling}`))))
      return false;
    const firstFolder = /^(\.\.\/)*[^/]+\//.exec(path)?.[0] ?? "./";
    const starts = [firstFolder, posix.join(folder, firstFolder)];
    return starts.some((start) => known.some((file) => file.startsWith(`/${start}`)));
  });
}
