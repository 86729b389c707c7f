// Finds an application's routes, and sums up for the map how an application is entered: its routes, jobs and listeners, and its front ends.
import { posix } from "node:path";
import { compareText, groupBy, plural, someOf } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { GraphView, EntryPoint as WiredEntry } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { type EntryPoint, isInToolFolder } from "./entry-points";

const NAMES_SHOWN = 3;
const MIN_COMPONENTS = 3;

const componentFile = /\.(vue|svelte|[jt]sx|component\.ts)$/;
/** The best sign comes first. */
const startFiles = [
  /(^|\/)src\/(main|index)\.[jt]sx?$/,
  /(^|\/)([aA]pp\.(vue|svelte|[jt]sx)|(_app|layout)\.[jt]sx|\+layout\.svelte|nuxt\.config\.[jt]s)$/,
  /(^|\/)(main|index)\.[jt]sx?$/,
];

/** Scripts that are served as they are, which are mostly other people's. */
const servedFile = /(^|\/)(static|public|wwwroot)\/.*\.js$/;

const httpMethod = /^(get|post|put|patch|delete|head|options)$/;

/** The routes that hold every word of the filter, or else those that serve it as a URL. Those of tests come last. */
export async function findRoutes(graph: GraphView, filter = ""): Promise<WiredEntry[]> {
  const words = filter.toLowerCase().split(/\s+/);
  const found = (await graph.entryPoints()).filter(({ kind, method = "", name, path, handler }) => {
    const text = `${name} ${path} ${handler?.qualifiedName ?? ""}`.toLowerCase();
    // The method `POST` is not to be found in `/posts`.
    const holds = (word: string) =>
      httpMethod.test(word) ? ["ANY", word.toUpperCase()].includes(method) : text.includes(word);
    return kind === "route" && words.every(holds);
  });
  const routes = found.length > 0 || filter === "" ? found : await graph.entryPoints(filter);
  return routes.toSorted((a, b) => Number(a.test ?? false) - Number(b.test ?? false));
}

/** One line for each kind of entry point, placed in the file that registers the most of them. */
export async function wiredEntryPoints({ graph }: Snapshot): Promise<EntryPoint[]> {
  const own = (await graph.entryPoints()).filter(
    ({ kind, path, test }) => !test && roleOf(path) === "source" && !(kind === "listener" && servedFile.test(path)),
  );
  const kinds = [...groupBy(own, ({ kind }) => kind)].sort((a, b) => b[1].length - a[1].length);
  return kinds.flatMap(([kind, entries]) => {
    const [busiest = []] = [...groupBy(entries, ({ path }) => path).values()].sort((a, b) => b.length - a.length);
    const names = [
      ...new Set([...busiest, ...entries].map(({ method, name }) => (method ? `${method} ${name}` : name))),
    ];
    const label = `${plural(entries.length, kind)}: ${someOf(names, NAMES_SHOWN)}`;
    return busiest.slice(0, 1).map(({ path, line }) => ({ path, line, label }));
  });
}

/** One line for each package that holds components, placed at the file that starts it. The largest comes first. */
export async function frontEnds(snapshot: Snapshot): Promise<EntryPoint[]> {
  const paths = (await snapshot.files())
    .map(({ path }) => path)
    .filter((path) => roleOf(path) === "source" && !isInToolFolder(path))
    .sort((a, b) => a.split("/").length - b.split("/").length || compareText(a, b));
  const packages = paths
    .filter((path) => posix.basename(path) === "package.json")
    .map((path) => path.replace(/[^/]*$/, ""));
  return [...groupBy(paths, (path) => packages.findLast((folder) => path.startsWith(folder))).values()]
    .map((files) => ({ files, components: files.filter((path) => componentFile.test(path)) }))
    .filter(({ components }) => components.length >= MIN_COMPONENTS)
    .sort((a, b) => b.components.length - a.components.length)
    .map(({ files, components }) => ({
      path: startFiles.flatMap((name) => files.filter((path) => name.test(path)))[0] ?? components[0] ?? "",
      line: 1,
      label: `front end, with ${plural(components.length, "component file")}`,
    }));
}
