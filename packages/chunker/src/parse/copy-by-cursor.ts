import type { LineTable } from "@x/common";
import type { Tree } from "web-tree-sitter";
import { markError, PlainNode } from "./node";

/** Copies a tree through the runtime's public cursor. Gives `undefined` if it nests deeper than `maxDepth`. */
export function copyByCursor(tree: Tree, lines: LineTable, maxDepth: number): PlainNode | undefined {
  const cursor = tree.walk();
  const read = (parent?: PlainNode) => {
    const type = cursor.nodeType;
    const kind = { type, isNamed: cursor.nodeIsNamed, isError: type === "ERROR" || cursor.nodeIsMissing };
    const node = new PlainNode(
      kind,
      cursor.currentFieldName ?? undefined,
      cursor.startIndex,
      cursor.endIndex,
      parent,
      lines,
    );
    if (node.isError || ((!parent || parent.hasError) && cursor.currentNode.hasError)) markError(node);
    return node;
  };
  try {
    let node = read();
    for (let depth = 0; depth <= maxDepth; ) {
      if (cursor.gotoFirstChild()) {
        const first = read(node);
        node.children = [first];
        node = first;
        depth += 1;
        continue;
      }
      while (!cursor.gotoNextSibling()) {
        if (!node.parent) return node;
        cursor.gotoParent();
        node = node.parent;
        depth -= 1;
      }
      node = read(node.parent);
      node.parent?.children.push(node);
    }
    return undefined;
  } finally {
    cursor.delete();
  }
}
