/** Helpers for reading syntax trees, which every extractor uses. */
import type { SyntaxNode } from "@x/chunker/internal";
import type { Damage } from "./model";

export type { SyntaxNode };

// These run for nearly every node of every file, so they are plain loops.
export function fieldsOf(node: SyntaxNode | undefined, field: string): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  if (node) for (const child of node.children) if (child.field === field && child.isNamed) found.push(child);
  return found;
}

export function childOfType(node: SyntaxNode | undefined, type: string): SyntaxNode | undefined {
  if (node) for (const child of node.children) if (child.type === type) return child;
  return undefined;
}

export const hasChild = (node: SyntaxNode | undefined, type: string): boolean => childOfType(node, type) !== undefined;

const isPart = ({ isNamed, type }: SyntaxNode) =>
  isNamed && type !== "comment" && type !== "line_comment" && type !== "block_comment";

/** The named children, without comments. */
export function partsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  const parts: SyntaxNode[] = [];
  if (node) for (const child of node.children) if (isPart(child)) parts.push(child);
  return parts;
}

export const firstPart = (node: SyntaxNode | undefined): SyntaxNode | undefined => node?.children.find(isPart);

export const unquoted = (node: SyntaxNode): string => node.text.slice(1, -1);

const signatureLength = 160;

/** A declaration's text up to its body, on one line. */
export function signatureOf(node: SyntaxNode, body = node.child("body")): string {
  const head = node.text.slice(
    0,
    Math.min((body?.startOffset ?? node.endOffset) - node.startOffset, 4 * signatureLength),
  );
  const text = (body ? head : head.replace(/\s*[={]\s*\n[\s\S]*/, ""))
    .replace(/\s{2,}|[\n\t]/g, " ")
    .replace(/[\s:;{]+$/, "");
  return text.length > signatureLength ? `${text.slice(0, signatureLength - 1)}…` : text;
}

export const identifiersIn = (text: string): string[] => [...new Set(text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu))];

/** The outermost regions that did not parse. */
export function damageIn(root: SyntaxNode): Damage[] {
  const damaged: Damage[] = [];
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node.isError) {
      const names = identifiersIn(node.text);
      if (names.length > 0) damaged.push({ startLine: node.startLine, endLine: node.endLine, names });
    } else if (node.hasError) {
      for (const child of node.children) if (child.hasError || child.isError) waiting.push(child);
    }
  }
  return damaged.reverse();
}
