// Copies a tree-sitter tree into plain objects, so that its WASM memory can be freed at once. The public cursor
// (copy-by-cursor.ts) calls into WASM several times for each node, which costs as much as the parse, so this module
// reads tree-sitter's structs in place. That is why its version is pinned exactly. A test compares the two copies.
//
// tree-sitter stores one "subtree" for each grammar rule that matched, and the walk visits them depth first:
//
// - A visible subtree becomes a node. A hidden one, such as `_expression`, does not: its children go to the nearest
//   visible ancestor. So `return_statement > _expression > identifier` becomes `return_statement > identifier`.
// - A child's field name and alias come from its parent's production, by position (grammar-tables.ts).
// - A subtree stores only its length and the space before it, so offsets come from a running total.
//
// The walk keeps its own stack of frames, one for each depth, so a deep tree cannot overflow the call stack.

import type { LineTable } from "@x/common";
import type { Tree } from "web-tree-sitter";
import { addressOf, type GrammarTables, type Production } from "./grammar-tables";
import { markError, type NodeKind, PlainNode } from "./node";

/** A `Subtree` is 8 bytes: a small leaf packed in place, or else a pointer. Its lowest bit tells which. */
const SLOT_SIZE = 8;
const INLINE_SYMBOL = 1;
const INLINE_PADDING = 6;
const INLINE_SIZE = 7;
const INLINE_MISSING = 1 << 5;

/** Byte offsets in `SubtreeHeapData`. The slots of its children lie just before it. */
const PADDING = 4;
const SIZE = 16;
const ERROR_COST = 32;
const CHILD_COUNT = 36;
const SYMBOL = 40;
const FLAGS = 44;
const VISIBLE_CHILD_COUNT = 48;
const PRODUCTION = 66;

const VISIBLE = 1;
const EXTRA = 1 << 2;
const MISSING = 1 << 9;

const ERROR_KIND: NodeKind = { type: "ERROR", isNamed: true, isError: true };
const NO_PRODUCTION: Production = { aliases: [], fields: [] };

/** A subtree whose children are being read. */
class Frame {
  slot = 0;
  end = 0;
  position = 0;
  production = NO_PRODUCTION;
  /** The nearest visible node, which adopts the children of hidden ones, and the next free place among them. */
  owner: PlainNode | undefined;
  filled = 0;
  isHidden = false;
  /** The field of a hidden subtree passes to its children. */
  field: string | undefined;
  depth = 0;
  inner: Frame | undefined;
  readonly outer: Frame | undefined;

  constructor(outer?: Frame) {
    this.outer = outer;
  }
}

/** Copies a tree out of WASM memory. Gives `undefined` if it nests deeper than `maxDepth`. */
export function copyFromMemory(
  tree: Tree,
  memory: DataView,
  { kinds, productions }: GrammarTables,
  lines: LineTable,
  maxDepth: number,
): PlainNode | undefined {
  let root: PlainNode | undefined;
  let frame = new Frame();
  frame.slot = addressOf(tree);
  frame.end = frame.slot + SLOT_SIZE;
  // The runtime counts bytes of UTF-16. Leaves come in order, so one running count places every node.
  let bytes = 0;

  for (;;) {
    if (frame.slot === frame.end) {
      if (!frame.outer) return root;
      if (frame.isHidden) frame.outer.filled = frame.filled;
      frame = frame.outer;
      continue;
    }
    const { slot, owner } = frame;
    frame.slot += SLOT_SIZE;

    const data = memory.getInt32(slot, true);
    const isInline = (data & 1) === 1;
    const flags = isInline
      ? ((data >> 1) & 7) | (data & INLINE_MISSING ? MISSING : 0)
      : memory.getUint16(data + FLAGS, true);
    const start = bytes + (isInline ? memory.getUint8(slot + INLINE_PADDING) : memory.getInt32(data + PADDING, true));
    const end = start + (isInline ? memory.getUint8(slot + INLINE_SIZE) : memory.getInt32(data + SIZE, true));
    const childCount = isInline ? 0 : memory.getInt32(data + CHILD_COUNT, true);

    let alias = 0;
    let field: string | undefined;
    if (!(flags & EXTRA)) {
      alias = frame.production.aliases[frame.position] ?? 0;
      field = frame.production.fields[frame.position] ?? frame.field;
      frame.position += 1;
    }

    let node: PlainNode | undefined;
    if (alias || flags & VISIBLE || !owner) {
      if (frame.depth > maxDepth) return undefined;
      const symbol =
        alias || (isInline ? memory.getUint8(slot + INLINE_SYMBOL) : memory.getUint16(data + SYMBOL, true));
      const kind = kinds[symbol] ?? ERROR_KIND;
      node = new PlainNode(
        flags & MISSING ? { ...kind, isError: true } : kind,
        field,
        start >> 1,
        end >> 1,
        owner,
        lines,
      );
      if (node.isError || (!isInline && memory.getInt32(data + ERROR_COST, true) !== 0)) markError(node);
      if (owner) owner.children[frame.filled++] = node;
      else root = node;
    }

    if (childCount === 0) {
      bytes = end;
      continue;
    }
    const visibleCount = memory.getInt32(data + VISIBLE_CHILD_COUNT, true);
    if (node && visibleCount > 0) node.children = new Array(visibleCount);
    frame.inner ??= new Frame(frame);
    const { inner } = frame;
    inner.slot = data - childCount * SLOT_SIZE;
    inner.end = data;
    inner.position = 0;
    inner.production = productions[memory.getUint16(data + PRODUCTION, true)] ?? NO_PRODUCTION;
    inner.isHidden = !node;
    inner.owner = node ?? owner;
    inner.filled = node ? 0 : frame.filled;
    inner.field = node ? undefined : field;
    inner.depth = node ? frame.depth + 1 : frame.depth;
    frame = inner;
  }
}
