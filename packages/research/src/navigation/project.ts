import { posix } from "node:path";
import { compareText, groupBy } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { IndexedFile, Snapshot } from "@x/indexer";
import { perGeneration } from "./per-generation";

const MAX_MANIFESTS = 100;

export interface EntryPoint {
  path: string;
  line: number;
  /** What starts here: `command flask`, `package axios`, `main()`. */
  label: string;
  /** The manifest's line that says so. */
  declaredAt?: { path: string; line: number };
}

/** A manifest's word on an entry point. `choices` are the paths that it may mean, from the manifest's folder. */
interface Claim {
  label: string;
  choices: string[];
  /** Text by which to find the manifest's line. */
  evidence: string;
  symbol?: string;
}

/** The languages of the project's own files, largest first. */
export function languagesOf(files: readonly IndexedFile[]): { language: string; files: number; lines: number }[] {
  const own = files.filter(({ path, generated }) => !generated && roleOf(path) !== "vendored");
  return [...groupBy(own, ({ language }) => language)]
    .map(([language, group]) => ({
      language,
      files: group.length,
      lines: group.reduce((sum, { lines }) => sum + lines, 0),
    }))
    .sort((a, b) => b.lines - a.lines || compareText(a.language, b.language));
}

const stringsIn = (value: unknown, depth = 0): string[] => {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" && depth < 5
    ? Object.values(value).flatMap((each) => stringsIn(each, depth + 1))
    : [];
};

/** A package names its built files, so the sources that they probably come from are tried too. */
function sourcesOf(built: string): string[] {
  const stem = posix.normalize(built).replace(/(\.d)?\.[cm]?[jt]sx?$/, "");
  const stems = [stem.replace(/^(dist|build|lib|out)\/((esm|cjs)\/)?/, "src/"), stem, `${stem}/index`];
  return stems.flatMap((each) => [".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", ""].map((ending) => each + ending));
}

async function npmClaims(text: string): Promise<Claim[]> {
  const { parse } = await import("jsonc-parser");
  const { name, bin, main, module, exports }: Record<string, unknown> = Object(parse(text));
  const title = typeof name === "string" ? name : "";
  const commands = Object.entries(typeof bin === "string" ? { [title]: bin } : Object(bin));
  const targets = [...stringsIn([Object(exports)["."] ?? exports, module, main]), "index.js", "src/index.js"];
  return [
    ...commands.map(([command, file]) => ({
      label: `command ${command}`,
      choices: stringsIn(file).flatMap(sourcesOf),
      evidence: '"bin"',
    })),
    {
      label: `package ${title}`.trim(),
      choices: targets.flatMap(sourcesOf),
      evidence: main ? '"main"' : exports ? '"exports"' : '"name"',
    },
  ];
}

const nameIn = (manifest: string) => /^\s*name\s*=\s*["']?([\w.-]+)/m.exec(manifest)?.[1] ?? "";

function pythonClaims(text: string): Claim[] {
  const filesOf = (module: string) =>
    ["", "src/", "lib/"].flatMap((base) =>
      [".py", "/__init__.py"].map((ending) => base + module.replaceAll(".", "/") + ending),
    );
  const scripts =
    /^\[(?:project\.(?:gui-)?scripts|tool\.poetry\.scripts)\]([^[]*)|console_scripts\W*([^\][]*)/m.exec(text)?.[0] ??
    "";
  const commands = [...scripts.matchAll(/([\w.-]{1,100})"?\s*=\s*["']?([\w.]+):(\w+)/g)];
  const name = nameIn(text);
  return [
    ...commands.map(([evidence, command, module = "", symbol]) => ({
      label: `command ${command}`,
      choices: filesOf(module),
      evidence,
      symbol,
    })),
    { label: `package ${name}`, choices: name ? filesOf(name.toLowerCase().replaceAll("-", "_")) : [], evidence: name },
  ];
}

function cargoClaims(text: string): Claim[] {
  const name = nameIn(text);
  const pathIn = (table: string) =>
    new RegExp(`^\\[+${table}\\]+[^[]*?^path\\s*=\\s*"([^"]+)"`, "m").exec(text)?.slice(1) ?? [];
  return [
    { label: `program ${name}`, choices: [...pathIn("bin"), "src/main.rs"], evidence: name, symbol: "main" },
    { label: `crate ${name}`, choices: [...pathIn("lib"), "src/lib.rs"], evidence: name },
  ];
}

function goClaims(text: string): Claim[] {
  const module = /^module\s+(\S+)/m.exec(text)?.[1] ?? "";
  const name = posix.basename(module.replace(/\/v\d+$/, ""));
  return [{ label: `module ${module}`, choices: [`${name}.go`, "doc.go"], evidence: module }];
}

const readers = new Map<string, (text: string) => Claim[] | Promise<Claim[]>>([
  ["package.json", npmClaims],
  ["pyproject.toml", pythonClaims],
  ["setup.py", pythonClaims],
  ["setup.cfg", pythonClaims],
  ["Cargo.toml", cargoClaims],
  ["go.mod", goClaims],
]);

async function declaredIn(
  { search, graph }: Snapshot,
  manifest: string,
  paths: ReadonlySet<string>,
): Promise<EntryPoint[]> {
  const text = (await search.text(manifest)) ?? "";
  const entries: EntryPoint[] = [];
  for (const { label, choices, evidence, symbol } of (await readers.get(posix.basename(manifest))?.(text)) ?? []) {
    const path = choices.map((choice) => posix.join(posix.dirname(manifest), choice)).find((each) => paths.has(each));
    if (path === undefined) continue;
    const line = (await graph.outline(path)).find(({ qualifiedName }) => qualifiedName === symbol)?.line ?? 1;
    const declaredAt = { path: manifest, line: text.slice(0, Math.max(0, text.indexOf(evidence))).split("\n").length };
    entries.push({ path, line, label, declaredAt });
  }
  return entries;
}

const byDepth = (a: string, b: string) => a.split("/").length - b.split("/").length || compareText(a, b);

/** Where programs start and libraries are entered: what the manifests declare, then `main` functions and public headers. */
export const entryPoints = perGeneration(findEntryPoints);

async function findEntryPoints(files: readonly IndexedFile[], snapshot: Snapshot): Promise<EntryPoint[]> {
  const own = files.filter(({ path, generated }) => !generated && roleOf(path) === "source");
  const paths = new Set(own.map(({ path }) => path).sort(byDepth));
  const entries: EntryPoint[] = [];
  const manifests = [...paths].filter((path) => readers.has(posix.basename(path))).slice(0, MAX_MANIFESTS);
  for (const manifest of manifests) entries.push(...(await declaredIn(snapshot, manifest, paths)));

  const mains = (await snapshot.graph.find("main")).filter(
    ({ path, kind, test }) =>
      paths.has(path) &&
      !test &&
      (kind === "function" ? !/\.(py|[cm]?[jt]sx?)$|(^|\/)build\.rs$/.test(path) : path.endsWith(".java")),
  );
  entries.push(
    ...mains.sort((a, b) => byDepth(a.path, b.path)).map(({ path, line }) => ({ path, line, label: "main()" })),
  );
  const usage = await snapshot.graph.fileUsage();
  const headers = [...paths].filter((path) => /^include\/.*\.h(pp|h)?$/.test(path));
  headers.sort((a, b) => (usage.get(b) ?? 0) - (usage.get(a) ?? 0));
  entries.push(
    ...[...paths]
      .filter((path) => path.endsWith("/__main__.py"))
      .map((path) => ({ path, line: 1, label: "python -m" })),
    ...headers.slice(0, 3).map((path) => ({ path, line: 1, label: "public header" })),
  );
  return [...groupBy(entries, ({ path, line }) => `${path}:${line}`).values()].flatMap((same) => same.slice(0, 1));
}
