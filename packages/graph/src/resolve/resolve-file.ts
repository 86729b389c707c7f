/**
 * The resolver, which turns a file's facts (`facts/model.ts`) into edges. It has three steps.
 *
 * 1. The outlines of all files go into the `Catalogue`, a table from keys to declarations.
 * 2. The term of each site is evaluated to a `Value` (`evaluate.ts`). Evaluation is lazy and recursive: `names.ts` finds
 *    a name from the inside out, `members.ts` finds a member in a type and its supertypes, and `calls.ts` gives the
 *    result of a call, with `overloads.ts` and `generics.ts`. `library.ts` describes the standard containers.
 * 3. The value becomes a `Resolution` (`resolutions.ts`): an edge's state, and its target or its candidates.
 *
 * Take `door.open()`, where `door: Door` and `Door` is imported from `./door`. Its term is
 * `call(member(instance(name("Door")), "open"))`. The name finds the import's alias. The alias asks the language's
 * `findModule` for `./door`, and that module for `Door`, which is a class. The class has a method `open`, so the edge is
 * `resolved`. Were `./door` absent, the value would be `missing` and the edge `pending`. Were it a dependency, the edge
 * would be `external`. Had `door` no annotation, the value would be `unknown`, and the edge `ambiguous`, with the methods
 * named `open` as its candidates. A matching name alone never resolves an edge.
 *
 * Meanwhile the `Tracker` notes every key that was looked up, found or not, so an update knows whom a change affects.
 * It also bounds the work of each site, and one that needs more is left `ambiguous`.
 * Edges that no site writes, from an owner to its members and from an override to its base, come from the declarations.
 */

import {
  type Body,
  type Declaration,
  Flag,
  has,
  isSymbol,
  type Outline,
  type Position,
  qualifiedNameOf,
  type Site,
  type Term,
} from "../facts/model";
import type { ResolvedEdge, ResolvedEntry, ResolvedFile } from "../resolved";
import type { GraphSymbol, SymbolKind } from "../types";
import { fittedByShape, outsideContractOf } from "./contracts";
import { contentOf, evaluate, typeOf } from "./evaluate";
import { overriddenBy, satisfiedInterfaces } from "./overrides";
import {
  type Resolution,
  resolveAnnotation,
  resolveByName,
  resolveCall,
  resolveCallOperator,
  resolveImplicitCall,
  resolveMention,
} from "./resolutions";
import { isLibrary } from "./values";
import { resolveWiring } from "./wiring";
import type { World } from "./world";

/** The type that an extension extends, if it is one of ours. */
function extendedType(world: World, extension: Declaration): Declaration | undefined {
  const target = typeOf(world, extension);
  const isOurs = target.is === "instance" && isSymbol(target.declaration) && !isLibrary(target.declaration);
  return isOurs ? target.declaration : undefined;
}

function ownerOf(world: World, { parent }: Declaration): Declaration | undefined {
  if (!parent || isSymbol(parent)) return parent;
  return (parent.kind === "extension" ? extendedType(world, parent) : undefined) ?? ownerOf(world, parent);
}

function symbolOf(declaration: Declaration & { kind: SymbolKind }, position: Position): GraphSymbol {
  const { signature, line, startLine, endLine } = position;
  const { id, kind, name, file } = declaration;
  const symbol: GraphSymbol = {
    id,
    path: file.path,
    kind,
    name,
    qualifiedName: qualifiedNameOf(declaration),
    line,
    startLine,
    endLine,
  };
  if (signature) symbol.signature = signature;
  if (has(declaration, Flag.bodiless)) symbol.declarationOnly = true;
  if (has(declaration, Flag.test)) symbol.test = true;
  return symbol;
}

const pastLimit: Resolution = { state: "ambiguous", doubt: "limit" };

/** The edges that follow from a declaration alone. */
function addEdgesOfDeclaration(world: World, declaration: Declaration, line: number, edges: ResolvedEdge[]): void {
  const { id, name } = declaration;
  const owner = ownerOf(world, declaration);
  if (owner) edges.push({ kind: "defines", state: "resolved", source: owner.id, name, line, target: id });
  const found = world.tracker.withinLimit(() => implementsEdgesOf(world, declaration, line), undefined);
  for (const edge of found ?? [{ kind: "implements", source: id, name, line, ...pastLimit }]) edges.push(edge);
}

function implementsEdgesOf(world: World, declaration: Declaration, line: number): ResolvedEdge[] {
  const { id, kind, file } = declaration;
  const edges: ResolvedEdge[] = [];
  const isType = kind === "class" || kind === "type";
  // A property that only stores its value is a field, and can implement an interface's property all the same.
  const overridden =
    kind === "method" || (kind === "field" && has(declaration, Flag.getter)) ? overriddenBy(world, declaration) : [];
  const contract = kind === "method" && overridden.length === 0 ? outsideContractOf(world, declaration) : undefined;
  if (contract) edges.push({ kind: "implements", state: "external", source: id, line, ...contract });
  const satisfied = isType ? satisfiedInterfaces(world, declaration) : [];
  const inherited = new Set([...overridden, ...satisfied, ...fittedByShape(world, declaration)]);
  for (const target of [...inherited, ...(world.languageOf(file).prototypesOf?.(world, declaration) ?? [])]) {
    edges.push({ kind: "implements", state: "resolved", source: id, name: target.name, line, target: target.id });
  }
  return edges;
}

function sourceOf(world: World, { source }: Site): number {
  if (isSymbol(source)) return source.id;
  return (extendedType(world, source) ?? ownerOf(world, source) ?? source).id;
}

/** The module at the head of an imported path. */
const moduleOfImport = ({ name, operands: [head] }: Term): string => (head ? moduleOfImport(head) : name);

/** An implicit site that has no name, such as `return {1, 2}`, gives its edge the target's name. */
type SiteResolution = Resolution & { name?: string; receiverType?: number; isKey?: boolean };

/** The type of ours on which a call is made, which may be the class around a call with no receiver. */
function receiverTypeOf(world: World, { term, source }: Site, file: Outline): Declaration | undefined {
  const [callee] = term.operands;
  if (callee?.op === "name" && world.languageOf(file).implicitMembers) {
    return source.parent?.bases.length && isSymbol(source.parent) ? source.parent : undefined;
  }
  const receiver = callee?.op === "member" ? contentOf(world, callee.operands[0], file) : undefined;
  const type = receiver?.is === "instance" || receiver?.is === "type" ? receiver.declaration : undefined;
  return type && isSymbol(type) && !isLibrary(type) ? type : undefined;
}

function resolveSite(world: World, site: Site, file: Outline): SiteResolution | undefined {
  const { kind, role } = site;
  if (role === "annotation") return resolveAnnotation(world, site, file);
  if (kind === "calls" && role === "implicit" && site.name === "") {
    const made = site.term.operands[0] && evaluate(world, site.term.operands[0], file);
    if (made?.is !== "type") return undefined;
    const resolution = resolveImplicitCall(world, site, file);
    return resolution && { ...resolution, name: made.declaration.name };
  }
  if (kind === "calls" && role === "implicit") return resolveImplicitCall(world, site, file);
  if (kind === "calls") {
    const called = resolveCall(world, site, file);
    const type = called?.state === "external" ? receiverTypeOf(world, site, file) : undefined;
    return called && type ? { ...called, receiverType: type.id } : called;
  }
  const resolution = resolveMention(world, site, file);
  if (role === "type" && resolution?.asValue) {
    const { asValue: _, ...mention } = resolution;
    return mention;
  }
  if (role !== "implicit" && role !== "key") return resolution;
  // A member of an object whose type is unknown may be any member of that name.
  const isOpen = kind === "references" && resolution?.doubt === "receiver";
  if (!isOpen && resolution?.target === undefined && !resolution?.candidates) return undefined;
  if (role === "key") return { ...resolution, isKey: true };
  const type = kind === "implements" ? evaluate(world, site.term, file) : undefined;
  return type?.is === "instance" ? { ...resolution, name: type.declaration.name } : resolution;
}

/** What a site means, and the call operator that runs there. */
interface Outcome {
  site: Site;
  resolution: SiteResolution | undefined;
  operator: SiteResolution | undefined;
}

function outcomeOf(world: World, site: Site, file: Outline): Outcome {
  const resolve = () => ({
    site,
    resolution: resolveSite(world, site, file),
    operator: site.kind === "calls" && site.role === "plain" ? resolveCallOperator(world, site, file) : undefined,
  });
  // A site with no name cannot be listed as a gap.
  const resolution = site.name === "" ? undefined : pastLimit;
  return (
    world.tracker.withinLimit<Outcome | undefined>(resolve, undefined) ?? { site, resolution, operator: undefined }
  );
}

/** Whether two sites with the same term have the same outcome. */
const isAlike = (a: Site, b: Site) =>
  a.kind === b.kind && a.role === b.role && a.name === b.name && a.source.parent === b.source.parent;

const itemsPerStep = 256;

/** Like `forEach`, but it pauses after every few items. */
function* inSteps<Item>(items: readonly Item[], visit: (item: Item, at: number) => void) {
  for (let at = 0; at < items.length; at++) {
    visit(items[at] as Item, at);
    if (at % itemsPerStep === itemsPerStep - 1) yield;
  }
}

function* addEdgesOfSites(world: World, outline: Outline, sites: readonly Site[], edges: ResolvedEdge[]) {
  const outcomes: Outcome[] = [];
  // Equal terms are one object, and most are written more than once in a file.
  const latest = new Map<Term, Outcome>();
  yield* inSteps(sites, (site) => {
    let outcome = latest.get(site.term);
    if (!outcome || !isAlike(outcome.site, site)) {
      outcome = outcomeOf(world, site, outline);
      latest.set(site.term, outcome);
    }
    outcomes.push(outcome);
  });
  // This run will be repeated once more files are loaded. Until then most receivers look unknown, and looking their
  // methods up by name would load many files for nothing.
  if (world.tracker.isProvisional) return;
  const { importsFolders } = world.languageOf(outline);
  const byName = new Map<string, Resolution>();
  const lastMentions = new Map<number | string, ResolvedEdge>();
  yield* inSteps(sites, (site, at) => {
    const { kind, name, line } = site;
    let { resolution, operator } = outcomes[at] as Outcome;
    if (operator) edges.push({ kind, source: sourceOf(world, site), name, line, ...operator });
    if (operator && resolution?.state !== "resolved") return;
    if (!resolution && kind === "calls" && site.role === "plain") {
      resolution = byName.get(name) ?? resolveByName(world, name, outline);
      byName.set(name, resolution);
    }
    const isMention = kind === "references" && site.role !== "annotation";
    if (!resolution) return;
    const earlier = isMention ? lastMentions.get(resolution.target ?? name) : undefined;
    if (earlier?.line === line) {
      // One edge stands for both mentions in `{ open: door.open }`, so it is more than a key.
      if (earlier.isKey && !resolution.isKey) delete earlier.isKey;
      return;
    }
    const edge: ResolvedEdge = { kind, source: sourceOf(world, site), name, line, ...resolution };
    if (isMention) lastMentions.set(resolution.target ?? name, edge);
    // A function that is only handed on is not wired to anything that we know of.
    if (site.via && !edge.asValue) edge.via = site.via;
    if (kind === "imports" && edge.state === "external") edge.module = moduleOfImport(site.term);
    if (kind === "imports" && edge.state === "resolved" && importsFolders) edge.wholeFolder = true;
    edges.push(edge);
  });
}

/**
 * Resolves a file. The tracker then holds the keys that the result depends on, and says if it is only provisional.
 * A large file can take seconds, so this pauses often, and the caller can attend to signals and queries.
 */
export function* resolveInSteps(
  world: World,
  outline: Outline,
  { positions, sites, damaged }: Body,
): Generator<void, ResolvedFile> {
  const { path, language, declarations } = outline;
  const symbols = declarations.flatMap((one, at) =>
    isSymbol(one) && positions[at] ? symbolOf(one, positions[at]) : [],
  );
  const edges: ResolvedEdge[] = [];
  let entries: ResolvedEntry[];
  world.tracker.begin();
  try {
    yield* inSteps(declarations, (one, at) => {
      if (isSymbol(one)) addEdgesOfDeclaration(world, one, positions[at]?.line ?? 1, edges);
    });
    yield* addEdgesOfSites(world, outline, sites, edges);
    entries = resolveWiring(world, outline, positions, edges, sites);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // Types that outgrow the stack, or wiring that takes too much work, must not stop an index.
    // Answers that this file could change will say so.
    const whole = {
      startLine: 1,
      endLine: positions[0]?.endLine ?? 1,
      names: [...new Set(sites.map(({ name }) => name))],
      failure: `Cairn could not resolve it: ${error.message}`,
    };
    return { path, language, symbols, edges: [], damaged: [whole] };
  }
  return {
    path,
    language,
    symbols,
    edges: edges.sort((a, b) => a.line - b.line),
    damaged,
    ...(entries.length > 0 && { entries }),
  };
}

/** Resolves a file with no pause. */
export function resolveFile(world: World, outline: Outline, body: Body): ResolvedFile {
  const steps = resolveInSteps(world, outline, body);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
