/** Finds the file that a Python import means, from the project's source roots. */
import type { FactsBuilder } from "../../facts/builder";
import type { Declaration, Outline } from "../../facts/model";
import { baseNameOf, folderOf, foldersAround, inFolder, joinPath } from "../../resolve/paths";
import { external, type ModuleValue, missing, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { firstOf } from "../settings";
import { findFixture, fixturesModule } from "./fixtures";
import { standardModules } from "./standard-modules";

/** The scope in which a folder that holds Python files is found by its path. */
const foldersScope = "python@folders";
/** The scope in which a package's `__init__` is found by the name of its folder. */
const packagesScope = "python@packages";
/** The scope in which a module is found by its own name, wherever it is. */
const looseScope = "python@loose";
/** The scope in which a manifest is found by each dependency that it lists. */
const dependenciesScope = "python@dependencies";
const dependencyList = /(^|\/)(pyproject\.toml|setup\.cfg|Pipfile|[^/]*requirements[^/]*(\/[^/]*)?\.(txt|in))$/;
/** A name at the start of a line or of a quoted requirement, with nothing after it but extras and a version. */
const requirement = /(?:^[ \t]*|["'])([A-Za-z][\w.-]*)(?=[ \t]*(?:[[<>=~!;@"'#]|$))/gm;
const manifestName = /^(pyproject\.toml|setup\.cfg|pytest\.ini|tox\.ini)$/;
const rootSetting =
  /^\s*(?:where|pythonpath|package[-_]dir|sources|python-source|extraPaths)\s*=\s*(.*(?:\n\s+=.*)?)|\bfrom\s*=\s*("[^"]*")/gm;

export function publishModule(facts: FactsBuilder): void {
  // A package needs no `__init__`, and may hold nothing but other packages.
  for (const folder of foldersAround(facts.path).slice(0, 3)) facts.publish(facts.file, [foldersScope, folder]);
  if (/^__init__\.pyi?$/.test(facts.file.name))
    facts.publish(facts.file, [packagesScope, baseNameOf(folderOf(facts.path))]);
  else facts.publish(facts.file, [looseScope, facts.file.name.replace(/\.pyi?$/, "")]);
}

/** Records the dependencies and the source roots that a project's settings name. */
export function readManifest(facts: FactsBuilder, text: string): void {
  const listed = dependencyList.test(facts.path) ? [...text.matchAll(requirement)] : [];
  for (const name of new Set(listed.map(([, written = ""]) => written.toLowerCase().replace(/[.-]/g, "_")))) {
    facts.publish(facts.file, [dependenciesScope, name]);
  }
  if (!manifestName.test(facts.file.name)) return;
  facts.outline.settings = [...text.matchAll(rootSetting)].flatMap(
    (match) => (match[1] ?? match[2])?.match(/[\w./-]+/g) ?? [],
  );
}

function moduleAt({ catalogue }: World, path: string, needsFile = false): ModuleValue | undefined {
  const files = [inFolder(path, "__init__.py"), `${path}.py`, inFolder(path, "__init__.pyi"), `${path}.pyi`];
  const declaration = firstOf(files, (file) => catalogue.file(file));
  if (declaration) return { is: "module", scope: declaration.inner, declaration, path };
  if (needsFile || catalogue.nearest(foldersScope, path, "", 1).length === 0) return undefined;
  return { is: "module", scope: `python:${path}`, declaration, path };
}

const isPackage = ({ catalogue }: World, folder: string) =>
  catalogue.file(inFolder(folder, "__init__.py")) !== undefined;

/** The folders from which a file's absolute imports are tried, nearest first. */
function rootsOf(world: World, from: string): readonly string[] {
  const find = () =>
    foldersAround(from).flatMap((folder) => {
      if (folder && isPackage(world, folder)) return [];
      const configured = ["pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini"].flatMap(
        (name) => (world.catalogue.file(inFolder(folder, name))?.file.settings as string[] | undefined) ?? [],
      );
      return [...new Set([".", "src", ...configured].map((root) => joinPath(folder, root)))];
    });
  return world.cached(rootsOf, folderOf(from), find, []);
}

/** Another project of the repository, which would be installed: a top-level package beside or below a manifest. */
function findInstalled(world: World, name: string, from: string): ModuleValue | undefined {
  return firstOf(world.catalogue.nearest(packagesScope, name, from, 8), ({ file }) => {
    const root = folderOf(folderOf(file.path));
    const homes = /(^|\/)(src|lib|python)$/.test(root) ? [root, folderOf(root)] : [root];
    const isProject = homes.some((home) =>
      ["pyproject.toml", "setup.py", "setup.cfg"].some((manifest) => world.catalogue.file(inFolder(home, manifest))),
    );
    return isProject && !isPackage(world, root) ? moduleAt(world, folderOf(file.path)) : undefined;
  });
}

function findTopLevel(world: World, name: string, from: string): ModuleValue | undefined {
  const find = () => {
    const roots = rootsOf(world, from);
    const regular = firstOf(roots, (root) => moduleAt(world, inFolder(root, name), true));
    if (regular || standardModules.has(name)) return regular;
    const own = foldersAround(from).findLast((folder) => baseNameOf(folder) === name && isPackage(world, folder));
    if (own) return moduleAt(world, own);
    return findInstalled(world, name, from) ?? firstOf(roots, (root) => moduleAt(world, inFolder(root, name)));
  };
  return world.cached(findTopLevel, `${folderOf(from)} ${name}`, find, undefined);
}

/** Whether a name that no source root has could still be a module of ours, on a path that is set when the program runs. */
function mayBeOurs(world: World, name: string, from: Outline): boolean {
  const near = (scope: string, key = name) => world.catalogue.nearest(scope, key, from.path, 8);
  if (standardModules.has(name) || near(dependenciesScope, name.toLowerCase()).length > 0) return false;
  return (
    near(looseScope).some(({ file }) => file !== from && !isPackage(world, folderOf(file.path))) ||
    near(packagesScope).some(({ file }) => !isPackage(world, folderOf(folderOf(file.path))))
  );
}

export function findModule(world: World, specifier: string, { file }: Declaration): Value {
  if (specifier === fixturesModule) return { is: "module", scope: specifier, declaration: undefined, path: specifier };
  const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
  const names = specifier.slice(dots).split(".");
  if (dots > 0) return moduleAt(world, joinPath(folderOf(file.path), "../".repeat(dots - 1), ...names)) ?? missing;
  const [head = "", ...rest] = names;
  const top = findTopLevel(world, head, file.path);
  if (!top) return mayBeOurs(world, head, file) ? missing : external();
  // A folder with no `__init__` may merely share its name with a dependency.
  return (
    (rest.length > 0 ? moduleAt(world, joinPath(top.path, ...rest)) : top) ?? (top.declaration ? missing : external())
  );
}

export function findSubmodule(world: World, module: ModuleValue, name: string, file: Outline): Value | undefined {
  if (module.path === fixturesModule) return findFixture(world, name, file);
  const holdsModules = !module.declaration || module.declaration.name.startsWith("__init__.");
  return holdsModules ? moduleAt(world, inFolder(module.path, name)) : undefined;
}
