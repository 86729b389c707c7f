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
import { familyOf, languageOf } from "../languages";
import type { Linked } from "../languages/language";
import type { ResolvedEdge } from "../resolved";
import { argumentsOf, calleeOf, chooseAmong, functionsOf } from "./calls";
import { methodsScope } from "./catalogue";
import { evaluate, instantiate, settle } from "./evaluate";
import { type Arguments, narrowed } from "./overloads";
import { type DeclaredValue, isLibrary, type Value } from "./values";
import type { World } from "./world";

/** What a site turned out to mean. */
export type Verdict = Pick<
  ResolvedEdge,
  "state" | "target" | "candidates" | "doubt" | "asValue" | "exact" | "moreCandidates"
>;

/** The most candidates that an edge lists. The nearest are kept. */
export const maxCandidates = 16;

const isExternal: Verdict = { state: "external" };
const isPending: Verdict = { state: "pending" };

function listing(declarations: readonly Declaration[]): Pick<Verdict, "candidates" | "moreCandidates"> {
  const ids = [...new Set(declarations.filter(isOurSymbol).map(({ id }) => id))];
  if (ids.length === 0) return {};
  return ids.length > maxCandidates
    ? { candidates: ids.slice(0, maxCandidates), moreCandidates: true }
    : { candidates: ids };
}

const isOurSymbol = (declaration: Declaration) => isSymbol(declaration) && !isLibrary(declaration);

const doubtful = (doubt: Verdict["doubt"], candidates: readonly Declaration[] = []): Verdict => ({
  state: "ambiguous",
  doubt,
  ...listing(candidates),
});

function resolvedTo(target: Declaration, alternatives: readonly Declaration[] = []): Verdict {
  if (isLibrary(target)) return isExternal;
  if (!isSymbol(target)) return target.kind === "typeParameter" ? doubtful("value") : isPending;
  if (alternatives.length === 0) return { state: "resolved", target: target.id };
  return { state: "resolved", target: target.id, ...listing(alternatives) };
}

export const link = (world: World, declaration: Declaration, file: Outline): Linked =>
  (isLibrary(declaration) ? undefined : languageOf(file).link?.(world, declaration, file)) ?? { target: declaration };

/** One verdict for declarations that fit equally well. They may be one function declared twice, or for two builds. */
function verdictOnTied(world: World, tied: readonly Declaration[], file: Outline): Verdict {
  const links = narrowed(tied, (declaration) => !has(declaration, Flag.optional)).map((one) => link(world, one, file));
  const [first] = links;
  if (!first) return isPending;
  if (links.every(({ target }) => target === first.target)) {
    return resolvedTo(first.target, first.alternatives ?? (links.length < tied.length ? tied : undefined));
  }
  return doubtful(
    "several",
    links.flatMap(({ target, alternatives = [] }) => [target, ...alternatives]),
  );
}

/** Where overloads are signatures of one function, that function: its body, or failing that its first signature. */
export function implementationsAmong(declarations: readonly Declaration[]): readonly Declaration[] {
  const bodies = declarations.filter((declaration) => !has(declaration, Flag.bodiless));
  return bodies.length > 0 ? bodies : declarations.slice(0, 1);
}

function verdictOnFunctions(world: World, functions: DeclaredValue, args: Arguments, file: Outline): Verdict {
  if (functions.declarations.every(isLibrary)) return isExternal;
  if (functions.isGuess) return doubtful("several", functions.declarations);
  const chosen =
    languageOf(file).overloads === "signatures"
      ? implementationsAmong(functions.declarations)
      : chooseAmong(world, functions, args, file);
  return verdictOnTied(world, chosen, file);
}

/** A call through a variable. What it is known to hold is a candidate, and no more, since it can be reassigned. */
function verdictOnHeld(held: Value, holders: readonly Declaration[] = []): Verdict {
  const options = held.is === "union" ? held.items : [held];
  const known = options.flatMap((option) =>
    option.is === "declared" ? option.declarations : option.is === "type" ? [option.declaration] : [],
  );
  const isOutside = held.is === "external" ? !held.isInstance : known.length > 0 && known.every(isLibrary);
  return isOutside ? isExternal : doubtful("value", [...known, ...holders]);
}

function verdictOnVariable(world: World, callee: DeclaredValue, args: Arguments, file: Outline): Verdict {
  const [variable] = callee.declarations;
  const held = settle(world, callee);
  if (!variable || isLibrary(variable)) return isExternal;
  if (!has(variable, Flag.constant) || callee.isGuess) return verdictOnHeld(held, callee.declarations);
  const isAnotherName = held.is === "declared" || held.is === "type" || (held.is === "external" && !held.isInstance);
  return (isAnotherName && verdictOnCallee(world, held, args, file)) || resolvedTo(variable);
}

function verdictOnConstruction(world: World, callee: Value & { is: "type" }, args: Arguments, file: Outline): Verdict {
  const constructors = functionsOf(world, callee);
  const verdict = constructors && verdictOnFunctions(world, constructors, args, file);
  if (verdict?.state === "resolved") return verdict;
  const made = instantiate(world, callee);
  const type = made.is === "instance" && isOurSymbol(made.declaration) ? made.declaration : callee.declaration;
  return resolvedTo(type, verdict && isOurSymbol(type) ? constructors.declarations : []);
}

function verdictOnUnion(world: World, options: readonly Value[], args: Arguments, file: Outline): Verdict | undefined {
  const verdicts = options.map((option) => verdictOnCallee(world, option, args, file));
  if (verdicts.includes(undefined)) return undefined;
  const ours = verdicts.filter((verdict): verdict is Verdict => verdict?.state !== "external");
  const [first] = ours;
  if (!first) return isExternal;
  if (ours.every(({ state, target }) => state === first.state && target === first.target && state !== "ambiguous")) {
    return first;
  }
  const candidates = [...new Set(ours.flatMap(({ target, candidates = [] }) => (target ? [target] : candidates)))];
  const doubt = ours.some((verdict) => verdict.doubt === "value") ? "value" : "several";
  return { state: "ambiguous", doubt, candidates: candidates.slice(0, maxCandidates) };
}

/** Undefined when nothing is known of the callee. */
function verdictOnCallee(world: World, callee: Value, args: Arguments, file: Outline): Verdict | undefined {
  switch (callee.is) {
    case "declared":
      return callee.declarations.some((one) => isVariable(one) || has(one, Flag.getter))
        ? verdictOnVariable(world, callee, args, file)
        : verdictOnFunctions(world, callee, args, file);
    case "type":
      return verdictOnConstruction(world, callee, args, file);
    case "union":
      return verdictOnUnion(world, callee.items, args, file);
    case "external":
      return isExternal;
    case "missing":
    case "module":
      return isPending;
    case "unknown":
    case "none":
      return undefined;
    default:
      return doubtful("value");
  }
}

/** The verdict on a method whose receiver is of unknown type. */
export function verdictByName(world: World, name: string, file: Outline): Verdict {
  const methods = world.catalogue.nearest(methodsScope(familyOf(file)), name, file.path, maxCandidates + 1);
  return methods.length > 0 ? doubtful("receiver", methods) : isExternal;
}

/** `super.close()` and `Base::close()` run the method that they name, whatever overrides it. */
function bypassesDispatch({ operands: [receiver] }: Term, callee: Value): boolean {
  const [method] = callee.is === "declared" && callee.isStatic ? callee.declarations : [];
  const isNamedOutright = method?.kind === "method" && method.parent?.kind === "class" && !has(method, Flag.static);
  return receiver?.op === "super" || isNamedOutright;
}

/** Undefined for a method that only its name can tell anything about. */
export function verdictOnCall(world: World, { term }: Site, file: Outline): Verdict | undefined {
  let [written] = term.operands;
  if (written?.op === "apply") [written] = written.operands;
  if (!written) return doubtful("value");
  const callee = calleeOf(world, term, file);
  if (written.op === "local") return verdictOnHeld(callee);
  const verdict = verdictOnCallee(world, callee, argumentsOf(world, term, file), file);
  if (!verdict) return written.op === "member" ? undefined : doubtful("value");
  return verdict.state === "resolved" && bypassesDispatch(written, callee) ? { ...verdict, exact: true } : verdict;
}

/** The verdict on a name that is mentioned, imported or inherited from, rather than called. */
export function verdictOnMention(world: World, { kind, term }: Site, file: Outline): Verdict | undefined {
  const value = evaluate(world, term, file);
  const isReference = kind === "references";
  if (value.is === "type" || (value.is === "instance" && !isReference)) {
    if (isOurSymbol(value.declaration)) return resolvedTo(value.declaration);
  } else if (value.is === "module") {
    if (isReference) return undefined;
    // Data and bundles are outside the graph.
    if (value.declaration?.file.language === "") return isExternal;
    // A package with no file of its own is in the repository, but there is nothing for the edge to point at.
    return value.declaration && isSymbol(value.declaration) ? resolvedTo(value.declaration) : undefined;
  } else if (value.is === "declared" && value.declarations.some(isOurSymbol)) {
    const { declarations } = value;
    const isOne = languageOf(file).overloads === "signatures" || declarations.every(isVariable);
    const meant = isOne ? implementationsAmong(declarations).slice(0, 1) : declarations;
    const verdict = value.isGuess ? doubtful("several", meant) : verdictOnTied(world, meant, file);
    const asValue =
      isReference && meant.some((one) => isFunction(one) && one.kind !== "macro" && !has(one, Flag.getter));
    return asValue ? { ...verdict, asValue } : verdict;
  }
  if (isReference) return value.is === "missing" && term.op === "name" ? isPending : undefined;
  if (value.is === "missing") return isPending;
  return value.is === "unknown"
    ? doubtful("value")
    : value.is === "instance" && !isLibrary(value.declaration)
      ? undefined
      : isExternal;
}
