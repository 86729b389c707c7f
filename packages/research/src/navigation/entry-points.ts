// Finds where a repository's programs start and its libraries are entered. What each language's manifests and customs
// mean comes from its project profile in @x/graph; this file only checks their suggestions against the index.
import { posix } from "node:path";
import { compareText, groupBy, memoize, messageOf, type Notice, notify, type TaskOptions } from "@x/common";
import { roleOf } from "@x/files/roles";
import { type DeclaredEntry, loadProjectProfiles, type ProjectProfile } from "@x/graph/internal";
import type { IndexedFile, Snapshot } from "@x/indexer";
import { languageByPath } from "./languages";

const MAX_MANIFESTS = 100;

export interface EntryPoint {
  path: string;
  line: number;
  /** What starts here: `command flask`, `package axios`, `main()`. */
  label: string;
  /** The line of the manifest that declares it. */
  declaredAt?: { path: string; line: number };
}

/** What the search works from. `paths` are the project's own source files, those nearest the root first. */
interface Project {
  snapshot: Snapshot;
  profiles: readonly ProjectProfile[];
  paths: ReadonlySet<string>;
}

/** A hidden folder holds the files of a tool, such as `.mvn` or `.storybook`. */
export const isInToolFolder = (path: string): boolean => /(^|\/)\.[^/]*\//.test(path);

/** Whether an entry point is that of an example or a tool, and not of the project itself. */
export const isAside = ({ path }: EntryPoint): boolean =>
  /(^|[/_.-])(examples?|samples?|demos?|extras?|contrib|tools|scripts|benchmarks?)\//i.test(path);

const byDepth = (a: string, b: string) => a.split("/").length - b.split("/").length || compareText(a, b);

async function fromManifests({ snapshot, profiles, paths }: Project) {
  const readers = new Map(profiles.flatMap(({ manifests = {} }) => Object.entries(manifests)));
  const entries: EntryPoint[] = [];
  const notices: Notice[] = [];
  for (const manifest of [...paths].filter((path) => readers.has(posix.basename(path))).slice(0, MAX_MANIFESTS)) {
    const text = (await snapshot.text(manifest)) ?? "";
    let declared: DeclaredEntry[] = [];
    try {
      declared = readers.get(posix.basename(manifest))?.(text) ?? [];
    } catch (error) {
      const [cause] = messageOf(error).split("\n");
      notices.push({
        code: "manifest_unreadable",
        message: `The entry points in ${manifest} could not be read: ${cause}`,
      });
    }
    for (const { label, candidates, declaration, symbol } of declared) {
      const path = candidates.map((each) => posix.join(posix.dirname(manifest), each)).find((each) => paths.has(each));
      if (path === undefined) continue;
      const line =
        (await snapshot.graph.outline(path)).find(({ qualifiedName }) => qualifiedName === symbol)?.line ?? 1;
      const declaredOn = text.slice(0, Math.max(0, text.indexOf(declaration))).split("\n").length;
      entries.push({ path, line, label, declaredAt: { path: manifest, line: declaredOn } });
    }
  }
  return { entries, notices };
}

async function mainFunctions({ snapshot, profiles, paths }: Project): Promise<EntryPoint[]> {
  const languageOf = await languageByPath(snapshot);
  const profileFor = (path: string) => profiles.find(({ languages }) => languages.includes(languageOf.get(path) ?? ""));
  return (await snapshot.graph.find("main"))
    .filter((symbol) => paths.has(symbol.path) && !symbol.test && profileFor(symbol.path)?.isMain?.(symbol))
    .sort((a, b) => byDepth(a.path, b.path))
    .map(({ path, line }) => ({ path, line, label: "main()" }));
}

async function entryFiles({ snapshot, profiles, paths }: Project): Promise<EntryPoint[]> {
  const usage = await snapshot.graph.fileUsage();
  return profiles
    .flatMap((profile) => profile.entryFiles?.([...paths], usage) ?? [])
    .map(({ path, label }) => ({ path, line: 1, label }));
}

// The snapshots of one generation share one list of files, so this runs once for each generation.
const findEntryPoints = memoize(async (files: readonly IndexedFile[], snapshot: Snapshot) => {
  const own = files.filter(({ path, generated }) => !generated && roleOf(path) === "source" && !isInToolFolder(path));
  const paths = new Set(own.map(({ path }) => path).sort(byDepth));
  const project = { snapshot, paths, profiles: await loadProjectProfiles() };
  const { entries, notices } = await fromManifests(project);
  const all = [...entries, ...(await mainFunctions(project)), ...(await entryFiles(project))];
  const byPlace = groupBy(all, ({ path, line }) => `${path}:${line}`);
  const distinct = [...byPlace.values()].flatMap((same) => same.slice(0, 1));
  return { entries: distinct.sort((a, b) => Number(isAside(a)) - Number(isAside(b))), notices };
}, new WeakMap());

/** What the manifests declare, then `main` functions, then files that are entry points by custom. */
export async function entryPoints(snapshot: Snapshot, task: TaskOptions = {}): Promise<EntryPoint[]> {
  const { entries, notices } = await findEntryPoints(await snapshot.files(), snapshot);
  for (const notice of notices) notify(task, notice);
  return entries;
}
