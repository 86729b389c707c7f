import {
  type Body,
  type Declaration,
  Flag,
  has,
  isSymbol,
  type Outline,
  qualifiedNameOf,
  type Site,
  type Term,
} from "../facts/model";
import { languageOf } from "../languages";
import type { ResolvedEdge, ResolvedFile } from "../resolved";
import type { GraphSymbol } from "../types";
import { typeOf } from "./evaluate";
import { contractsOf, overriddenBy } from "./overrides";
import { isLibrary } from "./values";
import { type Verdict, verdictByName, verdictOnCall, verdictOnMention } from "./verdicts";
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

/** The symbols of a file, with the edges that follow from the declarations alone. */
function describeDeclarations(world: World, outline: Outline, { positions }: Body, edges: ResolvedEdge[]) {
  const symbols: GraphSymbol[] = [];
  outline.declarations.forEach((declaration, index) => {
    const position = positions[index];
    if (!position || !isSymbol(declaration)) return;
    const { id, kind, name } = declaration;
    const { line, startLine, endLine, signature } = position;
    const qualifiedName = qualifiedNameOf(declaration);
    const symbol: GraphSymbol = { id, path: outline.path, kind, name, qualifiedName, line, startLine, endLine };
    if (signature) symbol.signature = signature;
    if (has(declaration, Flag.bodiless)) symbol.declarationOnly = true;
    if (has(declaration, Flag.test)) symbol.test = true;
    symbols.push(symbol);

    const owner = ownerOf(world, declaration);
    if (owner) edges.push({ kind: "defines", state: "resolved", source: owner.id, name, line, target: id });
    const isType = kind === "class" || kind === "type";
    const inherited =
      kind === "method" ? overriddenBy(world, declaration) : isType ? contractsOf(world, declaration) : [];
    const prototypes = languageOf(outline).prototypesOf?.(world, declaration) ?? [];
    for (const target of [...inherited, ...prototypes]) {
      edges.push({ kind: "implements", state: "resolved", source: id, name: target.name, line, target: target.id });
    }
  });
  return symbols;
}

function sourceOf(world: World, { source }: Site): number {
  if (isSymbol(source)) return source.id;
  return (extendedType(world, source) ?? ownerOf(world, source) ?? source).id;
}

/** The module at the head of an imported path. */
const moduleOfImport = ({ name, operands: [head] }: Term): string => (head ? moduleOfImport(head) : name);

/** Resolves every site of a file. `isProvisional` tells when lookups have missed, so that the result will be dropped. */
export function resolveFile(world: World, outline: Outline, body: Body, isProvisional = () => false): ResolvedFile {
  world.tracker.begin();
  const edges: ResolvedEdge[] = [];
  const symbols = describeDeclarations(world, outline, body, edges);
  const verdicts = body.sites.map((site) =>
    site.kind === "calls" ? verdictOnCall(world, site, outline) : verdictOnMention(world, site, outline),
  );
  // Candidates by name are the widest lookup, and while lookups miss, most receivers look unknown.
  const needsCandidates = !isProvisional();
  const byName = new Map<string, Verdict>();
  const mentioned = new Set<string>();
  body.sites.forEach((site, at) => {
    const { kind, name, line } = site;
    let verdict = verdicts[at];
    if (!verdict && kind === "calls" && needsCandidates) {
      verdict = byName.get(name) ?? verdictByName(world, name, outline);
      byName.set(name, verdict);
    }
    if (!verdict) return;
    if (kind === "references" && mentioned.size === mentioned.add(`${line} ${verdict.target ?? name}`).size) return;
    const edge: ResolvedEdge = { kind, source: sourceOf(world, site), name, line, ...verdict };
    if (kind === "imports" && edge.state === "external") edge.module = moduleOfImport(site.term);
    edges.push(edge);
  });
  edges.sort((a, b) => a.line - b.line);
  return { path: outline.path, language: outline.language, symbols, edges, damaged: body.damaged };
}
