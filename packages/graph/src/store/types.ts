import type { FileOccurrences } from "../facts/occurrences/model";
import type { ResolvedFile } from "../resolved";
import type { LanguageStats } from "../types";

/** What the queries need from wherever the graph is kept. */
export interface GraphStore {
  /** Every path, in order. */
  paths(): Promise<string[]>;
  /** The paths that may hold any of the keys, in order. */
  pathsWith(keys: readonly number[]): Promise<string[]>;
  /** For each key, about how many files hold it. */
  countFiles(keys: readonly number[]): Promise<Map<number, number>>;
  /** The files that exist, in the order asked. They are shared, and must not be changed. */
  read(paths: readonly string[]): Promise<ResolvedFile[]>;
  /** The paths whose occurrences may hold any of the keys, in order. Such a file need not have a graph. */
  pathsWithOccurrences(keys: readonly number[]): Promise<string[]>;
  readOccurrences(paths: readonly string[]): Promise<FileOccurrences[]>;
  /** Every name that is defined, some more than once. */
  names(): Promise<string[]>;
  links(): Promise<Map<string, string[]>>;
  usage(): Promise<Map<string, number>>;
  stats(): Promise<LanguageStats[]>;
}
