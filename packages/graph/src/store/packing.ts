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

interface Packed extends Pick<ResolvedFile, "path" | "language" | "damaged"> {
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
class Pool<Value> {
  readonly values: Value[] = [];
  readonly #places = new Map<unknown, number>();

  placeOf(value: Value, key: unknown = value): number {
    let place = this.#places.get(key);
    if (place === undefined) {
      place = this.values.push(value) - 1;
      this.#places.set(key, place);
    }
    return place;
  }
}

const words = new Pool<unknown>();
/** Kinds, states and doubts are few, so each has a small number. */
const join = (key: number, word: string | undefined) => key * 64 + (word ? words.placeOf(word) + 1 : 0);
const bits = (a = false, b = false, c = false, d = false) => Number(a) + 2 * Number(b) + 4 * Number(c) + 8 * Number(d);

// These tell shapes apart without building them, which would be most of the cost of packing.
function edgeShapeKey({
  kind,
  state,
  doubt,
  moreCandidates,
  exact,
  asValue,
  wholeFolder,
  module,
}: EdgeShape): number | string {
  const key = join(join(join(bits(moreCandidates, exact, asValue, wholeFolder), kind), state), doubt);
  return module === undefined ? key : `${key} ${module}`;
}

const symbolShapeKey = ({ kind, declarationOnly, test }: SymbolShape) => join(bits(declarationOnly, test), kind);

const shapeOf = <Shape>(item: object, ownFields: ReadonlySet<string>) =>
  Object.fromEntries(Object.entries(item).filter(([field]) => !ownFields.has(field))) as Shape;

/** A file's symbols and edges as one compressed value. */
export function pack(file: ResolvedFile): Uint8Array {
  const [symbolShapes, edgeShapes] = [new Pool<GraphSymbol>(), new Pool<ResolvedEdge>()];
  const [names, ids, lists] = [new Pool<string>(), new Pool<number>(), new Pool<number[]>()];
  const symbols = file.symbols.map((symbol): SymbolRow => {
    const { id, name, qualifiedName, line, startLine, endLine, signature = "" } = symbol;
    ids.placeOf(id);
    const shape = symbolShapes.placeOf(symbol, symbolShapeKey(symbol));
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
  let [lastLine, lastSource, sourcePlace] = [0, -1, -1];
  for (const edge of file.edges) {
    const { line, source, target, candidates } = edge;
    if (source !== lastSource) sourcePlace = ids.placeOf(source);
    lastSource = source;
    edges.push(
      edgeShapes.placeOf(edge, edgeShapeKey(edge)),
      sourcePlace,
      names.placeOf(edge.name),
      line - lastLine,
      target === undefined ? -1 : ids.placeOf(target),
      candidates ? lists.placeOf(candidates, candidates.join()) : -1,
    );
    lastLine = line;
  }
  const candidates = lists.values.map((list) => list.map((id) => ids.placeOf(id)));
  const packed: Packed = {
    path: file.path,
    language: file.language,
    damaged: file.damaged,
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

function at<Value>(values: readonly Value[], place: number | undefined): Value {
  const value = values[place ?? -1];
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
  const lists = packed.candidates.map((list) => list.map((place) => at(ids, place)));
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
    symbols: unpackSymbols(packed),
    get edges() {
      edges ??= unpackEdges(packed);
      return edges;
    },
  };
}
