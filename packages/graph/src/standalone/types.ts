import type { ChunkInput } from "@x/chunker";
import type { Notice } from "@x/common";
import type { Framework } from "../facts/wiring/framework";
import type { GraphView } from "../types";

export interface SourceFile {
  /** In any spelling: `src/a.ts`, `./src/a.ts`, `src\a.ts`, an absolute path or a `file:` URL. */
  path: string;
  text: string;
}

/** An edge that the host knows of and the source does not show, such as a call through a queue. */
export interface HostEdge {
  /** Both ends are written as in a query: `Type.name`, `file:name`, a route or a file. */
  from: string;
  to: string;
  /** `calls` by default. */
  kind?: "calls" | "references" | "imports" | "implements";
  /** What answers give as the edge's `via`. By default, `host`. */
  via?: string;
  /** Where it is in the file of `from`. By default, the line of that symbol. */
  line?: number;
}

export interface LoadOptions {
  /** The folder that paths start from. Absolute paths are made relative to it. */
  root?: string;
  /** Where the grammars are, in a bundle. It is the option of that name of `chunkFile`. */
  wasm?: ChunkInput["wasm"];
  signal?: AbortSignal;
}

export interface GraphOptions extends LoadOptions {
  /** Rules of your own, which are added to the built-in ones. */
  frameworks?: readonly Framework[];
  edges?: readonly HostEdge[];
}

export interface GraphChange {
  /** New files, and new texts for files that the graph has. */
  add?: Iterable<SourceFile>;
  /** The paths of files. They are removed before any is added. */
  remove?: Iterable<string>;
  /** Replaces all of the host's edges. Without it, they stay. */
  edges?: readonly HostEdge[];
  signal?: AbortSignal;
}

/** How many files a change touched. `resolved` counts those whose edges were worked out again. */
export type ChangeCounts = Record<"added" | "updated" | "unchanged" | "removed" | "resolved", number>;

/** A graph that is held in memory. A query sees the whole of a change, or none of it. */
export interface Graph extends GraphView {
  /** Gives the graph that a fresh build would, but parses only the files that changed. If it fails, nothing changes. */
  update(change: GraphChange): Promise<ChangeCounts>;
  /** The bytes for `loadGraph`. They include the text of every file. */
  save(): Promise<Uint8Array>;
  /** The path of every file that was given, in order. */
  files(): Promise<string[]>;
  /** What is amiss in the graph as it stands, such as an edge of yours that names no symbol. */
  notices(): Promise<Notice[]>;
}
