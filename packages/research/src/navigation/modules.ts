// Groups source files into modules for the map: folders, split where they are large, with the modules that each uses.
import { compareText, groupBy } from "@x/common";
import type { IndexedFile } from "@x/indexer";
import { countLines } from "./languages";

/** A folder, written with a final slash, or one file. */
export interface Module {
  path: string;
  files: number;
  lines: number;
  /** The modules that it uses, most used first. */
  uses: string[];
}

type Parts = Map<string, IndexedFile[]>;

/** The folders and files directly in a folder. A folder that holds only a folder is passed through. */
function partsOf(folder: string, files: readonly IndexedFile[]): Parts {
  const parts = groupBy(files, ({ path }) => path.slice(0, path.indexOf("/", folder.length) + 1 || undefined));
  const [only] = parts.keys();
  return parts.size === 1 && only?.endsWith("/") ? partsOf(only, files) : parts;
}

/** Splits each folder that holds more than three times the lines of an average module, if there were `count`. */
function divide(files: readonly IndexedFile[], count: number): Parts {
  const total = countLines(files);
  const share = (3 * total) / count;
  const parts = partsOf("", files);
  for (const [path, own] of parts) {
    if (!path.endsWith("/") || countLines(own) <= share) continue;
    const inner = partsOf(path, own);
    // A folder of files alone is one module, unless it is most of the project.
    if (inner.size === own.length && countLines(own) < total * 0.6) continue;
    parts.delete(path);
    for (const part of inner) parts.set(...part);
  }
  return parts;
}

/** Divides the files into about `count` modules. Those that are large, or used by many others, come first. */
export function modulesOf(
  files: readonly IndexedFile[],
  links: ReadonlyMap<string, readonly string[]>,
  count: number,
): Module[] {
  const parts = divide(files, count);
  const moduleByFile = new Map([...parts].flatMap(([part, own]) => own.map(({ path }) => [path, part] as const)));
  const users = new Map<string, number>();
  const modules = [...parts].map(([path, own]): Module => {
    const used = own.flatMap((file) =>
      (links.get(file.path) ?? []).flatMap((target) => moduleByFile.get(target) ?? []),
    );
    const uses = [...groupBy(used, (part) => part)]
      .filter(([part]) => part !== path)
      .sort((a, b) => b[1].length - a[1].length || compareText(a[0], b[0]))
      .map(([part]) => part);
    for (const part of uses) users.set(part, (users.get(part) ?? 0) + 1);
    return { path, files: own.length, lines: countLines(own), uses };
  });
  const weight = ({ path, lines }: Module) => lines * Math.sqrt(1 + (users.get(path) ?? 0));
  return modules.sort((a, b) => weight(b) - weight(a) || compareText(a.path, b.path));
}
