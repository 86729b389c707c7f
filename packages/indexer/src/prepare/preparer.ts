import type { ChunkOptions } from "@x/chunker";
import type { Framework } from "@x/graph";
import type { PreparedGraphFile } from "@x/graph/internal";
import type { PreparedDocument } from "@x/search/internal";
import type { NoteCode, Skip } from "../model/skips";

/** A batch of files to decode, parse, chunk and extract. It is plain data, so any thread or machine can do it. */
export interface PrepareJob {
  sources: { path: string; bytes: Uint8Array }[];
  chunking: ChunkOptions;
  frameworks?: readonly Framework[];
}

export interface IndexableFile {
  skip?: undefined;
  language: string;
  lines: number;
  generated: boolean;
  notes: { code: NoteCode; text: string }[];
  document: PreparedDocument;
  graph: PreparedGraphFile;
}

/** A `transient` skip may be the fault of the machine and not of the file, so it is not stored for good. */
export type PreparedFile = IndexableFile | { skip: Skip; transient?: boolean };

export interface Preparer {
  /** How many jobs to keep under way. */
  concurrency: number;
  /** One result for each source, in order. */
  prepare(job: PrepareJob): Promise<PreparedFile[]>;
  close(): Promise<void>;
}
