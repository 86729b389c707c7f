/** All the work that storing one file takes, apart from the writing. It loads no driver, so any thread can do it. */
import { hash } from "node:crypto";
import type { ResolvedFile } from "../resolved";
import { keysOf } from "./keys";
import { pack } from "./packing";
import { doubtRows, edgeRows, symbolRows } from "./rows";
import { countStates, foreignTargets, namesOf } from "./summary";

/** A resolved file that is ready to be written. It is cheap to send between threads. */
export interface StoredFile {
  path: string;
  language: string;
  packed: Uint8Array;
  /** A hash of `packed`. */
  stamp: string;
  counts: [symbols: number, damaged: number, resolved: number, ambiguous: number, pending: number, external: number];
  /** The names that it defines, as a JSON array. */
  names: string;
  /** What it can be looked up by. */
  keys: Uint32Array;
  /** Its rows in three tables, each list as JSON. */
  rows: Record<"graph_symbols" | "graph_edges" | "graph_doubts", string>;
  /** The symbols of other files that it uses. */
  targets: Float64Array;
}

/** An escaped backslash, which stays, or what PostgreSQL refuses in JSON: NUL, and half of a surrogate pair. */
const escapes = /\\(?:\\|u0000|ud[89a-f][\da-f]{2})/g;

const toJson = (rows: unknown) =>
  JSON.stringify(rows).replace(escapes, (found) => (found.length > 2 ? "\uFFFD" : found));

export function packForStore(file: ResolvedFile): StoredFile {
  const { path, language, symbols, damaged } = file;
  const packed = pack(file);
  const { resolved, ambiguous, pending, external } = countStates(file);
  return {
    path,
    language,
    packed,
    stamp: hash("sha256", packed, "base64").slice(0, 14),
    counts: [symbols.length - 1, Math.min(damaged.length, 1), resolved, ambiguous, pending, external],
    names: JSON.stringify(namesOf(file)),
    keys: Uint32Array.from(keysOf(file)),
    rows: {
      graph_symbols: toJson(symbolRows(file)),
      graph_edges: toJson(edgeRows(file)),
      graph_doubts: toJson(doubtRows(file)),
    },
    targets: Float64Array.from(foreignTargets(file)),
  };
}
