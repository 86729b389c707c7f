// Recognises named definitions in any language, from the node types that its grammar lists.
import type { SyntaxNode } from "../syntax-node";
import type { ChunkKind, Grammar } from "../types";

/** A named definition in a syntax tree. */
export interface Unit {
  kind: ChunkKind;
  name: string;
  /** The type or object that the definition itself names as its owner: `Oven` in `void Oven::bake()`. */
  owner: string | undefined;
  /** The node that has the parameters and the body. */
  node: SyntaxNode;
  nameNode: SyntaxNode;
  nameOffset: number;
}

const NAME_FIELDS = ["name", "declarator", "left", "key", "property", "pattern", "type"];
const IDENTIFIER = /identifier$|^(?:name|constant|word)$/;
/** Assigning to one of these names the value, but says nothing of an owner. */
const NOT_OWNERS = /^(?:module|exports|prototype|this|self|window|globalThis)$/;
const MAX_NAME_LENGTH = 200;

export const isComment = (node: SyntaxNode): boolean => node.type.endsWith("comment");

export const isName = (node: SyntaxNode): boolean => node.children.length === 0 && IDENTIFIER.test(node.type);

export const isCallable = (kind: ChunkKind): boolean => kind === "function" || kind === "method";

/** The definition that a statement makes, seen through wrappers such as `export`. */
export function unitOf(statement: SyntaxNode, grammar: Grammar): Unit | undefined {
  if (grammar.wrappers?.includes(statement.type)) {
    const units = statement.namedChildren.flatMap((child) => unitOf(child, grammar) ?? []);
    return units.length === 1 ? units[0] : undefined;
  }
  if (grammar.bindings?.includes(statement.type)) return bindingOf(statement, grammar);
  const kind = kindOf(statement, grammar);
  return kind ? namedUnit(statement, kind, statement) : grammar.definers && definerUnit(statement, grammar.definers);
}

/** `def bake(heat) when heat > 0 do` is a call of `def`, and the name is where its first argument starts. */
function definerUnit(call: SyntaxNode, definers: Record<string, ChunkKind>): Unit | undefined {
  const [definer, args] = call.namedChildren;
  const kind = definer && isName(definer) && Object.hasOwn(definers, definer.text) && definers[definer.text];
  let name = kind ? args?.namedChildren[0] : undefined;
  while (name?.namedChildren[0]) name = name.namedChildren[0];
  return kind && name ? namedUnit(call, kind, call, name) : undefined;
}

function kindOf(node: SyntaxNode, { units }: Grammar): ChunkKind | undefined {
  // `struct stat` without a body only mentions a type.
  if (node.type.endsWith("_specifier") && !node.child("body")) return undefined;
  return Object.hasOwn(units, node.type) ? units[node.type] : undefined;
}

function bindingOf(node: SyntaxNode, grammar: Grammar): Unit | undefined {
  if (!node.child("declarator") && node.child("type") && !node.child("name") && !node.child("left")) {
    const type = node.child("type");
    if (type && kindOf(type, grammar)) return unitOf(type, grammar);
  }
  if (declaresFunction(node)) return namedUnit(node, "function", node);
  const value = boundValue(node, grammar);
  const kind = value && kindOf(value, grammar);
  if (value && kind) {
    const unit = namedUnit(node, kind, value);
    return unit?.name === "exports" ? (namedUnit(value, kind, value) ?? unit) : unit;
  }
  // An import, an export list or the setting of a property defines nothing.
  if (value && grammar.importCalls?.includes(value.children[0]?.text ?? "")) return undefined;
  const unit = namedUnit(node, "block", node);
  return unit?.owner || unit?.name === "exports" ? undefined : unit;
}

/** Looks through `a = b = value`, and through a call that only wraps a function, such as `memo(() => {})`. */
function boundValue(binding: SyntaxNode, grammar: Grammar): SyntaxNode | undefined {
  const value = binding.child("value") ?? binding.child("right") ?? unlabelledValue(binding);
  if (value && grammar.bindings?.includes(value.type)) return boundValue(value, grammar);
  const [first] = value?.child("arguments")?.namedChildren ?? [];
  const wraps =
    first &&
    kindOf(first, grammar) &&
    first.endLine > first.startLine &&
    value?.child("function")?.children.length === 0;
  return wraps ? first : value;
}

/** Some grammars give a binding's value no field: it is the last child, or the first of a list there. */
function unlabelledValue({ namedChildren }: SyntaxNode): SyntaxNode | undefined {
  const last = namedChildren.length > 1 ? namedChildren.at(-1) : undefined;
  if (!last || last.field) return undefined;
  return last.type === "expression_list" ? last.namedChildren[0] : last;
}

/** `f(int)` declares a function, and `(*f)(int)` a variable. */
function declaresFunction(node: SyntaxNode): boolean {
  const declarator = declarators(node).find((inner) => inner.child("parameters"));
  return declarator !== undefined && declarator.child("declarator")?.type !== "parenthesized_declarator";
}

/** The chain that leads from a declaration in the C family down to its name. */
export function declarators(node: SyntaxNode): SyntaxNode[] {
  const chain: SyntaxNode[] = [];
  for (let at = node.child("declarator"); at; ) {
    chain.push(at);
    const hasNoField: boolean = /^(?:reference|parenthesized)_declarator$/.test(at.type);
    at = at.child("declarator") ?? (hasNoField ? at.namedChildren.at(-1) : undefined);
  }
  return chain;
}

function namedUnit(
  declaration: SyntaxNode,
  kind: ChunkKind,
  node: SyntaxNode,
  nameNode = nameNodeOf(declaration),
): Unit | undefined {
  if (!nameNode || nameNode.endOffset - nameNode.startOffset > MAX_NAME_LENGTH) return undefined;
  const parts = nameParts(nameNode);
  const name = parts.pop();
  if (!name) return undefined;
  const receiver = declaration.child("receiver")?.namedChildren[0]?.child("type");
  const owners = receiver ? nameParts(receiver) : parts.filter((part) => !NOT_OWNERS.test(part));
  return { kind, name, owner: owners.join(".") || undefined, node, nameNode, nameOffset: nameNode.startOffset };
}

function nameNodeOf(node: SyntaxNode): SyntaxNode | undefined {
  const field = NAME_FIELDS.find((candidate) => node.child(candidate));
  if (field === "declarator") {
    const innermost = declarators(node).at(-1);
    return innermost?.type.endsWith("_declarator") ? innermost.child("name") : innermost;
  }
  const bare = node.namedChildren.find((child) => !child.field && IDENTIFIER.test(child.type));
  const named = field && node.child(field);
  // In `const limit: u8 = 3` the name has no field, and comes before the type.
  if (named) return field === "type" && bare && bare.startOffset < named.startOffset ? bare : named;
  const [first] = node.namedChildren;
  return first?.type === "variable_list" ? first.child("name") : bare;
}

/** `&mut a::B<T>` gives `a` and `B`. A pattern such as `{ a, b }` gives nothing. */
function nameParts(node: SyntaxNode): string[] {
  if (node.type === "string") return [node.text.slice(1, -1)];
  if (node.child("bound_identifier")) return [node.text];
  if (/pattern|^subscript|^bracket_index|^computed/.test(node.type)) return [];
  const [path = "", operator] = node.text.split(/\b(operator\b[^(]*(?:\(\))?)/);
  const bare = path.replace(/^(?:[&*\s]|'\w+|(?:mut|dyn|const)\s)+/, "").replace(/(?<=\w)(?:<.*>|\[.*\])/s, "");
  const parts = bare.split(/::?|\.|->/).map((part) => part.trim());
  return [...parts, operator?.trim() ?? ""].filter(Boolean);
}

/** The node that holds a unit's statements or members. */
export function bodyOf(node: SyntaxNode): SyntaxNode | undefined {
  const inner = node.child("type");
  return (
    node.child("body") ??
    node.namedChildren.find((child) => /_body$|^(?:do_block|compound_statement)$/.test(child.type)) ??
    (inner && /^(?:struct|interface)_type$/.test(inner.type) ? inner : inner?.child("body"))
  );
}
