/** The grammar makes `this` and `base` unnamed tokens, so the usual helpers would miss them among a node's operands. */
import type { SyntaxNode } from "../../facts/syntax";

const isOperand = ({ isNamed, type }: SyntaxNode) =>
  isNamed ? type !== "comment" && !type.startsWith("preproc_") : type === "this" || type === "base";

/** The children that can have a value. */
export const operandsOf = (node: SyntaxNode | undefined): SyntaxNode[] => node?.children.filter(isOperand) ?? [];

export const firstOperand = (node: SyntaxNode | undefined): SyntaxNode | undefined => node?.children.find(isOperand);
