/**
 * Finds what `receiver.name` means. The space says how it is written: `qualifier` for a constant, `call` for a method
 * of `self`, `method` for one of another receiver, `value` for an instance variable, and `data` for what that holds.
 */
import { roleOf } from "@x/files/roles";
import {
  constructorName,
  type Declaration,
  Flag,
  has,
  isFunction,
  isSymbol,
  methodSetName,
  type Outline,
  Space,
} from "../../facts/model";
import { typeOf } from "../../resolve/evaluate";
import { findMember as findAnyMember } from "../../resolve/members";
import { ownOrClosest } from "../../resolve/namesakes";
import { narrowed } from "../../resolve/overloads";
import { external, instanceOf, isLibrary, noValue, unionOf, unknownValue, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { type Ancestor, ancestorsOf, heirsOf, isModule } from "./ancestors";
import { findConstant, findConstantOf } from "./constants";
import { moduleMethods, objectMethods, proxies } from "./library";
import { isModel, modelName } from "./models";
import {
  definitionsScope,
  inheritedInitializer,
  isSingleton,
  pathOfScope,
  scopeOfPath,
  singletonOf,
  topScope,
  withoutSingleton,
} from "./scopes";

interface Query {
  world: World;
  receiver: Value;
  /** Where the search starts. */
  scope: string;
  name: string;
  file: Outline;
}

const declaredAs = ({ receiver }: Query, declarations: readonly Declaration[], isGuess = false): Value => ({
  is: "declared",
  declarations,
  receiver,
  bindings: undefined,
  isGuess,
});

/** The definitions in the first of the ancestors that has any. */
function firstAmong(
  { world, name, file }: Query,
  ancestors: readonly Pick<Ancestor, "scope">[],
): readonly Declaration[] {
  for (const { scope } of ancestors) {
    const found = world.catalogue.get(scope, name).filter(isFunction);
    if (found.length > 0) return ownOrClosest(found, file);
  }
  return [];
}

/** A test's stand-in for a class is no part of the program, so its method is only an alternative to the real one. */
export const isInTest = ({ file }: Declaration): boolean => roleOf(file.path) === "test";

const after = (ancestors: readonly Ancestor[], scope: string) =>
  ancestors.slice(ancestors.findIndex((one) => one.scope === scope) + 1);

/** With more heirs than this, it is quicker to start from the methods of the name. */
const maxHeirsAsked = 32;

/** For each heir of the scope, the definitions in the first of its ancestors that has any, or the first after the scope. */
function firstInEachHeir(query: Query, part: "all" | "after"): Declaration[] {
  const { world, scope, name } = query;
  const searched = (heir: string) =>
    part === "all" ? ancestorsOf(world, heir) : after(ancestorsOf(world, heir), scope);
  const orders = world.cached(world, `${part} in heirs of ${scope}`, () => heirsOf(world, scope).map(searched), []);
  if (orders.length <= maxHeirsAsked) return orders.flatMap((order) => firstAmong(query, order));
  const methods = world.catalogue.get(definitionsScope, name);
  const holders = new Set(methods.flatMap((method) => [method.scope, ...method.keys.map(([holder]) => holder)]));
  world.tracker.spendOnScan(orders);
  return orders.flatMap((order) =>
    firstAmong(
      query,
      order.filter((one) => holders.has(one.scope)),
    ),
  );
}

/**
 * What `self` finds in the classes that inherit or include the scope. A module runs only as a part of those, so their
 * answer is its own. A class may be used alone, so for it they are only candidates.
 */
function amongHeirs(query: Query, part: "all" | "after"): Value | undefined {
  const { world, scope } = query;
  const found = [...new Set(firstInEachHeir(query, part))];
  if (found.length === 0) return undefined;
  const shipped = narrowed(found, (one) => !isInTest(one));
  return declaredAs(query, [...new Set([...shipped, ...found])], shipped.length > 1 || !isModule(world, scope));
}

/** What it means that no ancestor of ours has the method. */
function absent(query: Query, ancestors: readonly Ancestor[], isCertain: boolean): Value {
  const { scope, name } = query;
  if (objectMethods.has(name) || (isSingleton(scope) && moduleMethods.has(name))) return external();
  // An outside class may pass a call on to a new instance, as a mailer does.
  const isForwarded = isSingleton(scope) && ancestors.some(({ origin }) => origin === "outside");
  const onInstance = isForwarded ? firstAmong(query, [{ scope: withoutSingleton(scope) }]) : [];
  if (onInstance.length > 0) return declaredAs(query, onInstance, true);
  const mayBeAnything =
    ancestors.some((one) => one.origin === "computed" || proxies.has(pathOfScope(one.scope))) ||
    firstAmong({ ...query, name: "method_missing" }, ancestors).length > 0;
  return isCertain && !mayBeAnything && ancestors.some(({ origin }) => origin === "outside")
    ? external()
    : unknownValue;
}

const universalScopes = [{ scope: scopeOfPath("Object") }, { scope: scopeOfPath("Kernel") }];

/** A method that is defined at the top level is a private method of every object. */
function findTopLevel(query: Query, ancestors: readonly Ancestor[]): Value | undefined {
  const found = firstAmong(query, [{ scope: topScope }, ...ancestorsOf(query.world, topScope)]);
  if (found.length === 0) return undefined;
  // A script's methods exist only while that script runs, and an outside ancestor would come first.
  const mayBeHidden = objectMethods.has(query.name) || ancestors.some(({ origin }) => origin !== "ours");
  return declaredAs(query, found, found[0]?.file !== query.file && mayBeHidden);
}

function findMethod(query: Query, isOnSelf: boolean, isCertain: boolean): Value {
  const { world, receiver, scope, name } = query;
  const isOutside = receiver.is === "external";
  const ancestors = ancestorsOf(world, scope).map((one): Ancestor => (isOutside ? { ...one, origin: "outside" } : one));
  const found = firstAmong(query, [...ancestors, ...universalScopes]);
  if (found.length > 0) return declaredAs(query, found);
  if (name === "new" && receiver.is === "type") return findConstructor(query, receiver.declaration);
  const inHeirs = isOutside || objectMethods.has(name) ? undefined : amongHeirs(query, "all");
  return (
    inHeirs ??
    (isOnSelf ? findTopLevel(query, ancestors) : undefined) ??
    absent(query, ancestors, isCertain && !isModule(world, scope))
  );
}

/** `new` means the class's own `initialize`, which may be in another of its parts, or else the class. */
function findConstructor(query: Query, type: Declaration): Value {
  const own = firstAmong({ ...query, name: constructorName }, [{ scope: `${type.inner}` }]);
  if (own.length > 0) return declaredAs({ ...query, receiver: instanceOf(type) }, own);
  return type.kind === "class" && isSymbol(type) ? query.receiver : unknownValue;
}

function findInheritedInitializer(query: Query): Value {
  const scope = withoutSingleton(query.scope);
  const found = firstAmong({ ...query, name: constructorName }, ancestorsOf(query.world, scope));
  return found.length > 0 && found[0]?.parent?.inner !== scope ? declaredAs(query, found) : noValue;
}

function findSuper(query: Query): Value {
  const { world, scope } = query;
  const found = firstAmong(query, after(ancestorsOf(world, scope), scope));
  if (found.length > 0) return declaredAs(query, found);
  const inHeirs = isModule(world, scope) ? amongHeirs(query, "after") : undefined;
  return inHeirs ?? external();
}

/** The methods that `send` may reach with a name that starts and ends as given. */
function findByPattern(query: Query, start: string, end: string): Value {
  const { world, scope } = query;
  const scopes = [...ancestorsOf(world, scope).map((one) => one.scope), ...heirsOf(world, scope)];
  const methods = scopes.flatMap((one) => world.catalogue.get(one, methodSetName));
  const found = methods.filter(({ name }) => name.startsWith(start) && name.endsWith(end));
  return found.length > 0 ? declaredAs(query, found, true) : noValue;
}

/** An instance variable, or with `Space.data` all that the class and its ancestors assign to it. */
function findField(query: Query, space: Space): Value {
  const { world, scope, name } = query;
  const fields = ancestorsOf(world, scope).flatMap((one) =>
    world.catalogue.get(one.scope, name).filter(({ kind }) => kind === "field"),
  );
  if (space === Space.data) {
    const held = unionOf(fields.map((field) => typeOf(world, field)));
    return held.is === "none" ? unknownValue : held;
  }
  const first = fields.findLast((field) => !has(field, Flag.hidden));
  return first ? declaredAs(query, [first]) : unknownValue;
}

/** The scope in which the search for a value's methods starts. Undefined when its class is not known. */
function scopeOf(value: Value): string | undefined {
  if (value.is === "type") return singletonOf(`${value.declaration.inner}`);
  if (value.is === "instance")
    return isLibrary(value.declaration) ? scopeOfPath(value.declaration.name) : `${value.declaration.inner}`;
  if (value.is !== "external" || value.name === "") return undefined;
  if (value.name === "@Main") return topScope;
  return value.isInstance ? scopeOfPath(value.name) : singletonOf(scopeOfPath(value.name));
}

function findOn(
  world: World,
  receiver: Value,
  name: string,
  space: Space,
  file: Outline,
  isCertain: boolean,
): Value | undefined {
  const scope = scopeOf(receiver);
  if (!scope) return space === Space.call && objectMethods.has(name) ? external() : unknownValue;
  if (space === Space.qualifier) return findConstantOf(world, withoutSingleton(scope), name, file);
  const query: Query = { world, receiver, scope, name, file };
  if (name.startsWith("@")) return findField(query, space);
  if (name === inheritedInitializer) return findInheritedInitializer(query);
  const [form, start = "", end = ""] = name.split(" ");
  if (form === "like" && name !== form) return findByPattern(query, start, end);
  const isCore = receiver.is === "instance" && isLibrary(receiver.declaration);
  if (!isCore) return findMethod(query, space === Space.call, isCertain && scope !== topScope);
  // What we have not added to a core class is left to the library's description.
  const added = firstAmong(query, [...ancestorsOf(world, scope), ...universalScopes]);
  return added.length > 0 ? declaredAs(query, added) : undefined;
}

export function findMember(world: World, owner: Value, name: string, space: Space, file: Outline): Value | undefined {
  if (owner.is === "module") return findConstant(world, owner, name, file);
  if (name === modelName)
    return owner.is === "type" && isModel(ancestorsOf(world, `${owner.declaration.inner}`)) ? owner : unknownValue;
  if (name.startsWith("super ")) {
    const [, method = "", ...scope] = name.split(" ");
    return findSuper({ world, receiver: unknownValue, scope: scope.join(" "), name: method, file });
  }
  if (owner.is === "union")
    return unionOf(owner.items.map((option) => findAnyMember(world, option, name, space, file)));
  if (owner.is !== "all") return findOn(world, owner, name, space, file, true);
  // This is the `self` of a block, which is probably one of these and may be something else.
  const found = owner.items.map((option) => findOn(world, option, name, space, file, false) ?? unknownValue);
  return found.find(({ is }) => is !== "unknown") ?? unknownValue;
}

/** The method that this one hides: the next of its name among the ancestors of its class. */
export function findOverridden(world: World, { scope, name, file }: Declaration): readonly Declaration[] {
  if (typeof scope !== "string") return [];
  const query: Query = { world, receiver: unknownValue, scope, name, file };
  // A module's method also hides what comes after the module in each class that mixes it in.
  const inUsers = isModule(world, scope) ? firstInEachHeir(query, "after") : [];
  const hidden = [...firstAmong(query, after(ancestorsOf(world, scope), scope)), ...inUsers];
  return [...new Set(hidden)].filter((one) => isSymbol(one) && one.scope !== scope);
}
