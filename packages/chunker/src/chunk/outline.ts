import type { SyntaxNode } from "../syntax-node";
import type { Grammar } from "../types";
import { describe } from "./describe";
import { type Definition, fits, type Label, type LineRange, lengthOf, type SourceText } from "./spans";
import { bodyOf, isCallable, isComment, type Unit, unitOf } from "./units";

/** A statement, with the comments and attributes that lead up to it. */
export interface Item extends LineRange {
  /** The first line of the statement itself. */
  head: number;
  /** Present if the statement is a unit. */
  label?: Label;
  /** The statements inside a unit that is too long to stay whole. */
  members?: Item[];
}

interface Context {
  source: SourceText;
  grammar: Grammar;
  definitions: Definition[];
}

/** Lists a file's statements in order, opening those that are too long, and every name that it defines. */
export function outline(
  root: SyntaxNode,
  source: SourceText,
  grammar: Grammar,
): { items: Item[]; definitions: Definition[] } {
  const context: Context = { source, grammar, definitions: [] };
  return { items: itemsIn(root, undefined, context), definitions: context.definitions };
}

function itemsIn(
  parent: SyntaxNode,
  enclosing: Label | undefined,
  context: Context,
  items: Item[] = [],
  leading: SyntaxNode[] = [],
): Item[] {
  const { source, grammar } = context;
  for (const node of parent.namedChildren) {
    const isPrefix = grammar.prefixes?.includes(node.type);
    const previous = leading.at(-1);
    if (previous && !leadsUpTo(previous, node)) leading.length = 0;
    if (isPrefix || isComment(node)) {
      if (startsLine(node, source) || leading.length > 0) leading.push(node);
      continue;
    }
    const owner = grammar.suffixes?.includes(node.type) ? items.at(-1) : undefined;
    if (owner) {
      owner.last = node.endLine;
      continue;
    }
    const unit = unitOf(node, grammar);
    if (!unit && shouldOpen(node, context)) {
      // Some grammars put the comment of a body's first statement before the body.
      itemsIn(node, enclosing, context, items, leading);
      leading.length = 0;
      continue;
    }
    if (unit && grammar.namespaces?.includes(unit.node.type)) {
      const body = bodyOf(unit.node);
      if (body) itemsIn(body, { kind: unit.kind, symbol: scopeOf(enclosing, unit.owner, unit.name) }, context, items);
      leading.length = 0;
      continue;
    }
    const head = node.startLine;
    const item = { first: leading[0]?.startLine ?? head, head, last: node.endLine };
    items.push(unit ? unitItem(item, unit, node, leading.filter(isComment), enclosing, context) : item);
    leading.length = 0;
  }
  return items;
}

/** A blank line cuts a comment off from what follows, unless it is marked as documentation and heads no file. */
function leadsUpTo(previous: SyntaxNode, node: SyntaxNode): boolean {
  if (!isComment(previous)) return true;
  const isDoc = previous.startOffset > 0 && !isComment(node) && /^\/\*\*\s/.test(previous.text);
  return !previous.text.startsWith("//!") && node.startLine <= previous.endLine + (isDoc ? 2 : 1);
}

function startsLine(node: SyntaxNode, { lines }: SourceText): boolean {
  const lineStart = lines.start(node.startLine);
  return lines.text.slice(Math.max(lineStart, node.startOffset - 200), node.startOffset).trim() === "";
}

function isLong(node: SyntaxNode, source: SourceText, first = node.startLine): boolean {
  return node.endLine - first >= source.maxUnitLines || !fits(source, first, node.endLine);
}

function shouldOpen(node: SyntaxNode, { source, grammar }: Context): boolean {
  if (node.children.length === 0) return false;
  if (node.isError || grammar.groups?.includes(node.type) || isLong(node, source)) return true;
  return (
    Boolean(grammar.wrappers?.includes(node.type)) &&
    node.namedChildren.some((child) => unitOf(child, grammar) || grammar.wrappers?.includes(child.type))
  );
}

const scopeOf = (enclosing: Label | undefined, ...names: (string | undefined)[]) =>
  [enclosing?.scope, enclosing?.symbol, ...names].filter(Boolean).join(".");

function unitItem(
  item: Item,
  unit: Unit,
  statement: SyntaxNode,
  comments: SyntaxNode[],
  enclosing: Label | undefined,
  context: Context,
): Item {
  const { source, grammar, definitions } = context;
  const isExtender = grammar.extenders?.includes(unit.node.type);
  if (!isExtender) definitions.push({ name: unit.name, offset: unit.nameOffset });
  const scope = scopeOf(enclosing, unit.owner);
  const isMember = unit.owner || enclosing?.kind === "class" || enclosing?.kind === "type";
  const label: Label = {
    kind: unit.kind === "function" && isMember ? "method" : unit.kind,
    symbol: unit.name,
    ...(scope && { scope }),
    ...describe(unit, statement, comments, grammar),
  };
  const head = source.lines.lineAt(
    bodyOf(unit.node) ? Math.min(unit.nameOffset, unit.node.startOffset) : statement.startOffset,
  );
  const isOpen = isLong(statement, source, head);
  if (!isOpen && (isCallable(unit.kind) || unit.kind === "block")) return { ...item, head, label };

  const defined = definitions.length;
  const members = membersOf(unit, label, context);
  // A bare `impl Oven {` says too little to be a chunk, so it goes with the first member.
  if (isExtender && members[0]?.first === item.first + 1) members[0].first = item.first;
  if (unit.kind !== "block" && !isCallable(unit.kind)) return { ...item, head, label, ...(isOpen && { members }) };
  if (isMostlyFunctions(item, members)) return { ...item, head, label, members };
  definitions.length = defined;
  return { ...item, head, label };
}

function membersOf({ node, kind }: Unit, label: Label, context: Context): Item[] {
  const body = bodyOf(node);
  if (!body)
    return kind === "block" || context.grammar.groups?.includes(node.type) ? itemsIn(node, label, context) : [];
  const before = node.namedChildren.slice(0, node.namedChildren.indexOf(body));
  const leading = before.slice(before.findLastIndex((child) => !isComment(child)) + 1);
  return itemsIn(
    body,
    label,
    context,
    [],
    leading.filter((comment) => startsLine(comment, context.source)),
  );
}

/** A long function or value is a container if it mostly holds other units, as a factory or an object of methods does. */
function isMostlyFunctions(item: Item, members: Item[]): boolean {
  const nested = members.filter(({ label, members }) => label && (label.kind !== "block" || members));
  return nested.reduce((sum, member) => sum + lengthOf(member), 0) * 2 > lengthOf(item);
}
