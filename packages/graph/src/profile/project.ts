// What Cairn knows about the projects of one language: how they declare where their programs and libraries start.
import type { GraphSymbol } from "../types";

/** An entry point as a manifest declares it. The caller finds out which of its files exists. */
export interface DeclaredEntry {
  /** What starts there: `command flask`, `package axios`. */
  label: string;
  /** The files that it may mean, relative to the manifest's folder, likeliest first. */
  candidates: string[];
  /** Text on the line of the manifest that declares it. */
  declaration: string;
  /** The function in that file where it starts. Without one, it starts at the top. */
  symbol?: string;
}

/** Reads a manifest's text. It throws when the text cannot be parsed. */
export type ManifestReader = (text: string) => DeclaredEntry[];

/** Every part is optional, and none needs an extractor, so a language that has no graph can have a profile too. */
export interface ProjectProfile {
  /** The languages of its source files, as the chunker names them. */
  languages: readonly string[];
  /** The reader of each manifest, by the file's name. */
  manifests?: Readonly<Record<string, ManifestReader>>;
  /** Whether a symbol named `main`, in a file of these languages, starts a program. */
  isMain?(symbol: GraphSymbol): boolean;
  /** The files that are entry points by their path alone. `usage` says how much the rest of the code uses a file. */
  entryFiles?(paths: readonly string[], usage: ReadonlyMap<string, number>): { path: string; label: string }[];
}
