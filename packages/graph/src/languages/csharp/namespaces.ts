/**
 * Reads namespaces and `using` directives, and finds names through them.
 *
 * A namespace is a scope that files share. `namespace A.B` becomes two nested modules with no name, so a name is looked
 * for in `A.B`, then in `A`, and then in the global namespace, with each one's `using`s as wildcard imports. Global
 * `using`s come last, in `findGlobal`.
 */
import { groupBy } from "@x/common";
import type { FactsBuilder } from "../../facts/builder";
import { type Declaration, Flag, has, type Outline, Space } from "../../facts/model";
import { hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { moduleNamed } from "../../facts/terms";
import type { Readers, Walker } from "../../facts/walker";
import { contentOf } from "../../resolve/evaluate";
import { findInheritedMember } from "../../resolve/members";
import { findInScope, outside, pick } from "../../resolve/names";
import { fewNamesakes, inFile, inGroups } from "../../resolve/namesakes";
import { narrowed } from "../../resolve/overloads";
import { external, type ModuleValue, opaque, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { firstOf } from "../settings";
import { keywordOfType } from "./library";
import { isLeftOut, projectKeyOf, projectOf, reachableProjects } from "./msbuild";
import { typeNamed, typeNameIn } from "./types";

const prefix = "csharp:";
export const namespaceScope = (name: string): string => `${prefix}${name}`;
const nameOfNamespace = ({ inner }: Declaration) => String(inner).slice(prefix.length);
const joined = (outer: string, name: string) => (outer ? `${outer}.${name}` : name);

/** Files are found here by each namespace that they declare. */
const namespacesScope = "csharp@namespaces";
/** Holds the global `using`s of all projects: aliases by their names, and the rest under `*`. */
const globalUsingsScope = "csharp@usings";
/** Extension methods are found here by name. */
export const extensionsScope = "csharp@extensions";

function inNamespace(facts: FactsBuilder, node: SyntaxNode, names: string[], read: () => void): void {
  const [name, ...rest] = names;
  if (name === undefined) return void read();
  const fullName = joined(nameOfNamespace(facts.owner), name);
  const module = facts.declare("module", "", node, { flags: Flag.hidden, inner: namespaceScope(fullName) });
  module.scope = undefined;
  if (!facts.file.keys.some(([, published]) => published === fullName)) {
    facts.publish(facts.file, [namespacesScope, fullName]);
  }
  facts.inMembers(module, () => inNamespace(facts, node, rest, read));
}

const namesOf = (node: SyntaxNode | undefined) => (node?.text ?? "").replace(/^global::|\s/g, "").split(".");

/** Reads the members of a file or a namespace. `namespace A;` holds all that follows it. */
export function readNamespaceMembers(walker: Walker, members: readonly SyntaxNode[]): void {
  const at = members.findIndex(({ type }) => type === "file_scoped_namespace_declaration");
  const header = members[at];
  walker.readAll(header ? members.slice(0, at) : members);
  if (header)
    inNamespace(walker.facts, header, namesOf(header.child("name")), () => walker.readAll(members.slice(at + 1)));
}

function readUsing(walker: Walker, node: SyntaxNode): void {
  const { facts } = walker;
  const [name, path] = [node.child("name"), partsOf(node).at(-1)];
  if (!path || path === name) return;
  const isGlobal = hasChild(node, "global");
  const namesType = name !== undefined || hasChild(node, "static");
  const type = namesType ? typeNamed(walker, path, true) : moduleNamed(namesOf(path).join("."), facts.owner);
  const token = namesType ? (typeNameIn(path) ?? path) : path;
  facts.site(
    isGlobal && namesType ? "reexports" : "imports",
    token,
    type.op === "apply" ? (type.operands[0] ?? type) : type,
  );
  const scope = isGlobal ? globalUsingsScope : name && facts.owner.id;
  facts.declare("alias", name ?? "*", node, { type, scope });
}

export const namespaceReaders: Readers<Walker> = {
  using_directive: readUsing,
  namespace_declaration(walker, node) {
    inNamespace(walker.facts, node, namesOf(node.child("name")), () => walker.readAll(partsOf(node.child("body"))));
  },
};

function namespaceNamed(world: World, path: string): ModuleValue | undefined {
  const exists = path === "" || world.catalogue.nearest(namespacesScope, path, "", 1).length > 0;
  return exists ? { is: "module", scope: namespaceScope(path), declaration: undefined, path } : undefined;
}

export const findNamespace = (world: World, scope: string, name: string): Value | undefined =>
  namespaceNamed(world, joined(scope.slice(prefix.length), name));

/** The name in a `using` may be relative to any namespace around it. */
export function findModule(world: World, name: string, context: Declaration): Value {
  for (let owner: Declaration | undefined = context; owner; owner = owner.parent) {
    const found = namespaceNamed(world, joined(nameOfNamespace(owner), name));
    if (found) return found;
  }
  return external();
}

/** A name that is not ours. Only a type's name says what it is: `User` may be a property of an outside base class. */
function fromOutside(world: World, written: string, file: Outline, space: Space): Value {
  const name = written.replace(/`\d+$/, "");
  const found = outside(world, keywordOfType(name), file);
  if (space === Space.type) return found;
  return found.is === "type" && space !== Space.call ? found : space === Space.call ? external() : opaque;
}

/** Dependencies can add to any namespace, so what a namespace of ours lacks is from outside. */
export const findSubmodule = (world: World, { path }: ModuleValue, name: string, file: Outline): Value =>
  namespaceNamed(world, joined(path, name)) ?? fromOutside(world, name, file, Space.type);

const inProjects = (world: World, declarations: readonly Declaration[], folders: ReadonlySet<string | undefined>) =>
  inGroups(world, declarations, "projects", ({ file }) => projectOf(world, file).folder, folders);

function globalUsings(world: World, name: string, file: Outline): readonly Declaration[] {
  const usings = world.catalogue.get(globalUsingsScope, name);
  if (usings.length === 0) return usings;
  return inProjects(world, usings, new Set([projectOf(world, file).folder])).filter((one) => !isLeftOut(world, one));
}

/** The namespaces and static classes that every file of a project uses. */
function usedEverywhere(world: World, file: Outline): readonly Value[] {
  const collect = () => [
    ...globalUsings(world, "*", file).map((using) => contentOf(world, using.type, using.file)),
    ...projectOf(world, file).usings.flatMap((name) => namespaceNamed(world, name) ?? []),
  ];
  return world.cached(file, "global usings", collect, []);
}

export function findGlobal(world: World, name: string, file: Outline, space: Space): Value {
  const inUsed = (used: Value) =>
    used.is === "module"
      ? findInScope(world, used.scope, name, space, file)
      : findInheritedMember(world, used, name, space);
  return (
    pick(world, globalUsings(world, name, file), space) ??
    firstOf(usedEverywhere(world, file), inUsed) ??
    fromOutside(world, name, file, space)
  );
}

/** Prefers what the file's project references, then what the build compiles, and then the project's own. */
function preferred(world: World, declarations: readonly Declaration[], file: Outline): readonly Declaration[] {
  // A stand-in for a standard type, which only old frameworks compile, must not hide the real one.
  const isStandIn = (one: Declaration) =>
    one.file !== file &&
    isLeftOut(world, one) &&
    (/^csharp:System\b/.test(String(one.parent?.inner)) || world.libraryOf(file).find(one.name) !== undefined);
  const usable = declarations.filter((one) => (one.file === file || !has(one, Flag.private)) && !isStandIn(one));
  const preferences: ((one: Declaration) => boolean)[] = [
    (one) => reachableProjects(world, file).has(projectOf(world, one.file).folder),
    (one) => !isLeftOut(world, one),
    (one) => projectOf(world, one.file).folder === projectOf(world, file).folder,
  ];
  return preferences.reduce<readonly Declaration[]>(
    (left, test) => (left.length < 2 ? left : narrowed(left, test)),
    usable,
  );
}

/** Among very many declarations, the choice is made once for all the files of a project. */
export function visible(world: World, declarations: readonly Declaration[], file: Outline): readonly Declaration[] {
  const isOnlyHere = (one: Declaration) => has(one, Flag.private) || isLeftOut(world, one);
  if (declarations.length <= fewNamesakes || inFile(declarations, file).some(isOnlyHere)) {
    return preferred(world, declarations, file);
  }
  const projects = reachableProjects(world, file);
  const choose = () => {
    const reachable = preferred(world, inProjects(world, declarations, projects), file);
    return reachable.length > 0 ? reachable : preferred(world, declarations, file);
  };
  return world.cached(declarations, `seen from ${projectKeyOf(world, file)}`, choose, declarations);
}

/** Each part of a `partial` type is published under this name in the scope that the parts share. */
export const partsName = "@parts";

export function typeParts(world: World, type: Declaration): readonly Declaration[] {
  const folderOf = ({ file }: Declaration) => projectOf(world, file).folder;
  const collect = () => groupBy(world.catalogue.get(type.inner, partsName), folderOf);
  const byProject = () => world.cached(world, `parts of ${type.inner}`, collect, undefined);
  const parts = world.cached(type, partsName, () => byProject()?.get(folderOf(type)) ?? [], []);
  return parts.length > 0 ? parts : [type];
}

/** For each namespace of a file from the innermost outwards, the scopes whose extension methods it brings in. */
function extensionSources(world: World, file: Outline): readonly ReadonlySet<string | number>[] {
  const scopeOf = (used: Value) =>
    used.is === "module" ? [used.scope] : used.is === "type" ? [used.declaration.inner] : [];
  const collect = () =>
    file.declarations
      .filter(({ kind }) => kind === "module" || kind === "file")
      .reverse()
      .flatMap((owner) => {
        const usings = world.catalogue.get(owner.id, "*").filter((using) => !isLeftOut(world, using));
        const used = usings.map((using) => contentOf(world, using.type, file));
        if (owner.kind === "file") used.push(...usedEverywhere(world, file));
        return [new Set([owner.inner]), new Set(used.flatMap(scopeOf))];
      });
  return world.cached(file, "extension sources", collect, []);
}

export function extensionFunctions(world: World, name: string, file: Outline): readonly (readonly Declaration[])[] {
  if (world.catalogue.count(extensionsScope, name) === 0) return [];
  const projects = reachableProjects(world, file);
  const collect = () => {
    const all = world.catalogue.get(extensionsScope, name);
    const reachable = inProjects(world, all, projects);
    return (reachable.length > 0 ? reachable : all).filter(({ parent }) => parent?.parent);
  };
  const reachable = world.cached(world, `extensions ${name} ${projectKeyOf(world, file)}`, collect, []);
  const isIn = (scopes: ReadonlySet<unknown>, { parent }: Declaration) =>
    scopes.has(parent?.parent?.inner) || scopes.has(parent?.inner);
  const group = () => {
    world.tracker.spendOnScan(reachable);
    return extensionSources(world, file).map((scopes) => reachable.filter((one) => isIn(scopes, one)));
  };
  return world.cached(file, `extensions ${name}`, group, []);
}
