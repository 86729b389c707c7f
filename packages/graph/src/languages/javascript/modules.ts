/** Finds the file that an import means, through relative paths, `tsconfig.json`, bundlers and `package.json`. */

import { isBuiltin } from "node:module";
import { groupBy, memoize } from "@x/common";
import type { FactsBuilder } from "../../facts/builder";
import type { Declaration } from "../../facts/model";
import { baseNameOf, folderOf, foldersAround, inFolder, joinPath } from "../../resolve/paths";
import { external, missing, moduleOf, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { firstOf, isRecord, stringsIn } from "../settings";
import { bundlerAliasesFor } from "./bundlers";
import { type CompilerSettings, type PackageSettings, packagesScope } from "./manifests";
import { exportsScope } from "./script";

const extensions = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".json", ".vue"];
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

/** The keys of a map that have a `*`, split there. A monorepo's map has one for each of its libraries. */
const patternsByPrefix = memoize((map: Record<string, unknown>) => {
  const patterns = Object.keys(map).map((key) => key.split("*"));
  return groupBy(
    patterns.filter((parts) => parts.length > 1),
    ([prefix]) => prefix,
  );
}, new WeakMap());

/** What a map with `*` patterns gives for a specifier. The longest prefix wins. */
function matchPattern(map: Record<string, unknown>, specifier: string): string[] | undefined {
  if (Object.hasOwn(map, specifier)) return pathsIn(map[specifier]);
  const patterns = patternsByPrefix(map);
  let best: string[] | undefined;
  for (let length = specifier.length; length >= 0 && patterns.size > 0 && !best; length--) {
    best = patterns.get(specifier.slice(0, length))?.find(([, suffix = ""]) => specifier.endsWith(suffix));
  }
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
  moduleSuffixes?: string[];
  paths?: { map: Record<string, unknown>; folder: string; project: string };
}

/** In a path of a `tsconfig.json`, this stands for the folder of the project that inherits the path. */
const configDir = /^\$\{configDir\}/;
const pathIn = (folder: string, path: string, project = folder) =>
  joinPath(configDir.test(path) ? project : folder, path.replace(configDir, "."));

function aliasesOf(
  world: World,
  path: string,
  project = folderOf(path),
  seen = new Set<string>(),
): Aliases | undefined {
  const settings = seen.has(path) ? undefined : settingsAt(world, path);
  if (!settings?.parents) return undefined;
  seen.add(path);
  const folder = folderOf(path);
  const follow = (specifier: string) => {
    const [name, subpath] = splitPackage(specifier);
    const home = specifier.startsWith(".") ? undefined : findPackage(world, name, path);
    const base = home ? joinPath(folderOf(home.path), subpath) : joinPath(folder, specifier);
    return firstOf([base, `${base}.json`, inFolder(base, "tsconfig.json")], (guess) =>
      aliasesOf(world, guess, project, seen),
    );
  };
  const aliases: Aliases = Object.assign({}, ...settings.parents.map(follow));
  if (settings.baseUrl !== undefined) aliases.baseUrl = pathIn(folder, settings.baseUrl, project);
  if (settings.moduleSuffixes) aliases.moduleSuffixes = settings.moduleSuffixes;
  if (settings.paths) aliases.paths = { map: settings.paths, folder, project };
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

/** The suffixes that tell the variants of a module apart, as in `buzz.ios.ts`, in the order in which they are tried. */
export function suffixesFor(world: World, from: string): readonly string[] {
  const find = () => {
    const isNative = ["react-native", "expo"].some((name) => dependencyOf(world, name, from));
    const platforms = isNative ? ["", ".native", ".ios", ".android", ".web"] : [];
    return [...new Set([...(nearestAliases(world, from)?.moduleSuffixes ?? []), ...platforms, ""])];
  };
  return world.cached(suffixesFor, folderOf(from), find, [""]);
}

/** The file that an import in `from` means by a path, which may be one of a module's variants. */
export function findSource(world: World, path: string, from: string): Declaration | undefined {
  return firstOf(suffixesFor(world, from), (suffix) =>
    suffix
      ? (findFile(
          world,
          path.replace(/(\.[cm]?jsx?)?$/, (ending) => suffix + ending),
        ) ?? findFile(world, inFolder(path, `index${suffix}`)))
      : findFileOrFolder(world, path),
  );
}

/** A file, `missing` where the specifier is ours but names nothing, or undefined where it is not ours. */
type Found = Declaration | "missing" | undefined;

function findByAlias(world: World, specifier: string, from: string): Found {
  const { baseUrl, paths } = nearestAliases(world, from) ?? {};
  const mapped = paths && matchPattern(paths.map, specifier);
  const found = firstOf(mapped ?? [], (path) =>
    findSource(world, pathIn(baseUrl ?? paths?.folder ?? "", path, paths?.project), from),
  );
  if (found) return found;
  return baseUrl === undefined ? undefined : findSource(world, joinPath(baseUrl, specifier), from);
}

function findInPackage(world: World, specifier: string, from: string): Found {
  const isPrivate = specifier.startsWith("#");
  const [name, subpath] = splitPackage(specifier);
  const manifest = isPrivate
    ? firstOf(foldersAround(from), (folder) => world.catalogue.file(inFolder(folder, "package.json")))?.file
    : findDependency(world, name, from);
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

/** What the nearest manifest that lists a dependency says of it, and that manifest's folder. */
export function dependencyOf(world: World, name: string, from: string) {
  return firstOf(foldersAround(from), (folder) => {
    const settings = world.catalogue.file(inFolder(folder, "package.json"))?.file.settings as
      | PackageSettings
      | undefined;
    const table = settings?.dependencies ?? {};
    return Object.hasOwn(table, name) ? { folder, standIn: table[name] ?? "" } : undefined;
  });
}

/** The manifest of a package of ours, by the name that the importer knows it by. */
function findDependency(world: World, name: string, from: string) {
  const { folder = "", standIn = "" } = dependencyOf(world, name, from) ?? {};
  if (standIn.startsWith(".")) return world.catalogue.file(joinPath(folder, standIn, "package.json"))?.file;
  return findPackage(world, standIn || name, from);
}

function findByBundlerAlias(world: World, specifier: string, from: string): Found {
  return firstOf(bundlerAliasesFor(world, from), ([alias, path]) =>
    specifier === alias || specifier.startsWith(`${alias}/`)
      ? findSource(world, joinPath(path, specifier.slice(alias.length)), from)
      : undefined,
  );
}

/** The scope in which a file is found by the last part of a specifier that could mean it. */
const stemsScope = "js@stems";
const stemOf = (path: string) => path.replace(/(\.d)?\.[cm]?[jt]sx?$/, "").replace(/\/index$/, "");

export const publishStem = (facts: FactsBuilder): void =>
  facts.publish(facts.file, [stemsScope, baseNameOf(stemOf(facts.path))]);

/** Whether a specifier that names no declared dependency could be an alias, which we have not seen, for a file of ours. */
function mayBeOurs(world: World, specifier: string, from: string): boolean {
  // No package has such a name.
  if (/^[@~]\//.test(specifier)) return true;
  const [name] = splitPackage(specifier);
  const types = `@types/${name.replace(/^@(.*)\//, "$1__")}`;
  if (isBuiltin(specifier) || specifier.includes(":") || [name, types].some((one) => dependencyOf(world, one, from)))
    return false;
  // The first part may be the alias itself, if it has a sign, as in `@app/tax`, or if a folder follows, as in `app/lib/tax`.
  const tail = stemOf(specifier).replace(/^[@~$#]([^/]*\/)?|^[^/]*\/(?=.*\/)/, "");
  const namesakes = world.catalogue.nearest(stemsScope, baseNameOf(tail), from, 32);
  return namesakes.some(({ file }) => file.path !== from && `/${stemOf(file.path)}`.endsWith(`/${tail}`));
}

export function findModule(world: World, written: string, { file: { path: from } }: Declaration): Value {
  const specifier = written.replace(/\?.*/, "");
  let found: Found;
  if (/^\.\.?(\/|$)/.test(specifier)) found = findSource(world, joinPath(folderOf(from), specifier), from) ?? "missing";
  else found = findByAlias(world, specifier, from) ?? findByBundlerAlias(world, specifier, from);
  if (!found && !isBuiltin(specifier)) found = findInPackage(world, specifier, from);
  if (found === "missing" || (!found && mayBeOurs(world, specifier, from))) return missing;
  return found ? moduleOf(found, exportsScope(found.file.path)) : external();
}
