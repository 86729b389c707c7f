import type { SyntaxNode } from "../syntax-node";

/** The outermost nodes that did not parse, in order. A node also counts if a token is missing that has no node. */
export function errorNodes(root: SyntaxNode): SyntaxNode[] {
  const errors: SyntaxNode[] = [];
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const damaged = node.isError ? [] : node.children.filter((child) => child.hasError);
    if (damaged.length === 0) errors.push(node);
    for (const child of damaged.reverse()) pending.push(child);
  }
  return errors;
}
