/** Finds Rust crates through `Cargo.toml` files, and modules and macros within them. */
import { parse } from "smol-toml";
import type { FactsBuilder } from "../../facts/builder";
import { type Declaration, Flag, has, type Outline, Space } from "../../facts/model";
import { evaluate } from "../../resolve/evaluate";
import { valueOfDeclarations } from "../../resolve/names";
import { narrowed } from "../../resolve/overloads";
import { folderOf, foldersAround, inFolder, joinPath } from "../../resolve/paths";
import { external, type ModuleValue, missing, moduleOf, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { firstOf, isRecord } from "../settings";
import { prelude } from "./library";

/** The scope in which a `mod name;` is found by the paths that its file may have. */
export const childrenScope = "rust@children";
/** The scope in which `macro_rules!` are found by name, since they do not follow the module tree. */
export const macrosScope = "rust@macros";

interface Dependency {
  name: string;
  /** Relative to the manifest. */
  path?: string;
}

interface CrateSettings {
  name?: string;
  root: string;
  dependencies: Dependency[];
  /** What a workspace offers its members, and what it patches. */
  shared: Dependency[];
}

const tableAt = (value: unknown, key: string) => (isRecord(value) && isRecord(value[key]) ? value[key] : {});
const textAt = (value: unknown, key: string) =>
  isRecord(value) && typeof value[key] === "string" ? value[key] : undefined;

const dependenciesIn = (table: Record<string, unknown>): Dependency[] =>
  Object.entries(table).map(([name, value]) => ({ name: name.replaceAll("-", "_"), path: textAt(value, "path") }));

export function readManifest(facts: FactsBuilder, text: string): void {
  if (facts.file.name !== "Cargo.toml") return;
  let toml: unknown;
  try {
    toml = parse(text);
  } catch {
    // A half-typed manifest still marks the crate's folder.
  }
  const sections = [toml, ...Object.values(tableAt(toml, "target"))];
  const kinds = ["dependencies", "dev-dependencies", "build-dependencies"];
  facts.outline.settings = {
    name: (textAt(tableAt(toml, "lib"), "name") ?? textAt(tableAt(toml, "package"), "name"))?.replaceAll("-", "_"),
    root: textAt(tableAt(toml, "lib"), "path") ?? "src/lib.rs",
    dependencies: sections.flatMap((section) => kinds.flatMap((kind) => dependenciesIn(tableAt(section, kind)))),
    shared: [tableAt(tableAt(toml, "workspace"), "dependencies"), tableAt(tableAt(toml, "patch"), "crates-io")].flatMap(
      dependenciesIn,
    ),
  } satisfies CrateSettings;
}

type Manifest = CrateSettings & { folder: string };

function manifestIn(world: World, folder: string): Manifest | undefined {
  const settings = world.catalogue.file(inFolder(folder, "Cargo.toml"))?.file.settings as CrateSettings | undefined;
  return settings && { ...settings, folder };
}

/** The crate's manifest, and then those of the workspaces around it. */
const manifestsAround = (world: World, { path }: Outline): readonly Manifest[] =>
  world.cached(
    manifestsAround,
    folderOf(path),
    () => foldersAround(path).flatMap((folder) => manifestIn(world, folder) ?? []),
    [],
  );

function libraryOf(world: World, manifest: Manifest | undefined): Value {
  const root = manifest && world.catalogue.file(joinPath(manifest.folder, manifest.root));
  return root ? moduleOf(root) : missing;
}

/** The folder of a dependency, if it is in the repository. */
function folderOfDependency(manifests: readonly Manifest[], { name, path }: Dependency): string | undefined {
  if (path !== undefined) return joinPath(manifests[0]?.folder ?? "", path);
  const offer = firstOf(manifests, ({ shared, folder }) => {
    const offered = shared.find((one) => one.name === name && one.path !== undefined);
    return offered && { folder: joinPath(folder, offered.path ?? "") };
  });
  return offer?.folder;
}

function findCrate(world: World, name: string, file: Outline): Value | undefined {
  const manifests = manifestsAround(world, file);
  const [own] = manifests;
  const listed = own?.dependencies.filter((one) => one.name === name) ?? [];
  if (listed.length === 0) return own?.name === name ? libraryOf(world, own) : undefined;
  const folder = listed.map((one) => folderOfDependency(manifests, one)).find((one) => one !== undefined);
  return folder === undefined || folder.startsWith("..") ? external() : libraryOf(world, manifestIn(world, folder));
}

const moduleAround = (declaration: Declaration): Declaration =>
  declaration.kind === "module" || !declaration.parent ? declaration : moduleAround(declaration.parent);

function parentOf(world: World, module: Declaration): Declaration | undefined {
  if (module.parent) return moduleAround(module.parent);
  const declares = ({ type, file }: Declaration) => {
    const child = type && evaluate(world, type, file);
    return child?.is === "module" && child.declaration === module;
  };
  const declaration = world.catalogue.nearest(childrenScope, module.file.path, module.file.path, 4).find(declares);
  return declaration?.parent && moduleAround(declaration.parent);
}

function rootOf(world: World, module: Declaration): Value {
  const seen = new Set([module]);
  for (const known of seen) seen.add(parentOf(world, known) ?? known);
  const top = [...seen].at(-1) ?? module;
  const [manifest] = manifestsAround(world, module.file);
  // A file under `src` that no `mod` names, perhaps because a macro does, still belongs to the library.
  const isStray =
    manifest &&
    top.file.path.startsWith(inFolder(manifest.folder, "src/")) &&
    !/(^|\/)(main\.rs$|bin\/)/.test(top.file.path);
  const library = isStray ? libraryOf(world, manifest) : missing;
  return library === missing ? moduleOf(top) : library;
}

/**
 * The specifier is `self`, `super`, `crate` or the name of a crate. For `mod name;` it is the list of the paths that the
 * file may have, with a line break before each.
 */
export function findModule(world: World, specifier: string, context: Declaration): Value {
  const module = moduleAround(context);
  if (specifier === "self") return moduleOf(module);
  if (specifier === "crate")
    return world.cached(module.file, "crate", () => rootOf(world, module.file.declarations[0] ?? module), missing);
  if (specifier !== "super" && !specifier.startsWith("\n"))
    return findCrate(world, specifier, context.file) ?? external();
  const found =
    specifier === "super"
      ? parentOf(world, module)
      : firstOf(specifier.split("\n").slice(1), (path) => world.catalogue.file(path));
  return found ? moduleOf(found) : missing;
}

/** The nearest macro of the name in the file's own crate, or one that a dependency exports. */
function findMacro(world: World, name: string, file: Outline): Value | undefined {
  const manifests = manifestsAround(world, file);
  const folders = manifests[0]?.dependencies.map((one) => folderOfDependency(manifests, one)) ?? [];
  const usable = world.catalogue.nearest(macrosScope, name, file.path, 8).filter((macro) => {
    const folder = manifestsAround(world, macro.file)[0]?.folder;
    const isOwn = folder === manifests[0]?.folder && (macro.file === file || !has(macro, Flag.test));
    return isOwn || (!has(macro, Flag.private) && folder !== undefined && folders.includes(folder));
  });
  return valueOfDeclarations(world, narrowed(usable, (macro) => macro.file === file).slice(0, 1), Space.macro);
}

export function findSubmodule(world: World, { declaration }: ModuleValue, name: string): Value | undefined {
  if (name !== "super")
    return declaration && /^[a-z_]/.test(name) ? findMacro(world, name, declaration.file) : undefined;
  return declaration && findModule(world, name, declaration);
}

/** Any other name must come from a macro that declares it, which is not expanded. */
export function findGlobal(world: World, name: string, file: Outline, space: Space, isExplained: boolean) {
  if (space === Space.macro) return findMacro(world, name, file);
  if (prelude.has(name)) return undefined;
  const mayBeCrate = space !== Space.call && /^[a-z]/.test(name);
  return (
    (mayBeCrate && (findCrate(world, name, file) ?? (space === Space.value ? undefined : external()))) ||
    (isExplained ? undefined : missing)
  );
}
