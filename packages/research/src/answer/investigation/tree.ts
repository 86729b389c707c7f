// The repository's map, as a tree of folders within a budget. It is how a model finds its own way when the question's
// words are not the code's, so it names every large folder before it spends anything on the files that seem relevant.
import { compareText, groupBy } from "@x/common";
import { termsIn } from "@x/search/internal";
import type { CountTokens } from "../model/budget";
import { baseName, preferOwn, type Scope } from "../reading/scope";

interface TreeOptions {
  question: string;
  /** The files that the scout ranked, best first. */
  ranked: readonly string[];
  /** For each file, how many others use it. */
  usage: ReadonlyMap<string, number>;
  budget: number;
  countTokens: CountTokens;
}

const folderShare = 0.4;
/** Files whose names tell nothing: they mark a package, style a page, or configure a tool. */
const uninformative = /(^|\/)(\.|__init__\.py$)|\.(s?css|less|lock)$/;

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
const foldersOf = (path: string): string[] => (parentOf(path) ? [...foldersOf(parentOf(path)), parentOf(path)] : []);

/** Orders files by worth for each token. The question's rarer words in a path count most, then rank, then use. */
function byRelevance(paths: readonly string[], { question, ranked, usage, countTokens }: TreeOptions): string[] {
  const asked = termsIn(question);
  const termsOf = new Map(paths.map((path) => [path, [...termsIn(path)].filter((term) => asked.has(term))]));
  const holders = groupBy([...termsOf.values()].flat(), (term) => term);
  const idf = (term: string) => Math.log(paths.length / (holders.get(term)?.length ?? 1));
  const scoreOf = (path: string) =>
    (termsOf.get(path) ?? []).reduce((sum, term) => sum + idf(term), 0) +
    (ranked.includes(path) ? 4 / Math.log2(ranked.indexOf(path) + 2) : 0) +
    0.15 * Math.log1p(usage.get(path) ?? 0);
  const worth = new Map(paths.map((path) => [path, (1 + scoreOf(path)) / (2 + countTokens(baseName(path)))]));
  const byWorth = (a: string, b: string) => (worth.get(b) ?? 0) - (worth.get(a) ?? 0);
  // Each further name in one folder tells less, and without this one large folder would take the whole budget.
  for (const siblings of groupBy(paths, parentOf).values()) {
    for (const [at, path] of siblings.sort(byWorth).entries()) worth.set(path, (worth.get(path) ?? 0) / (1 + at / 5));
  }
  return paths.toSorted(byWorth);
}

/** One line for each folder, indented under its parent: `api/ user.go token.go +3`. */
export function drawTree(scope: Scope, options: TreeOptions): string[] {
  const { budget, countTokens } = options;
  const paths = preferOwn(scope, [...scope.files.values()])
    .map(({ path }) => path)
    .filter((path) => !uninformative.test(path));
  const sizes = groupBy(paths.flatMap(foldersOf), (folder) => folder);
  const sizeOf = (folder: string) => sizes.get(folder)?.length ?? 0;
  const folders = new Set<string>();
  const files = new Set<string>();
  let spent = 0;
  const addFolder = (folder: string) => {
    if (!folders.has(folder)) spent += countTokens(baseName(folder)) + 5;
    folders.add(folder);
  };
  for (const folder of [...sizes.keys()].sort((a, b) => sizeOf(b) - sizeOf(a) || a.length - b.length)) {
    if (spent < folderShare * budget) addFolder(folder);
  }
  for (const path of byRelevance(paths, options)) {
    if (spent >= budget) break;
    foldersOf(path).forEach(addFolder);
    files.add(path);
    spent += countTokens(` ${baseName(path)}`);
  }

  const [subfolders, filesIn] = [groupBy(folders, parentOf), groupBy(files, parentOf)];
  function draw(folder: string, label: string, depth: number): string[] {
    const children = (subfolders.get(folder) ?? []).sort(compareText);
    const names = (filesIn.get(folder) ?? []).map(baseName).sort(compareText);
    const total = folder ? sizeOf(folder) : paths.length;
    const unnamed = total - names.length - children.reduce((sum, child) => sum + sizeOf(child), 0);
    const [only] = children;
    if (folder && only && sizeOf(only) === total) return draw(only, `${label}${baseName(only)}/`, depth);
    return [
      [" ".repeat(depth) + label, ...names, ...(unnamed > 0 ? [`+${unnamed}`] : [])].join(" "),
      ...children.flatMap((child) => draw(child, `${baseName(child)}/`, folder ? depth + 1 : 0)),
    ];
  }
  return draw("", "./", 0);
}
