/** Finds Go packages through `go.mod` files, and decides which of their files a build has. */
import type { FactsBuilder } from "../../facts/builder";
import { type Declaration, Flag, type Outline, Space } from "../../facts/model";
import { contentOf } from "../../resolve/evaluate";
import { narrowed } from "../../resolve/overloads";
import { baseNameOf, folderOf, foldersAround, inFolder, joinPath } from "../../resolve/paths";
import { external, missing, moduleOf, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { firstOf } from "../settings";
import { constraintOf, isBuiltWith, isInDefaultBuild } from "./constraints";

/** The scope in which a `go.mod` is found by its module's path. */
const modulesScope = "go@modules";
/** The scope in which the importable files of a package are found by their folder. */
const foldersScope = "go@folders";
/** The same, for files that only some builds have. */
const constrainedScope = "go@constrained";
/** The name under which a file lists the imports whose package name had to be guessed. */
export const unnamedImports = "@imports";

interface ModuleSettings {
  path: string;
  requires: string[];
  /** Modules that are replaced by a folder. */
  replaced: [module: string, folder: string][];
}

interface FileSettings {
  name: string;
  constraint: string;
}

export function readManifest(facts: FactsBuilder, text: string): void {
  const path = facts.file.name === "go.mod" ? /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1] : undefined;
  if (!path) return;
  const requires = [...text.matchAll(/(\S+) v\d/g)].map(([, module = ""]) => module);
  const replaced = [...text.matchAll(/(\S+)(?: v\S+)? => (\.\S*)/g)].map(
    ([, module = "", folder = ""]): [string, string] => [module, folder],
  );
  facts.outline.settings = { path, requires, replaced } satisfies ModuleSettings;
  facts.publish(facts.file, [modulesScope, path]);
}

/** Puts a file in its package's scope, and gives the flags that all its declarations have. */
export function joinPackage(facts: FactsBuilder, name: string, header: string): number {
  const folder = folderOf(facts.path);
  const constraint = constraintOf(facts.file.name, header);
  const isScript = /^\(ignore\)$/.test(constraint);
  const isOutsideTest = name.endsWith("_test") && facts.path.endsWith("_test.go");
  facts.file.inner = `go:${isScript ? facts.path : folder}${isOutsideTest ? " test" : ""}`;
  facts.outline.settings = { name, constraint } satisfies FileSettings;
  if (!isScript && !facts.path.endsWith("_test.go"))
    facts.publish(facts.file, [constraint ? constrainedScope : foldersScope, folder]);
  return isInDefaultBuild(constraint) ? 0 : Flag.optional;
}

const settingsOf = (file: Outline) => (file.settings ?? { name: "", constraint: "" }) as FileSettings;

function moduleAround(world: World, file: Outline): (ModuleSettings & { folder: string }) | undefined {
  const find = (folder: string) => {
    const settings = world.catalogue.file(inFolder(folder, "go.mod"))?.file.settings as ModuleSettings | undefined;
    return settings && { ...settings, folder };
  };
  return world.cached(moduleAround, folderOf(file.path), () => firstOf(foldersAround(file.path), find), undefined);
}

function folderOfImport(world: World, specifier: string, file: Outline): string | undefined {
  const own = moduleAround(world, file);
  for (let prefix = specifier; prefix; prefix = folderOf(prefix)) {
    const rest = specifier.slice(prefix.length);
    const replacement = own?.replaced.find(([module]) => module === prefix)?.[1];
    if (own && (own.path === prefix || replacement)) return joinPath(own.folder, replacement ?? ".", rest);
    // The standard library's paths have no dot, and no module of another project replaces them.
    const [manifest] = prefix.includes(".") ? world.catalogue.nearest(modulesScope, prefix, file.path, 1) : [];
    if (manifest) return joinPath(folderOf(manifest.file.path), rest);
    if (own?.requires.includes(prefix)) return undefined;
  }
  return undefined;
}

export function findModule(world: World, specifier: string, { file }: Declaration): Value {
  const folder = specifier.startsWith(".")
    ? joinPath(folderOf(file.path), specifier)
    : folderOfImport(world, specifier, file);
  if (folder === undefined) return external();
  // An import points at one file of the package: the one that stands for it best.
  const { catalogue } = world;
  const first = firstOf([foldersScope, constrainedScope], (scope) => catalogue.nearest(scope, folder, "", 1)[0]);
  const named =
    first &&
    firstOf([`${baseNameOf(folder) || settingsOf(first.file).name}.go`, "doc.go"], (name) =>
      catalogue.file(inFolder(folder, name)),
    );
  return first ? moduleOf(named?.file.language ? named : first, `go:${folder}`) : missing;
}

const predeclared = new Set(
  `any append bool byte cap clear close comparable complex complex64 complex128 copy delete error float32 float64 imag
  int int8 int16 int32 int64 len make max min new panic print println real recover rune string uint uint8 uint16 uint32
  uint64 uintptr _`.split(/\s+/),
);

/** A package need not be named as its folder is. Any other name must be in a file of this package that is not indexed. */
export function findGlobal(world: World, name: string, file: Outline, space: Space, isExplained: boolean) {
  const [context] = file.declarations;
  if (predeclared.has(name) || isExplained || !context) return undefined;
  const imports = world.catalogue.get(context.id, unnamedImports).map(({ type }) => contentOf(world, type, file));
  const named = imports.find(
    (one) => one.is === "module" && one.declaration && settingsOf(one.declaration.file).name === name,
  );
  return (
    named ?? (space === Space.qualifier || (space === Space.data && /^[a-z\d]+$/.test(name)) ? external() : missing)
  );
}

export function visible(_: World, declarations: readonly Declaration[], file: Outline): readonly Declaration[] {
  const usable = file.path.endsWith("_test.go")
    ? declarations
    : declarations.filter((one) => !one.file.path.endsWith("_test.go"));
  const { constraint } = settingsOf(file);
  const own = narrowed(usable, (one) => one.file === file);
  return constraint ? narrowed(own, (one) => isBuiltWith(settingsOf(one.file).constraint, constraint)) : own;
}

/** Two files can be in one program when they are in one module, or when one's module requires the other's. */
export function structuralPeers(world: World, contract: Outline): (type: Outline) => boolean {
  const b = moduleAround(world, contract);
  return (type) => {
    const a = moduleAround(world, type);
    return a && b ? a.folder === b.folder || a.requires.includes(b.path) || b.requires.includes(a.path) : !a && !b;
  };
}
