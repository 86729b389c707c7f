/**
 * Stores a file's symbols and edges as one compressed value, for the queries that are about a whole file. Unlike the
 * rows of `rows.ts`, it holds the edges of every state.
 *
 * Most of an edge repeats within its file, so each distinct name, symbol id, list of candidates and "shape" (the kind,
 * state and flags) is kept once in a table, and the edge becomes six small numbers. If `main` calls `parse`, a function
 * of another file, on lines 3 and 5:
 *
 *     edgeShapes  [{ kind: "calls", state: "resolved" }]
 *     names       ["parse"]
 *     ids         the file itself, main, parse
 *     edges       0 1 0 3 2 -1    shape 0, from id 1, name 0, 3 lines on, to id 2, no candidates
 *                 0 1 0 2 2 -1    the same, 2 lines further on
 *
 * The whole is written as JSON and deflated. A change to this layout needs a new fingerprint in `index.ts`.
 */
import { inflateRawSync } from "node:zlib";
import { CairnError } from "@x/common";
import { deflate } from "@x/storage/deflate";
import type { ResolvedEdge, ResolvedFile } from "../resolved";
import type { GraphSymbol } from "../types";

const edgeFields = new Set(["source", "name", "line", "target", "candidates"] as const);
const symbolFields = new Set([
  "id",
  "path",
  "name",
  "qualifiedName",
  "line",
  "startLine",
  "endLine",
  "signature",
] as const);
type Member<Fields> = Fields extends Set<infer Field> ? Field : never;

/** A shape is what is left without those fields: a kind, a state and some flags. A file has few distinct ones. */
type EdgeShape = Omit<ResolvedEdge, Member<typeof edgeFields>>;
type SymbolShape = Omit<GraphSymbol, Member<typeof symbolFields>>;
type SymbolRow = [
  id: number,
  shape: number,
  name: string,
  qualifiedName: string,
  line: number,
  linesBefore: number,
  linesAfter: number,
  signature: string,
];

interface Packed extends Pick<ResolvedFile, "path" | "language" | "damaged" | "entries"> {
  symbolShapes: SymbolShape[];
  symbols: SymbolRow[];
  edgeShapes: EdgeShape[];
  names: string[];
  /** The ids that edges name, after those of the file's own symbols. */
  ids: number[];
  candidates: number[][];
  /** Six numbers an edge: shape, source, name, lines since the last edge, target, candidates. -1 is none. */
  edges: number[];
}

/** Numbers distinct values in the order in which they are first seen. */
class Interner<Value> {
  readonly values: Value[] = [];
  readonly #indexes = new Map<unknown, number>();

  indexOf(value: Value, key: unknown = value): number {
    let index = this.#indexes.get(key);
    if (index === undefined) {
      index = this.values.push(value) - 1;
      this.#indexes.set(key, index);
    }
    return index;
  }
}

const words = new Interner<unknown>();
/** Appends a word to a numeric key, as one digit in base 64. There are fewer kinds, states and doubts than that. */
const appendWord = (key: number, word: string | undefined) => key * 64 + (word ? words.indexOf(word) + 1 : 0);
const bits = (a = false, b = false, c = false, d = false, e = false) =>
  Number(a) + 2 * Number(b) + 4 * Number(c) + 8 * Number(d) + 16 * Number(e);

// These tell shapes apart without building them, which would be most of the cost of packing.
function edgeShapeKey({
  kind,
  state,
  doubt,
  moreCandidates,
  exact,
  asValue,
  wholeFolder,
  isKey,
  module,
  via,
  receiverType,
}: EdgeShape): number | string {
  const key = appendWord(
    appendWord(appendWord(bits(moreCandidates, exact, asValue, wholeFolder, isKey), kind), state),
    doubt,
  );
  return module === undefined && via === undefined && receiverType === undefined
    ? key
    : `${key} ${module} ${via} ${receiverType}`;
}

const symbolShapeKey = ({ kind, declarationOnly, test }: SymbolShape) => appendWord(bits(declarationOnly, test), kind);

const shapeOf = <Shape>(item: object, ownFields: ReadonlySet<string>) =>
  Object.fromEntries(Object.entries(item).filter(([field]) => !ownFields.has(field))) as Shape;

/** A file's symbols and edges as one compressed value. */
export function pack(file: ResolvedFile): Uint8Array {
  const [symbolShapes, edgeShapes] = [new Interner<GraphSymbol>(), new Interner<ResolvedEdge>()];
  const [names, ids, lists] = [new Interner<string>(), new Interner<number>(), new Interner<number[]>()];
  const symbols = file.symbols.map((symbol): SymbolRow => {
    const { id, name, qualifiedName, line, startLine, endLine, signature = "" } = symbol;
    ids.indexOf(id);
    const shape = symbolShapes.indexOf(symbol, symbolShapeKey(symbol));
    return [
      id,
      shape,
      name,
      qualifiedName === name ? "" : qualifiedName,
      line,
      line - startLine,
      endLine - line,
      signature,
    ];
  });
  const ownIds = ids.values.length;
  const edges: number[] = [];
  let [lastLine, lastSource, sourceIndex] = [0, -1, -1];
  for (const edge of file.edges) {
    const { line, source, target, candidates } = edge;
    if (source !== lastSource) sourceIndex = ids.indexOf(source);
    lastSource = source;
    edges.push(
      edgeShapes.indexOf(edge, edgeShapeKey(edge)),
      sourceIndex,
      names.indexOf(edge.name),
      line - lastLine,
      target === undefined ? -1 : ids.indexOf(target),
      candidates ? lists.indexOf(candidates, candidates.join()) : -1,
    );
    lastLine = line;
  }
  const candidates = lists.values.map((list) => list.map((id) => ids.indexOf(id)));
  const packed: Packed = {
    path: file.path,
    language: file.language,
    damaged: file.damaged,
    entries: file.entries,
    symbolShapes: symbolShapes.values.map((symbol) => shapeOf(symbol, symbolFields)),
    symbols,
    edgeShapes: edgeShapes.values.map((edge) => shapeOf(edge, edgeFields)),
    names: names.values,
    ids: ids.values.slice(ownIds),
    candidates,
    edges,
  };
  return deflate(Buffer.from(JSON.stringify(packed)), 1);
}

function at<Value>(values: readonly Value[], index: number | undefined): Value {
  const value = values[index ?? -1];
  if (value === undefined) {
    const advice = { purpose: "build it again", operation: "index", option: "force", value: true };
    throw new CairnError("storage_failed", "A file's stored graph is damaged.", { advice });
  }
  return value;
}

function unpackSymbols({ path, symbols, symbolShapes }: Packed): GraphSymbol[] {
  return symbols.map(([id, shape, name, qualifiedName, line, before, after, signature]) => {
    const { kind, declarationOnly, test } = at(symbolShapes, shape);
    const symbol: GraphSymbol = {
      id,
      path,
      kind,
      name,
      qualifiedName: qualifiedName || name,
      line,
      startLine: line - before,
      endLine: line + after,
    };
    if (signature) symbol.signature = signature;
    if (declarationOnly) symbol.declarationOnly = true;
    if (test) symbol.test = true;
    return symbol;
  });
}

function unpackEdges(packed: Packed): ResolvedEdge[] {
  const ids = [...new Set(packed.symbols.map(([id]) => id)), ...packed.ids];
  const lists = packed.candidates.map((list) => list.map((index) => at(ids, index)));
  const isPlain = packed.edgeShapes.map((shape) => Object.keys(shape).length === 2);
  const numbers = packed.edges;
  const edges: ResolvedEdge[] = [];
  let line = 0;
  for (let start = 0; start < numbers.length; start += 6) {
    line += at(numbers, start + 3);
    const shape = at(packed.edgeShapes, numbers[start]);
    const edge: ResolvedEdge = {
      kind: shape.kind,
      state: shape.state,
      source: at(ids, numbers[start + 1]),
      name: at(packed.names, numbers[start + 2]),
      line,
    };
    if (numbers[start + 4] !== -1) edge.target = at(ids, numbers[start + 4]);
    if (numbers[start + 5] !== -1) edge.candidates = at(lists, numbers[start + 5]);
    edges.push(isPlain[numbers[start] ?? 0] ? edge : Object.assign(edge, shape));
  }
  return edges;
}

/** Many reads want only the symbols, so the edges are built when first asked for. */
export function unpack(bytes: Uint8Array): ResolvedFile {
  const packed: Packed = JSON.parse(inflateRawSync(bytes, { chunkSize: Math.max(1024, 5 * bytes.length) }).toString());
  let edges: ResolvedEdge[] | undefined;
  return {
    path: packed.path,
    language: packed.language,
    damaged: packed.damaged,
    ...(packed.entries && { entries: packed.entries }),
    symbols: unpackSymbols(packed),
    get edges() {
      edges ??= unpackEdges(packed);
      return edges;
    },
  };
}
