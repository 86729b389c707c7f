// Requests that follow the graph's edges. Where the graph has none, they go by the text of the name.
import type { GraphSymbol } from "@x/graph";
import { combine, readTarget, splitTarget } from "./code-requests";
import { preferOwn } from "./scope";
import { findLines, quoteLines } from "./text-requests";
import type { Found, ReadContext, ReadRequest } from "./types";
import { lastName, listUnits, wholeWord } from "./units";

const mostCandidates = 3;

async function symbolsNamed({ snapshot, scope }: ReadContext, target: string): Promise<GraphSymbol[]> {
  const { file, parts } = splitTarget(target);
  const [path] = scope.filesNamed(file);
  return preferOwn(scope, await snapshot.graph.find(path && parts[0] ? `${path}:${parts[0]}` : target));
}

/** Calls and other uses, since a handler that is passed as a value has no caller. Lines that only spell the name follow. */
export async function findCallers(context: ReadContext, { target }: ReadRequest): Promise<Found> {
  const { snapshot, scope, signal } = context;
  const symbols = await symbolsNamed(context, target);
  const name = symbols[0]?.name ?? lastName(splitTarget(target).parts[0] ?? target);
  if (symbols.length === 0) {
    const written = await findLines(context, [wholeWord(name)]);
    return written.quoted?.length ? written : readTarget(context, { kind: "read", target });
  }
  const answers = [await snapshot.graph.callers(symbols), await snapshot.graph.references(symbols)];
  const sites = answers.flatMap(({ edges }) => edges).filter(({ kind }) => kind !== "imports" && kind !== "reexports");
  const { hits } = await snapshot.search.regex(wholeWord(name), { paths: scope.paths, signal, limit: 200 });
  const spelled = await snapshot.graph.unexplained(
    hits.map(({ path, startLine }) => ({ path, line: startLine, name })),
  );
  const unproven = [...answers.flatMap(({ coverage }) => coverage.gaps).filter((gap) => gap.name === name), ...spelled];
  const places = new Map<string, { path: string; line: number; remark?: string }>();
  for (const { path, line } of sites) places.set(`${path}:${line}`, { path, line });
  for (const { path, line } of unproven) {
    if (!places.has(`${path}:${line}`)) places.set(`${path}:${line}`, { path, line, remark: " [by name only]" });
  }
  for (const { path, line } of symbols) places.delete(`${path}:${line}`);
  const listed = preferOwn(scope, [...places.values()]);
  return listed.length > 0 ? quoteLines(context, listed) : { listing: ["No use of it was found."] };
}

export async function findCallees(context: ReadContext, request: ReadRequest): Promise<Found> {
  const symbols = await symbolsNamed(context, request.target);
  if (symbols.length === 0) return readTarget(context, request);
  const { edges } = await context.snapshot.graph.callees(symbols);
  const targets = edges.flatMap(({ target, candidates = [] }) =>
    target ? [target] : candidates.length <= mostCandidates ? candidates : [],
  );
  const unsettled = new Set(
    edges.filter(({ state }) => state === "ambiguous" || state === "pending").map(({ name }) => name),
  );
  const listing = listUnits(targets.filter(({ path }) => context.scope.files.has(path)));
  if (unsettled.size > 0) listing.push(`Not resolved for certain: ${[...unsettled].join(", ")}`);
  return { listing: listing.length > 0 ? listing : ["It calls nothing in this repository."] };
}

export async function findImplementations(context: ReadContext, request: ReadRequest): Promise<Found> {
  const symbols = await symbolsNamed(context, request.target);
  if (symbols.length === 0) return readTarget(context, request);
  const hops = await context.snapshot.graph.neighbours(symbols, { direction: "in", kinds: ["implements"] });
  const found = preferOwn(
    context.scope,
    hops.map(({ from }) => from),
  );
  return found.length > 0 ? { listing: listUnits(found), whole: found } : { listing: ["No implementation was found."] };
}

export async function findPath(context: ReadContext, { target }: ReadRequest): Promise<Found> {
  const names = target.split(/\s*(?:->|→|,)\s*|\s+(?:to\s+)?/);
  if (names.length !== 2) return { listing: ["Name two symbols: path FROM -> TO"] };
  const ends = await Promise.all(names.map((name) => symbolsNamed(context, name)));
  const [from = [], to = []] = ends;
  const missing = names.find((_, at) => ends[at]?.length === 0);
  if (missing !== undefined) return readTarget(context, { kind: "read", target: missing });
  const { found, hops } = await context.snapshot.graph.path(from, to, { signal: context.signal });
  const inside = hops.filter(({ path }) => context.scope.files.has(path));
  const steps = inside.map(
    (hop) =>
      `${hop.from.qualifiedName} -> ${hop.to.qualifiedName} at ${hop.path}:${hop.line}${hop.state === "resolved" ? "" : " [not certain]"}`,
  );
  if (!found) {
    const bodies = await Promise.all(names.map((name) => readTarget(context, { kind: "read", target: name })));
    return combine([
      { listing: ["The graph has no chain of calls between them. The nearest it gets:", ...steps] },
      ...bodies,
    ]);
  }
  const chain = [...inside.map((hop) => hop.from), ...inside.slice(-1).map((hop) => hop.to)];
  return { listing: steps, ranges: chain.filter(({ kind }) => kind !== "file") };
}
