import type { ChunkOptions } from "@x/chunker";
import type { PreparedGraphFile } from "@x/graph/internal";
import type { PreparedDocument } from "@x/search/internal";

/** A batch of files to decode, parse, chunk and extract. It is plain data, so any thread or machine can do it. */
export interface PrepareJob {
  sources: { path: string; bytes: Uint8Array }[];
  chunking: ChunkOptions;
}

export interface IndexableFile {
  skip?: undefined;
  language: string;
  lines: number;
  generated: boolean;
  note?: string;
  document: PreparedDocument;
  graph: PreparedGraphFile;
}

export type PreparedFile = IndexableFile | { skip: string };

export interface Preparer {
  /** How many jobs to keep under way. */
  concurrency: number;
  /** One result for each source, in order. */
  prepare(job: PrepareJob): Promise<PreparedFile[]>;
  close(): Promise<void>;
}
