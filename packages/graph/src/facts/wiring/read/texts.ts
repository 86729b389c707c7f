/** The ways in which code builds a text from parts: templates, operators, formatting and joining. */
import { partsOf, type SyntaxNode } from "../../syntax";
import type { Compound, Expression } from "../wire";
import { unknownExpression } from "./recorder";
import { isAmong, type WiringSyntax } from "./syntax";

export const unquote = (text: string): string =>
  text.replace(/^(:?[\w@$#]*("""|'''|["'`])|:)/, "").replace(/("""|'''|["'`])#*$/, "");

/** A literal, of which the nodes in `inner` hold expressions. */
export function templateOf(
  { text, startOffset }: SyntaxNode,
  inner: readonly SyntaxNode[],
  read: (node: SyntaxNode) => Expression,
): Expression {
  if (inner.length === 0) return unquote(text);
  const parts: Expression[] = [];
  let end = /^[\w@$#]*("""|'''|["'`])/.exec(text)?.[0].length ?? 0;
  for (const part of inner) {
    parts.push(text.slice(end, part.startOffset - startOffset).replace(/\$?\{?$/, ""), read(part));
    end = part.endOffset - startOffset;
  }
  return { op: "join", parts: [...parts, text.slice(end).replace(/^\}|("""|'''|["'`])#*$/g, "")] };
}

/** Literals are joined at once, which keeps a stored wire small. */
export const joinOf = (parts: readonly Expression[]): Expression =>
  parts.every((part) => typeof part === "string") ? parts.join("") : { op: "join", parts };

const itemsOf = (value: Expression | undefined) =>
  typeof value === "object" && value.op === "list" ? value.parts : undefined;

function formatted(format: string, values: readonly Expression[]): Compound {
  const pieces = format.split(/%[a-z]|\{\w*\}/);
  return {
    op: "join",
    parts: pieces.flatMap((piece, at) => (at ? [values[at - 1] ?? unknownExpression, piece] : piece)),
  };
}

const joinedWith = (separator: Expression, items: readonly Expression[]): Compound => ({
  op: "join",
  parts: items.flatMap((item, at) => (at ? [separator, item] : item)),
});

export function binaryOf(syntax: WiringSyntax, node: SyntaxNode, read: (node: SyntaxNode) => Expression): Expression {
  const operator = node.children.find(({ isNamed }) => !isNamed)?.type;
  const parts = partsOf(node).map(read);
  const [left, right = unknownExpression] = parts;
  if (operator === (syntax.joinOperator ?? "+")) return { op: "join", parts };
  if (operator === syntax.formatOperator && typeof left === "string") return formatted(left, itemsOf(right) ?? [right]);
  return /^(\|\||\?\?|\?:|or)$/.test(operator ?? "") ? { op: "first", parts } : unknownExpression;
}

/** The text that a call builds. Undefined if it is no such call. */
export function textBuiltBy(
  syntax: WiringSyntax,
  name: string,
  receiver: Expression | undefined,
  args: readonly Expression[],
): Expression | undefined {
  const [first, ...rest] = args;
  if (isAmong(syntax.formatters, name)) {
    if (typeof receiver === "string") return formatted(receiver, args);
    if (typeof first === "string") return formatted(first, rest);
  }
  if (isAmong(syntax.joiningMethods, name)) {
    const items = itemsOf(receiver);
    if (items && (first === undefined || typeof first === "string")) return joinedWith(first ?? "", items);
    if (typeof receiver === "string") return { op: "join", parts: [receiver, ...args] };
  }
  const owner = typeof receiver === "object" ? receiver.name : undefined;
  return isAmong(syntax.pathJoiners, `${owner}.${name}`) ? joinedWith("/", args) : undefined;
}
