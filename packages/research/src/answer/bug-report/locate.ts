/**
 * Finds the frames of a trace in the repository. A trace comes from another machine, and often from another version.
 *
 * - The path is matched by its end: `/srv/app/shop/cart.py` is `src/shop/cart.py`. When little of it matches, the file
 *   must also define the frame's function, or any `utils.py` of a library would pass for ours.
 * - The line is believed if it lies in the function that the frame names. Otherwise the frame moves to that function,
 *   and to the line that the trace quotes, if it is there.
 */
import { groupBy } from "@x/common";
import type { GraphSymbol } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { baseName } from "../reading/scope";
import type { Frame } from "./frames";

/** A frame in the repository's own code. */
export interface OwnFrame {
  path: string;
  line: number;
  /** The function that holds the line. */
  name?: string;
  /** The line that the trace gave, when it is not `line`. */
  printedLine?: number;
  /** `function`: only the function was found. `file`: the file no longer has the function. */
  precision: "line" | "function" | "file";
  /** How many of our own frames, and earlier traces, come before it. */
  depth: number;
}

type Source = Pick<Snapshot, "graph" | "lines">;

/** The frames of a deep recursion or a dump of all threads say nothing new after this many distinct ones. */
export const mostFrames = 400;
const mostFilesForFrame = 8;

const stemOf = (path: string) => baseName(path).replace(/\.\w+$/, "");
const foldersOf = (path: string) =>
  path
    .split("/")
    .slice(0, -1)
    .filter((part) => !/^\.*$/.test(part));

/** The files that a printed path may mean, best first. One that is not `certain` must also define the function. */
function filesFor({ path: printed = "", isInstalled, hasPackage }: Frame, sameStem: readonly string[]) {
  const theirs = foldersOf(printed).reverse();
  const matches = sameStem.flatMap((path) => {
    const ours = foldersOf(path).reverse();
    const differsAt = ours.findIndex((folder, at) => folder !== theirs[at]);
    const shared = differsAt === -1 ? ours.length : differsAt;
    const isSameName = baseName(path) === baseName(printed);
    // Of an installed library, the whole path is known. A lone `pathlib.py` there is not our `shop/pathlib.py`.
    if (isInstalled && (shared < theirs.length || (shared === 0 && ours.length > 0))) return [];
    // Kotlin leaves out the folders that all packages share, and a build may turn `cart.ts` into `cart.js`.
    const needsAllFolders = hasPackage && shared < theirs.length;
    const certain =
      isSameName && !needsAllFolders && (shared > 0 || (!isInstalled && (theirs.length === 0 || ours.length === 0)));
    return [{ path, certain, rank: 2 * shared + Number(isSameName) }];
  });
  return matches.sort((a, b) => b.rank - a.rank).slice(0, mostFilesForFrame);
}

/** The symbols with the frame's name. If some also have its owner's name, only those. */
function symbolsNamed(outline: readonly GraphSymbol[], names: readonly string[]): GraphSymbol[] {
  const named = outline.filter(({ name }) => name === names.at(-1));
  const owned = named.filter(({ qualifiedName }) => qualifiedName.split(".").at(-2) === names.at(-2));
  return owned.length > 0 ? owned : named;
}

async function placeIn(source: Source, path: string, frame: Frame): Promise<Omit<OwnFrame, "depth">> {
  const [outline, lines = []] = await Promise.all([source.graph.outline(path), source.lines(path)]);
  const printed = frame.line ?? 0;
  const holds = ({ startLine, endLine }: GraphSymbol, line: number) => startLine <= line && line <= endLine;
  const nearest = (candidates: number[]) => candidates.sort((a, b) => Math.abs(a - printed) - Math.abs(b - printed))[0];
  const at = (line: number, precision: OwnFrame["precision"]) => ({
    path,
    line,
    precision,
    name: outline.findLast((symbol) => holds(symbol, line) && symbol.kind !== "variable")?.qualifiedName,
    printedLine: line === frame.line ? undefined : frame.line,
  });

  const named = symbolsNamed(outline, frame.names);
  const isInFunction = (line: number) => named.some((symbol) => holds(symbol, line));
  const quoting = frame.code ? lines.flatMap((text, index) => (text.trim() === frame.code ? [index + 1] : [])) : [];
  const quoted = nearest(named.length > 0 ? quoting.filter(isInFunction) : quoting);
  if (quoted) return at(quoted, "line");
  if (isInFunction(printed)) return at(printed, frame.code ? "function" : "line");
  const declared = nearest(named.map(({ line }) => line));
  if (declared) return at(declared, "function");
  const isInFile = printed >= 1 && printed <= lines.length;
  const isGone = frame.names.length > 0 && !lines.some((text) => text.includes(frame.names.at(-1) ?? ""));
  return at(isInFile ? printed : 1, isInFile && !isGone ? "line" : "file");
}

async function fileOf({ graph }: Source, frame: Frame, byStem: ReadonlyMap<string, string[]>) {
  if (frame.path === undefined) {
    const symbols = frame.names.length > 1 ? await graph.find(frame.names.slice(-2).join(".")) : [];
    const paths = new Set(symbols.map(({ path }) => path));
    return paths.size === 1 ? [...paths].find((path) => byStem.get(stemOf(path))?.includes(path)) : undefined;
  }
  const files = filesFor(frame, byStem.get(stemOf(frame.path)) ?? []);
  const best = files.filter(({ rank }) => rank === files[0]?.rank);
  if (best.length === 1 && best[0]?.certain) return best[0].path;
  for (const { path } of files) {
    if (symbolsNamed(await graph.outline(path), frame.names).length > 0) return path;
  }
  return undefined;
}

/** Our own frames, innermost first and each once, and how many distinct frames the traces have. */
export async function locateFrames(source: Source, paths: readonly string[], traces: readonly Frame[][]) {
  const byStem = groupBy(paths, stemOf);
  const seen = new Set<string>();
  const own = new Map<string, OwnFrame>();
  let earlierTraces = 0;
  for (const trace of traces) {
    let depth = earlierTraces;
    for (const frame of trace) {
      const key = [frame.path, frame.line, frame.names].join();
      if (seen.has(key) || seen.add(key).size > mostFrames) continue;
      const path = await fileOf(source, frame, byStem);
      const place = path === undefined ? undefined : await placeIn(source, path, frame);
      if (place && !own.has(`${path}:${place.line}`)) own.set(`${path}:${place.line}`, { ...place, depth: depth++ });
    }
    if (depth > earlierTraces) earlierTraces++;
  }
  return { frames: [...own.values()], distinct: seen.size };
}
