/** Finds the file that an import means, through relative paths, `tsconfig.json` and `package.json`. */
import { isBuiltin } from "node:module";
import { type Declaration, isFunction, type Outline, Space } from "../../facts/model";
import { pick } from "../../resolve/names";
import { folderOf, foldersAround, inFolder, joinPath } from "../../resolve/paths";
import { external, missing, moduleOf, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { firstOf, isRecord, stringsIn } from "../settings";
import { type CompilerSettings, type PackageSettings, packagesScope } from "./manifests";
import { exportsScope, globalsScope } from "./script";

const extensions = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".json"];
/** The sources that a path ending in `.js` can stand for. */
const sourcesOf: Record<string, string[]> = {
  ".js": [".ts", ".tsx"],
  ".jsx": [".tsx"],
  ".mjs": [".mts"],
  ".cjs": [".cts"],
};
const outputFolder = /^(dist|build|lib|out|esm|cjs|types)(\/(esm|cjs|es|types|src))?\//;

function findFile({ catalogue }: World, path: string): Declaration | undefined {
  const [, stem = path, ending = ""] = /^(.*)(\.[cm]?jsx?)$/.exec(path) ?? [];
  const endings = ending ? [...(sourcesOf[ending] ?? []), ending, ".d.ts"] : ["", ...extensions];
  return firstOf(endings, (candidate) => catalogue.file(stem + candidate));
}

function findFileOrFolder(world: World, path: string): Declaration | undefined {
  const findEntry = () => {
    const settings = world.catalogue.file(inFolder(path, "package.json"))?.file.settings as PackageSettings | undefined;
    return firstOf(settings?.entries ?? [], (entry) => findBuilt(world, path, entry));
  };
  const find = () => findFile(world, path) ?? findEntry() ?? findFile(world, inFolder(path, "index"));
  return world.cached(findFileOrFolder, path, find, undefined);
}

/** A file that a manifest names. Build output is not indexed, so the source that it is built from stands in for it. */
function findBuilt(world: World, folder: string, written: string): Declaration | undefined {
  const path = joinPath(written);
  const stem = path.replace(/(\.d)?\.[cm]?[jt]sx?$/, "");
  const { outDir, rootDir = "src" } = settingsAt(world, inFolder(folder, "tsconfig.json")) ?? {};
  const output = outDir && `${joinPath(outDir)}/`;
  const inner = output && stem.startsWith(output) ? stem.slice(output.length) : stem.replace(outputFolder, "");
  const guesses = [stem, joinPath(rootDir, inner), joinPath("src", inner), inner];
  return (
    (path.endsWith(".d.ts") ? undefined : findFile(world, joinPath(folder, path))) ??
    firstOf(
      guesses,
      (guess) => findFile(world, joinPath(folder, guess)) ?? findFile(world, joinPath(folder, guess, "index")),
    )
  );
}

/** Every path in an `exports` value, whatever its conditions. */
const pathsIn = (value: unknown): string[] =>
  typeof value === "object" && value !== null ? Object.values(value).flatMap(pathsIn) : stringsIn(value);

/** What a map with `*` patterns gives for a specifier. The longest prefix wins. */
function matchPattern(map: Record<string, unknown>, specifier: string): string[] | undefined {
  if (Object.hasOwn(map, specifier)) return pathsIn(map[specifier]);
  const [best] = Object.keys(map)
    .map((pattern) => pattern.split("*"))
    .filter(
      ([prefix = "", suffix]) => suffix !== undefined && specifier.startsWith(prefix) && specifier.endsWith(suffix),
    )
    .sort(([a = ""], [b = ""]) => b.length - a.length);
  if (!best) return undefined;
  const [prefix = "", suffix = ""] = best;
  const matched = specifier.slice(prefix.length, specifier.length - suffix.length);
  return pathsIn(map[best.join("*")]).map((path) => path.split("*").join(matched));
}

const settingsAt = ({ catalogue }: World, path: string) =>
  catalogue.file(path)?.file.settings as CompilerSettings | undefined;

function splitPackage(specifier: string): [name: string, subpath: string] {
  const [, name = specifier, rest = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
  return [name, `.${rest}`];
}

const findPackage = (world: World, name: string, from: string) =>
  world.catalogue.nearest(packagesScope, name, from, 1)[0]?.file;

interface Aliases {
  baseUrl?: string;
  paths?: { map: Record<string, unknown>; folder: string };
}

function aliasesOf(world: World, path: string, seen = new Set<string>()): Aliases | undefined {
  const settings = seen.has(path) ? undefined : settingsAt(world, path);
  if (!settings?.parents) return undefined;
  seen.add(path);
  const folder = folderOf(path);
  const follow = (specifier: string) => {
    const [name, subpath] = splitPackage(specifier);
    const home = specifier.startsWith(".") ? undefined : findPackage(world, name, path);
    const base = home ? joinPath(folderOf(home.path), subpath) : joinPath(folder, specifier);
    return firstOf([base, `${base}.json`, inFolder(base, "tsconfig.json")], (guess) => aliasesOf(world, guess, seen));
  };
  const aliases: Aliases = Object.assign({}, ...settings.parents.map(follow));
  if (settings.baseUrl !== undefined) aliases.baseUrl = joinPath(folder, settings.baseUrl);
  if (settings.paths) aliases.paths = { map: settings.paths, folder };
  // A file that only lists projects leaves the aliases to those beside it.
  const siblings = aliases.paths
    ? []
    : settings.references.filter((reference) => /^(\.\/)?[^/]+\.json$/.test(reference));
  return Object.assign(aliases, ...siblings.map(follow));
}

const nearestAliases = (world: World, from: string): Aliases | undefined =>
  world.cached(
    nearestAliases,
    folderOf(from),
    () =>
      firstOf(foldersAround(from), (folder) =>
        firstOf(["tsconfig.json", "jsconfig.json"], (name) => aliasesOf(world, inFolder(folder, name))),
      ),
    undefined,
  );

/** A file, `missing` where the specifier is ours but names nothing, or undefined where it is not ours. */
type Found = Declaration | "missing" | undefined;

function findByAlias(world: World, specifier: string, from: string): Found {
  const { baseUrl, paths } = nearestAliases(world, from) ?? {};
  const mapped = paths && matchPattern(paths.map, specifier);
  const found = firstOf(mapped ?? [], (path) =>
    findFileOrFolder(world, joinPath(baseUrl ?? paths?.folder ?? "", path)),
  );
  if (found) return found;
  return baseUrl === undefined ? undefined : findFileOrFolder(world, joinPath(baseUrl, specifier));
}

function findInPackage(world: World, specifier: string, from: string): Found {
  const isPrivate = specifier.startsWith("#");
  const [name, subpath] = splitPackage(specifier);
  const manifest = isPrivate
    ? firstOf(foldersAround(from), (folder) => world.catalogue.file(inFolder(folder, "package.json")))?.file
    : findPackage(world, name, from);
  if (!manifest?.settings) return undefined;
  const { exports, imports } = manifest.settings as PackageSettings;
  const folder = folderOf(manifest.path);
  const isMap = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith("."));
  const map = isPrivate ? imports : isMap ? exports : { ".": exports };
  const listed = isRecord(map) ? matchPattern(map, isPrivate ? specifier : subpath) : undefined;
  const sourceFirst = listed?.toSorted((a, b) => Number(/\.d\.[cm]?ts$/.test(a)) - Number(/\.d\.[cm]?ts$/.test(b)));
  return (
    firstOf(sourceFirst ?? [], (path) => findBuilt(world, folder, path)) ??
    findFileOrFolder(world, joinPath(folder, subpath)) ??
    findBuilt(world, folder, subpath === "." ? "index" : subpath) ??
    "missing"
  );
}

export function findModule(world: World, written: string, { file }: Declaration): Value {
  const specifier = written.replace(/\?.*/, "");
  let found: Found;
  if (/^\.\.?(\/|$)/.test(specifier))
    found = findFileOrFolder(world, joinPath(folderOf(file.path), specifier)) ?? "missing";
  else found = findByAlias(world, specifier, file.path);
  if (!found && !isBuiltin(specifier)) found = findInPackage(world, specifier, file.path);
  // No package has such a name, so it is an alias for a file of ours.
  if (found === "missing" || (!found && /^[@~]\//.test(specifier))) return missing;
  return found ? moduleOf(found, exportsScope(found.file.path)) : external();
}

/** Scripts share their top-level names, but only a page or a bundle knows which scripts run together. */
export function findGlobal(world: World, name: string, file: Outline, space: Space, isExplained: boolean) {
  if (isExplained) return undefined;
  const found = world.catalogue.nearest(globalsScope, name, file.path, 8);
  const ambient = pick(
    world,
    found.filter((one) => one.file.path.endsWith(".d.ts")),
    space,
  );
  if (ambient || space !== Space.call) return ambient;
  const declarations = found.filter(isFunction);
  if (declarations.length === 0) return undefined;
  return { is: "declared", declarations, receiver: undefined, bindings: undefined, isGuess: true } satisfies Value;
}
