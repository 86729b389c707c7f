import type { Grammar } from "./types";

/** A node of a syntax tree, held in plain memory: cheap to walk in any direction, and never to be freed. */
export interface SyntaxNode {
  readonly type: string;
  readonly isNamed: boolean;
  /** An `ERROR` node, or a token that the parser had to invent. */
  readonly isError: boolean;
  readonly hasError: boolean;
  /** The field of its parent that this node fills. */
  readonly field: string | undefined;
  readonly startOffset: number;
  readonly endOffset: number;
  /** 1-based and inclusive. */
  readonly startLine: number;
  readonly endLine: number;
  readonly text: string;
  readonly parent: SyntaxNode | undefined;
  readonly children: readonly SyntaxNode[];
  readonly namedChildren: readonly SyntaxNode[];
  /** The first child in the field. */
  child(field: string): SyntaxNode | undefined;
}

/** UTF-16 offsets into a file's text. The end is exclusive. */
export interface OffsetRange {
  startOffset: number;
  endOffset: number;
}

/** Says that a file is a component's markup. Its tree then holds only its scripts. */
export interface Markup {
  flavour: "vue" | "svelte" | "angular";
  /** The content of each script element, with the attributes of its tag as they are written. */
  scripts: (OffsetRange & { attributes: string })[];
}

/** One parse, which serves both chunks and edges. */
export interface ParsedFile {
  path: string;
  language: string;
  text: string;
  grammar?: Grammar;
  /** Absent when the language has no grammar, or when the file is past a limit. */
  root?: SyntaxNode;
  /** Why a file that has a grammar has no tree. */
  failure?: string;
  /** Code that is in no node: arms of an `#if` that cannot be parsed beside the first arm. */
  hidden?: OffsetRange[];
  markup?: Markup;
  /** Parses other text with the same grammar, such as the arguments of a macro. */
  parseFragment(text: string): SyntaxNode | undefined;
}
