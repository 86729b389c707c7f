/** Turns the value of a site into the state, the target and the candidates of its edge. */

import { methodsScope } from "../facts/keys";
import {
  type Declaration,
  Flag,
  has,
  isFunction,
  isSymbol,
  isVariable,
  type Outline,
  type Site,
  type Term,
} from "../facts/model";
import type { ResolvedEdge } from "../resolved";
import { argumentsOf, asPassed, calleeOf, chooseAmong, functionsOf } from "./calls";
import { evaluate, instantiate, settle } from "./evaluate";
import type { Linked } from "./language";
import { type Arguments, acceptsImplicitly, narrowed } from "./overloads";
import { isLeftOut } from "./parts";
import { type DeclaredValue, isLibrary, type Value } from "./values";
import type { World } from "./world";

/** What a site turned out to mean. */
export type Resolution = Pick<
  ResolvedEdge,
  "state" | "target" | "candidates" | "doubt" | "asValue" | "exact" | "moreCandidates"
>;

/** The most candidates that an edge lists. The nearest are kept. */
export const maxCandidates = 16;

const isExternal: Resolution = { state: "external" };
const isPending: Resolution = { state: "pending" };

function listing(declarations: readonly Declaration[]): Pick<Resolution, "candidates" | "moreCandidates"> {
  const ids = new Set<number>();
  for (const declaration of declarations) {
    const written = asWritten(declaration);
    if (!isOurSymbol(written) || ids.has(written.id)) continue;
    if (ids.size === maxCandidates) return { candidates: [...ids], moreCandidates: true };
    ids.add(written.id);
  }
  return ids.size > 0 ? { candidates: [...ids] } : {};
}

const isOurSymbol = (declaration: Declaration) => isSymbol(declaration) && !isLibrary(declaration);

/** The declaration that is written in the source: for a generated accessor, its field. */
const asWritten = (declaration: Declaration) =>
  (has(declaration, Flag.generated) && declaration.bases[0]?.declaration) || declaration;

const ambiguous = (doubt: Resolution["doubt"], candidates: readonly Declaration[] = []): Resolution => ({
  state: "ambiguous",
  doubt,
  ...listing(candidates),
});

function resolvedTo(meant: Declaration, alternatives: readonly Declaration[] = []): Resolution {
  const target = asWritten(meant);
  if (isLibrary(target)) return isExternal;
  if (!isSymbol(target)) return target.kind === "typeParameter" ? ambiguous("value") : isPending;
  if (alternatives.length === 0) return { state: "resolved", target: target.id };
  return { state: "resolved", target: target.id, ...listing(alternatives) };
}

export const link = (world: World, declaration: Declaration, file: Outline): Linked =>
  (isLibrary(declaration) ? undefined : world.languageOf(file).link?.(world, declaration, file)) ?? {
    target: declaration,
  };

/**
 * Resolves to declarations that fit equally well. They may be one function that is declared twice, or for two builds.
 */
function resolveTied(world: World, tied: readonly Declaration[], file: Outline): Resolution {
  world.tracker.spendOnScan(tied);
  const built = narrowed(tied, (declaration) => !isLeftOut(world, declaration));
  const links: Linked[] = [];
  const candidates = built.length > maxCandidates ? new Set<Declaration>() : undefined;
  for (const one of built) {
    const linked = link(world, one, file);
    links.push(linked);
    // The rest could change nothing, since no more candidates are listed.
    const written = asWritten(linked.target);
    if (candidates && isOurSymbol(written) && candidates.add(written).size > maxCandidates) break;
  }
  const [first] = links;
  if (!first) return isPending;
  if (links.every(({ target }) => target === first.target)) {
    return resolvedTo(first.target, first.alternatives ?? (built.length < tied.length ? tied : undefined));
  }
  return ambiguous(
    "several",
    links.flatMap(({ target, alternatives = [] }) => [target, ...alternatives]),
  );
}

/** Where overloads are signatures of one function, that function: its body, or failing that its first signature. */
export function implementationsAmong(declarations: readonly Declaration[]): readonly Declaration[] {
  const bodies = declarations.filter((declaration) => !has(declaration, Flag.bodiless));
  return bodies.length > 0 ? bodies : declarations.slice(0, 1);
}

function resolveFunctions(world: World, functions: DeclaredValue, args: Arguments, file: Outline): Resolution {
  if (functions.declarations.every(isLibrary)) return isExternal;
  if (functions.isGuess) return ambiguous("several", functions.declarations);
  const chosen =
    world.languageOf(file).overloads === "signatures"
      ? implementationsAmong(functions.declarations)
      : chooseAmong(world, functions, args, file);
  return resolveTied(world, chosen, file);
}

/** A call through a variable. What it is known to hold is only a candidate, since the variable can be reassigned. */
function resolveIndirectCall(held: Value, holders: readonly Declaration[] = []): Resolution {
  const options = held.is === "union" ? held.items : [held];
  const known = options.flatMap((option) =>
    option.is === "declared" ? option.declarations : option.is === "type" ? [option.declaration] : [],
  );
  const isOutside = held.is === "external" ? !held.isInstance : known.length > 0 && known.every(isLibrary);
  return isOutside ? isExternal : ambiguous("value", [...known, ...holders]);
}

function resolveVariable(world: World, callee: DeclaredValue, args: Arguments, file: Outline): Resolution {
  const [variable] = callee.declarations;
  const held = settle(world, callee);
  if (!variable || isLibrary(variable)) return isExternal;
  if (!has(variable, Flag.constant) || callee.isGuess) return resolveIndirectCall(held, callee.declarations);
  const isAnotherName = held.is === "declared" || held.is === "type" || (held.is === "external" && !held.isInstance);
  return (isAnotherName && resolveCallee(world, held, args, file)) || resolvedTo(variable);
}

function resolveConstruction(world: World, callee: Value & { is: "type" }, args: Arguments, file: Outline): Resolution {
  const constructors = functionsOf(world, callee);
  const resolution = constructors && resolveFunctions(world, constructors, args, file);
  if (resolution?.state === "resolved") return resolution;
  const made = instantiate(world, callee);
  const type = made.is === "instance" && isOurSymbol(made.declaration) ? made.declaration : callee.declaration;
  return resolvedTo(type, resolution && isOurSymbol(type) ? constructors.declarations : []);
}

/** Joins what the options of a union resolve to. If one is outside the repository, ours are only candidates. */
function joinOptions(resolutions: readonly (Resolution | undefined)[]): Resolution | undefined {
  if (resolutions.includes(undefined)) return undefined;
  const ours = resolutions.filter((resolution): resolution is Resolution => resolution?.state !== "external");
  const [first] = ours;
  if (!first) return isExternal;
  if (ours.every(({ state, target }) => state === first.state && target === first.target && state !== "ambiguous")) {
    if (ours.length === resolutions.length || first.state === "pending") return first;
  }
  const candidates = [...new Set(ours.flatMap(({ target, candidates = [] }) => (target ? [target] : candidates)))];
  const doubt = ours.some((resolution) => resolution.doubt === "value") ? "value" : "several";
  const isCut = candidates.length > maxCandidates || ours.some(({ moreCandidates }) => moreCandidates);
  return {
    state: "ambiguous",
    doubt,
    candidates: candidates.slice(0, maxCandidates),
    ...(isCut && { moreCandidates: true }),
  };
}

/** Undefined when nothing is known of the callee. */
function resolveCallee(world: World, callee: Value, args: Arguments, file: Outline): Resolution | undefined {
  switch (callee.is) {
    case "declared":
      return callee.declarations.some((one) => isVariable(one) || has(one, Flag.getter))
        ? resolveVariable(world, callee, args, file)
        : resolveFunctions(world, callee, args, file);
    case "type":
      return resolveConstruction(world, callee, args, file);
    case "union":
      return joinOptions(callee.items.map((option) => resolveCallee(world, option, args, file)));
    case "external":
      return isExternal;
    case "missing":
    case "module":
      return isPending;
    case "unknown":
    case "none":
      return undefined;
    default:
      return ambiguous("value");
  }
}

/**
 * Resolves a method whose receiver is of unknown type. If no method of ours has the name, it is external,
 * but keeps its doubt: a field may hold a function.
 */
export function resolveByName(world: World, name: string, file: Outline): Resolution {
  const methods = world.catalogue.nearest(methodsScope(file.family), name, file.path, maxCandidates + 1);
  return methods.length > 0 ? ambiguous("receiver", methods) : { state: "external", doubt: "receiver" };
}

/** `super.close()` and `Base::close()` run the method that they name, whatever overrides it. */
function bypassesDispatch({ operands: [receiver] }: Term, callee: Value): boolean {
  const [method] = callee.is === "declared" && callee.isStatic ? callee.declarations : [];
  const isNamedOutright = method?.kind === "method" && method.parent?.kind === "class" && !has(method, Flag.static);
  return receiver?.op === "super" || isNamedOutright;
}

/** Resolves a call. Undefined for a method of an unknown receiver, which is left to `resolveByName`. */
export function resolveCall(world: World, { term }: Site, file: Outline): Resolution | undefined {
  let [written] = term.operands;
  if (written?.op === "apply") [written] = written.operands;
  if (!written) return ambiguous("value");
  const callee = calleeOf(world, term, file);
  if (written.op === "local") return resolveIndirectCall(callee);
  const resolution = resolveCallee(world, callee, argumentsOf(world, term, file), file);
  if (!resolution) return written.op === "member" ? undefined : ambiguous("value");
  return resolution.state === "resolved" && bypassesDispatch(written, callee)
    ? { ...resolution, exact: true }
    : resolution;
}

/** The call operator that runs when a value of one of our types is called, as `scale(2)` runs `__call__`. */
export function resolveCallOperator(world: World, { term }: Site, file: Outline) {
  const held = settle(world, calleeOf(world, term, file));
  const operators = held.is === "instance" ? functionsOf(world, held) : undefined;
  const operator = operators?.declarations.find(isOurSymbol);
  if (!operators || !operator) return undefined;
  return { name: operator.name, ...resolveFunctions(world, operators, argumentsOf(world, term, file), file) };
}

/** Resolves a call that the language makes by itself. Undefined unless it reaches something of ours. */
export function resolveImplicitCall(world: World, { term }: Site, file: Outline): Resolution | undefined {
  const args = argumentsOf(world, term, file);
  const resolve = (callee: Value): Resolution | undefined => {
    const functions = callee.is === "instance" ? undefined : functionsOf(world, callee);
    // A class with no constructor of its own runs that of its base.
    if (!functions)
      return callee.is === "type" && callee.declaration.bases.length > 0
        ? resolveCallee(world, callee, args, file)
        : undefined;
    const fits = (one: Declaration) =>
      isFunction(one) && !isLibrary(one) && acceptsImplicitly(world, one, asPassed(functions, args), file);
    const declarations = functions.declarations.filter(fits);
    return declarations.length > 0 ? resolveFunctions(world, { ...functions, declarations }, args, file) : undefined;
  };
  const callee = calleeOf(world, term, file);
  const found =
    callee.is === "union" ? joinOptions(callee.items.map((one) => resolve(one) ?? isExternal)) : resolve(callee);
  return found?.target !== undefined || found?.candidates?.length ? found : undefined;
}

/** An annotation gives an edge only if it is not one of ours, for then we cannot see what it does with its bearer. */
export function resolveAnnotation(world: World, { term }: Site, file: Outline): Resolution | undefined {
  const value = settle(world, evaluate(world, term, file));
  const declaration =
    value.is === "declared" ? value.declarations[0] : "declaration" in value ? value.declaration : undefined;
  return declaration && !isLibrary(declaration) ? undefined : isExternal;
}

/** Of the accessors of a property, the one that a mention runs. */
function accessorsFor({ role }: Site, declarations: readonly Declaration[]): readonly Declaration[] {
  const wanted = role === "write" ? Flag.setter : role === "delete" ? Flag.deleter : 0;
  return narrowed(declarations, ({ flags }) => (flags & (Flag.setter | Flag.deleter)) === wanted);
}

function resolveDeclared(world: World, site: Site, value: DeclaredValue, file: Outline): Resolution {
  const declarations = accessorsFor(site, value.declarations);
  const isOne = world.languageOf(file).overloads === "signatures" || declarations.every(isVariable);
  const meant = isOne && !value.isGuess ? implementationsAmong(declarations).slice(0, 1) : declarations;
  const resolution = value.isGuess ? ambiguous("several", meant) : resolveTied(world, meant, file);
  const asValue =
    site.kind === "references" &&
    meant.some((one) => isFunction(one) && one.kind !== "macro" && !has(one, Flag.getter | Flag.generated));
  return asValue ? { ...resolution, asValue } : resolution;
}

/** What a mention means, if its value is something of ours. */
function resolveOurs(world: World, site: Site, value: Value, file: Outline): Resolution | undefined {
  if (value.is === "type" || (value.is === "instance" && site.kind !== "references")) {
    return isOurSymbol(value.declaration) ? resolvedTo(value.declaration) : undefined;
  }
  const isOurs = value.is === "declared" && value.declarations.some((one) => isOurSymbol(asWritten(one)));
  return isOurs ? resolveDeclared(world, site, value, file) : undefined;
}

function resolveReference(world: World, site: Site, value: Value, file: Outline): Resolution | undefined {
  const options = value.is === "union" ? value.items : [value];
  const isMember = site.term.op === "member";
  // Any member of this name may be meant, so the edge lists no candidates.
  if (isMember && options.some(({ is }) => is === "unknown")) return ambiguous("receiver");
  if (value.is === "missing") return isMember || site.term.op === "name" ? isPending : undefined;
  if (value.is !== "union" || !isMember) return resolveOurs(world, site, value, file);
  const resolutions = options.map((option) => resolveOurs(world, site, option, file) ?? isExternal);
  const joined = joinOptions(resolutions);
  if (joined === isExternal) return undefined;
  return joined && resolutions.some(({ asValue }) => asValue) ? { ...joined, asValue: true } : joined;
}

/** Resolves a name that is mentioned, imported or inherited from, rather than called. Undefined gives no edge. */
export function resolveMention(world: World, site: Site, file: Outline): Resolution | undefined {
  const value = evaluate(world, site.term, file);
  if (site.kind === "references") return resolveReference(world, site, value, file);
  if (value.is === "module") {
    // Data and bundles are outside the graph.
    if (value.declaration?.file.language === "") return isExternal;
    // A package with no file of its own is in the repository, but there is nothing for the edge to point at.
    return value.declaration && isSymbol(value.declaration) ? resolvedTo(value.declaration) : undefined;
  }
  const ours = resolveOurs(world, site, value, file);
  if (ours) return ours;
  if (value.is === "missing") return isPending;
  if (value.is === "unknown") return ambiguous("value");
  return value.is === "instance" && !isLibrary(value.declaration) ? undefined : isExternal;
}
