/**
 * Finds classes, functions and constants in other files.
 *
 * PHP settles what a name means from its own file alone: after `use Shop\Cart;`, `Cart` is `Shop\Cart`. So the extractor
 * expands every name (`walker.ts`), and the term for it is a member of its namespace. Each namespace has three scopes,
 * since a class, a function and a constant can share a name.
 */
import type { FactsBuilder } from "../../facts/builder";
import { type Declaration, Flag, has, nothing, type Outline, Space, type Term } from "../../facts/model";
import { member, moduleNamed } from "../../facts/terms";
import type { Language } from "../../resolve/language";
import { findInheritedMember } from "../../resolve/members";
import { findInScope, outside } from "../../resolve/names";
import { ownOrClosest } from "../../resolve/namesakes";
import { baseNameOf, folderOf, foldersAround, joinPath } from "../../resolve/paths";
import { supertypesOf } from "../../resolve/supertypes";
import { external, instanceOf, isLibrary, missing, moduleOf, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { isRecord, valueAt } from "../settings";

export type NameKind = "class" | "function" | "const";

/** The scope in which a `composer.json` is found by each namespace that it loads from the repository. */
const autoloadScope = "php@autoload";
/** The scope in which a class is found by the short name of each trait that it uses. */
export const traitUsersScope = "php@traits";

export const namespaceScope = (kind: NameKind, namespace: string): string => `php:${kind}:${namespace.toLowerCase()}`;

const spaces = { class: Space.type, function: Space.method, const: Space.data };

/**
 * The term for a full name. Its specifier is the namespace, followed for a function or a constant by that word, and by
 * `global` if the global namespace is tried next.
 */
export function fullName(facts: FactsBuilder, kind: NameKind, path: string, orGlobal = false): Term {
  const end = path.lastIndexOf("\\");
  const specifier =
    path.slice(0, Math.max(0, end)) + (kind === "class" ? "" : ` ${kind}`) + (orGlobal ? " global" : "");
  return member(moduleNamed(specifier, facts.file), path.slice(end + 1), spaces[kind]);
}

function parseSpecifier(specifier: string) {
  const [namespace = "", kind = "class", fallback] = specifier.split(" ");
  return { namespace, kind: kind as NameKind, orGlobal: fallback !== undefined };
}

/** A path that starts with `./` is relative to the file. Any other is relative to where the program was started. */
function findIncluded(world: World, path: string, from: string): Value {
  const folders = path.startsWith("./") ? [folderOf(from)] : foldersAround(from);
  for (const folder of folders) {
    const file = world.catalogue.file(joinPath(folder, path));
    if (file) return moduleOf(file);
  }
  return path.startsWith("./") && !path.includes("/vendor/") ? missing : external();
}

/** A specifier with a dot or a slash is the path of an included file. */
export function findModule(world: World, specifier: string, { file }: Declaration): Value {
  if (/[./]/.test(specifier)) return findIncluded(world, specifier, file.path);
  const { namespace, kind } = parseSpecifier(specifier);
  return { is: "module", scope: namespaceScope(kind, namespace), declaration: undefined, path: specifier };
}

function isAutoloaded(world: World, namespace: string): boolean {
  const parts = namespace.toLowerCase().split("\\");
  return parts.some((_, at) => world.catalogue.get(autoloadScope, parts.slice(0, at + 1).join("\\")).length > 0);
}

/** A name that its namespace does not have as written: it is in another case, global, absent or from outside. */
export const findSubmodule: Language["findSubmodule"] = (world, { path }, name, file) => {
  const { namespace, kind, orGlobal } = parseSpecifier(path);
  const key = kind === "const" ? name : name.toLowerCase();
  for (const tried of orGlobal ? [namespace, ""] : [namespace]) {
    const found = findInScope(world, namespaceScope(kind, tried), key, spaces[kind], file);
    if (found) return found;
  }
  if (orGlobal || namespace === "") return outside(world, name, file);
  return isAutoloaded(world, namespace) ? missing : external(name);
};

/** Several projects of one repository can declare the same name, and then the nearest is meant. */
export const visible = (_: World, declarations: readonly Declaration[], file: Outline): readonly Declaration[] =>
  ownOrClosest(declarations, file);

export function readManifest(facts: FactsBuilder, text: string): void {
  if (baseNameOf(facts.path) !== "composer.json") return;
  let manifest: unknown;
  try {
    manifest = JSON.parse(text);
  } catch {
    // Classes are found without it. It only tells one that is absent from one that a dependency has.
    return;
  }
  const tables = ["autoload", "autoload-dev"].flatMap((section) =>
    ["psr-4", "psr-0"].map((standard) => valueAt(manifest, section, standard)),
  );
  for (const prefix of new Set(tables.filter(isRecord).flatMap((table) => Object.keys(table)))) {
    if (prefix !== "") facts.publish(facts.file, [autoloadScope, prefix.replace(/\\$/, "").toLowerCase()]);
  }
}

/** The methods that a trait's method overrides or implements in the classes that use the trait. */
export function overriddenThroughTrait(world: World, method: Declaration): readonly Declaration[] {
  const { parent: trait, kind, name } = method;
  if (kind !== "method" || trait?.shape !== "trait" || has(method, Flag.bodiless)) return nothing;
  const methodsOf = (type: Value) => {
    const found = findInheritedMember(world, type, name.toLowerCase(), Space.method);
    return found?.is === "declared" ? found.declarations : nothing;
  };
  const isOverridden = (one: Declaration) =>
    !isLibrary(one) && !has(one, Flag.final) && (one.parent?.shape !== "trait" || has(one, Flag.bodiless));
  const inherited = [...supertypesOfUsers(world, trait)].flatMap(([supertype, users]) => {
    const methods = methodsOf(instanceOf(supertype)).filter(isOverridden);
    return methods.length > 0 && users.some((user) => methodsOf(user).includes(method)) ? methods : [];
  });
  return [...new Set(inherited)];
}

/** The supertypes of the classes that use a trait of this name, each with those classes. Many share the same few. */
function supertypesOfUsers(world: World, trait: Declaration): ReadonlyMap<Declaration, Value[]> {
  const collect = () => {
    const users = new Map<Declaration, Value[]>();
    for (const user of world.catalogue.get(traitUsersScope, trait.name.toLowerCase()).map((one) => instanceOf(one))) {
      for (const supertype of supertypesOf(world, user)) {
        if (supertype.is !== "instance") continue;
        if (!users.get(supertype.declaration)?.push(user)) users.set(supertype.declaration, [user]);
      }
    }
    return users;
  };
  return world.cached(trait, "supertypes of users", collect, new Map());
}
