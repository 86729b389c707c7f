import type { LineTable } from "@x/common";
import type { SyntaxNode } from "../syntax-node";

/** What all nodes of one type share. */
export interface NodeKind {
  type: string;
  isNamed: boolean;
  isError: boolean;
}

const NO_CHILDREN: PlainNode[] = [];

/** A file has about one node for every four characters, so a node stores little and computes the rest. */
export class PlainNode implements SyntaxNode {
  // Without `declare`, each field would be written twice, and V8 could not tell its type.
  declare readonly type: string;
  declare readonly isNamed: boolean;
  declare readonly isError: boolean;
  hasError = false;
  declare readonly field: string | undefined;
  declare readonly startOffset: number;
  declare readonly endOffset: number;
  declare readonly parent: PlainNode | undefined;
  children = NO_CHILDREN;
  #named: PlainNode[] | undefined;
  readonly #lines: LineTable;

  constructor(
    kind: NodeKind,
    field: string | undefined,
    start: number,
    end: number,
    parent: PlainNode | undefined,
    lines: LineTable,
  ) {
    this.type = kind.type;
    this.isNamed = kind.isNamed;
    this.isError = kind.isError;
    this.field = field;
    this.startOffset = start;
    this.endOffset = end;
    this.parent = parent;
    this.#lines = lines;
  }

  get startLine(): number {
    return this.#lines.lineAt(this.startOffset);
  }

  get endLine(): number {
    return this.#lines.lineAt(Math.max(this.startOffset, this.endOffset - 1));
  }

  get text(): string {
    return this.#lines.text.slice(this.startOffset, this.endOffset);
  }

  get namedChildren(): readonly PlainNode[] {
    if (this.children === NO_CHILDREN) return NO_CHILDREN;
    this.#named ??= this.children.filter((child) => child.isNamed);
    return this.#named;
  }

  child(field: string): PlainNode | undefined {
    for (const child of this.children) if (child.field === field) return child;
    return undefined;
  }
}

/** Sets `hasError` on a node and its ancestors. */
export function markError(node: PlainNode): void {
  for (let at: PlainNode | undefined = node; at && !at.hasError; at = at.parent) at.hasError = true;
}
