// Reads what a chunk says about its definition: the signature, the parameters and the first sentence of its docs.
import type { SyntaxNode } from "../syntax-node";
import type { Grammar } from "../types";
import type { Label } from "./spans";
import { bodyOf, declarators, isCallable, isComment, type Unit } from "./units";

const MAX_SUMMARY_LENGTH = 300;
const DECORATION = /^(?:decorator|attribute_list|(?:marker_)?annotation)$/;
const COMMENT_MARKS = /^\s*(?:\/\*+!?|\/\/+!?|#+:?|--+|\*+(?!\/))|\*+\/\s*$|<\/?(?:summary|p)>|[@\\]brief\b/g;
const NOT_PROSE = /^(?:[@\\]\w|```|:\w+.*:|<(?:param|returns)|(?:eslint|biome|prettier)-|go:\w|Copyright\b|SPDX-)/;

/** The signature, parameters and doc line of a unit. `statement` is the unit with its wrappers. */
export function describe(unit: Unit, statement: SyntaxNode, comments: SyntaxNode[], grammar: Grammar): Partial<Label> {
  const parameters = isCallable(unit.kind) ? parametersOf(unit.node) : undefined;
  const doc = firstSentence(docstringOf(unit.node, grammar) ?? comments.map(({ text }) => text.trimEnd()).join("\n"));
  return { signature: signatureOf(unit, statement), ...(parameters && { parameters }), ...(doc && { doc }) };
}

export function signatureOf(unit: Unit, statement: SyntaxNode): string {
  const body = bodyOf(unit.node);
  const start = undecoratedStart(statement) ?? statement.startOffset;
  const comment = body && unit.node.children.find((child) => isComment(child) && child.startOffset > unit.nameOffset);
  const end = Math.min(body?.startOffset ?? statement.endOffset, comment?.startOffset ?? statement.endOffset);
  const slice = (to: number) => statement.text.slice(start - statement.startOffset, to - statement.startOffset);
  const text = slice(Math.min(end, start + MAX_SUMMARY_LENGTH * 4));
  if (body && unit.node.child("type") && unit.nameOffset > end) return `${oneLine(text)} ${unit.name}`;
  const isComplete = body || (isCallable(unit.kind) && !unit.node.child("value"));
  return oneLine(isComplete ? text : (text.split("\n")[0] ?? "")).replace(/\s*(?:[{:;,\\]|=>?)$/, "");
}

function undecoratedStart(node: SyntaxNode): number | undefined {
  if (DECORATION.test(node.type) || isComment(node)) return undefined;
  if (node.children.length === 0) return node.startOffset;
  for (const child of node.children) {
    const start = undecoratedStart(child);
    if (start !== undefined) return start;
  }
  return undefined;
}

function parametersOf(node: SyntaxNode): string[] {
  const direct = node.namedChildren.filter(({ type }) => type === "parameter" || type === "method_parameter");
  if (direct.length > 0) return direct.map(({ text }) => oneLine(text));
  const single = node.child("parameter");
  if (single) return [single.text];
  const list =
    [node, ...declarators(node)].findLast((holder) => holder.child("parameters"))?.child("parameters") ??
    node.namedChildren.find((child) => /(?:^|value_)parameters$|^formal_parameter_list$/.test(child.type));
  const parameters = (list?.namedChildren ?? []).filter((child) => !isComment(child)).map(({ text }) => oneLine(text));
  return parameters.join() === "void" ? [] : parameters;
}

function docstringOf(node: SyntaxNode, { docstrings }: Grammar): string | undefined {
  const first = docstrings ? node.child("body")?.namedChildren[0] : undefined;
  const literal = first?.namedChildren.length === 1 ? first.namedChildren[0] : undefined;
  const isDocstring = first?.type === "expression_statement" && literal?.type === "string";
  return isDocstring ? literal.text.replace(/^\w*("""|'''|"|')(.*)\1$/s, "$2") : undefined;
}

function firstSentence(comment: string): string {
  const paragraph: string[] = [];
  for (const raw of comment.slice(0, MAX_SUMMARY_LENGTH * 4).split("\n")) {
    const line = raw.replace(COMMENT_MARKS, "").trim();
    const hasWords = /\p{L}/u.test(line);
    if (NOT_PROSE.test(line) || (!hasWords && paragraph.length > 0)) break;
    if (hasWords) paragraph.push(line);
  }
  const text = paragraph.join(" ");
  return oneLine(/^.*?(?:(?<!\b(?:e\.g|i\.e|vs))[.!?](?=\s|$)|。)/.exec(text)?.[0] ?? text);
}

function oneLine(text: string): string {
  const line = text
    .slice(0, MAX_SUMMARY_LENGTH * 4)
    .replace(/\s+/g, " ")
    .replace(/\( /g, "(")
    .replace(/,? \)/g, ")")
    .trim();
  return line.length > MAX_SUMMARY_LENGTH ? `${line.slice(0, MAX_SUMMARY_LENGTH - 1)}…` : line;
}
