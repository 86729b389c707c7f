import type { Notice } from "@x/common";

export type ChunkKind = "function" | "method" | "class" | "type" | "module" | "block" | "section" | "cell" | "text";

/** A range of a file. Lines are 1-based and inclusive. */
export interface Chunk {
  /** Stable between runs, and under edits elsewhere in the file. */
  id: string;
  path: string;
  language: string;
  kind: ChunkKind;
  startLine: number;
  endLine: number;
  /** UTF-16 offsets into `ChunkedFile.text`. They span whole lines, unless one line is over the size cap. */
  startOffset: number;
  endOffset: number;
  text: string;
  /** The SHA-256 of `text` in UTF-8, as hex: a key for what a host derives from the text. `chunkFile` always sets it. */
  hash?: string;
  /** The unit's name. Every piece of a split unit keeps it. */
  symbol?: string;
  /** The enclosing units, outermost first, joined by dots. */
  scope?: string;
  signature?: string;
  parameters?: string[];
  /** The first sentence of the unit's doc comment. */
  doc?: string;
  /** Every name that is defined in the chunk: merged neighbours and members too. */
  definitions: string[];
}

export interface ChunkedFile {
  path: string;
  language: string;
  /** The text that chunks are ranges of: the file with `\n` line ends. It has the file's own line numbers. */
  text: string;
  chunks: Chunk[];
  /** The modules that the file imports, as written. */
  imports: string[];
  /** Regions that did not parse, and why a file fell back to plain chunks. */
  diagnostics: { startLine: number; endLine: number; message: string }[];
  /** Options that had no effect, such as a misspelt one. Absent when there are none. */
  notices?: Notice[];
}

/** A tree-sitter grammar and the node types that chunks follow. It is plain data, so it fits in a config file. */
export interface Grammar {
  /** The name that chunks carry. It replaces a built-in language of the same name. */
  language: string;
  /** The path of the compiled grammar, or in a browser its URL. It may be compressed as `.wasm.gz`. */
  wasm: string;
  /** File extensions, such as `.lua`. */
  extensions?: string[];
  /** The named definitions: node type to the kind of its chunk. */
  units: Record<string, ChunkKind>;
  /** Functions whose call is a definition, as `def` is in Elixir: their name to the kind of the chunk. */
  definers?: Record<string, ChunkKind>;
  /** Nodes that give a value a name. One whose value is a unit, as in `const f = () => {}`, takes its kind. */
  bindings?: string[];
  /** Nodes that belong to the unit inside them, such as an `export` statement. */
  wrappers?: string[];
  /**
   * Nodes that only hold other statements, such as `#ifdef`. Units are sought inside them. A unit that holds
   * its members directly, with no body, is listed here too.
   */
  groups?: string[];
  /** Nodes that belong to the unit after them, such as attributes. Comments always do. */
  prefixes?: string[];
  /** Nodes that belong to the unit before them, such as a body that stands beside its signature. */
  suffixes?: string[];
  /** Units that add members to a type that is defined elsewhere, such as Rust's `impl`. */
  extenders?: string[];
  /** Units that only lend their name as a scope, and are never a chunk themselves. */
  namespaces?: string[];
  /** A string at the start of a body documents it, as in Python. */
  docstrings?: boolean;
  /** Nodes that import a module. */
  imports?: string[];
  /** Functions that import the module named by their argument, such as `require`. */
  importCalls?: string[];
  /** Nodes that call something. By default, those whose type ends in `call` or `invocation`, or in that and `_expression`. */
  calls?: string[];
}

/** How files are parsed and cut. Every size is a positive whole number, unless it says otherwise. */
export interface ChunkOptions {
  /** A unit of up to this many lines stays whole; its doc comment is not counted. Default 100. */
  maxUnitLines?: number;
  /** The length of the pieces of a longer unit, and the most that merged neighbours span. Default 40. */
  pieceLines?: number;
  /** Lines shared by consecutive pieces, at most half of a piece. May be 0. Default 5. */
  overlapLines?: number;
  /** Neighbours of up to this many lines merge. May be 0. Default 2. */
  mergeLines?: number;
  /** No chunk's text is longer, in UTF-16 units. Default 12,000. */
  maxChars?: number;
  /** A file whose syntax nests deeper gets plain chunks. Default 1,000. */
  maxDepth?: number;
  /** A file that takes more parser steps for each character gets plain chunks. Default 20. */
  maxParseStepsPerChar?: number;
  /** More grammars. They take precedence over the built-in ones. */
  grammars?: Grammar[];
  /** Extension or file name to language, such as `{ ".inc": "php", "Tiltfile": "python" }`. */
  extensions?: Record<string, string>;
}

/**
 * Where the WASM files are: the path or URL of a copy of this package's `grammars/` folder, or a function that gives
 * the bytes of a file by its name, such as `tree-sitter-go.wasm.gz`. The bytes may be compressed or not.
 */
export type WasmSource =
  string | URL | ((file: string) => Uint8Array | ArrayBuffer | Promise<Uint8Array | ArrayBuffer>);

/** A file to chunk, with options. The path only names it and selects its language: nothing is read from disk. */
export interface ChunkInput extends ChunkOptions {
  path: string;
  text: string;
  /** The language to read the text as, whatever the path says: a name such as `python`, or an extension such as `tsx`. */
  language?: string;
  /** No chunk's text has more tokens. The limits in lines and characters still hold. */
  maxTokens?: number;
  /** Counts the tokens of a text, for `maxTokens`. The default is an estimate that errs high. */
  countTokens?: (text: string) => number;
  /** Needed in a bundle or a browser. Each file is loaded once for the process, when it is first needed. */
  wasm?: WasmSource;
}
