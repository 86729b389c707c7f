import { Space, type Term } from "../../facts/model";
import { fieldsOf, firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, classOf, instance, member, none, self, signature, tuple, union, unknown } from "../../facts/terms";
import type { PythonWalker } from "./walker";

const lastName = (node: SyntaxNode | undefined) => (node?.child("attribute") ?? node)?.text ?? "";
const transparent = /^(Optional|Final|ClassVar|Annotated|Required|NotRequired|InitVar|ReadOnly)$/;

function readTypeName(walker: PythonWalker, node: SyntaxNode | undefined): Term {
  const name = node?.child("attribute");
  if (!node || !name) return node?.type === "identifier" ? walker.facts.mention(node, Space.type) : walker.read(node);
  return walker.facts.site("references", name, member(walker.read(node.child("object")), name.text, Space.type));
}

function readGeneric(walker: PythonWalker, head: SyntaxNode | undefined, items: readonly SyntaxNode[]): Term {
  const name = lastName(head);
  if (name === "Literal") return builtin("");
  const read = (node: SyntaxNode | undefined) => readAnnotation(walker, node);
  if (name === "Callable") {
    const list = items[0]?.type === "type" ? firstPart(items[0]) : items[0];
    return signature(read(items[1]), partsOf(list).map(read));
  }
  if (transparent.test(name)) {
    walker.readAll(items.slice(1));
    return read(items[0]);
  }
  const type = readTypeName(walker, head);
  const args = items.map(read);
  if (name === "Union") return union(args);
  if (name === "type" || name === "Type") return classOf(args[0] ?? unknown);
  if (name === "Coroutine") return builtin("Awaitable", args[2] ?? unknown);
  if (name !== "tuple" && name !== "Tuple") return instance(type, args);
  return items[1]?.text === "..." ? builtin("tuple", args[0] ?? unknown) : tuple(args);
}

/** A forward reference: an annotation in quotes. */
function readQuoted(walker: PythonWalker, node: SyntaxNode): Term {
  const { facts } = walker;
  const expression = firstPart(firstPart(walker.parsed.parseFragment(node.text.replace(/^["']+|["']+$/g, ""))));
  return expression?.type === "string" ? unknown : facts.inFragment(node, () => readAnnotation(walker, expression));
}

/** A value of the type that an annotation describes. */
export function readAnnotation(walker: PythonWalker, node: SyntaxNode | undefined): Term {
  switch (node?.type) {
    case "type":
    case "parenthesized_expression":
      return readAnnotation(walker, firstPart(node));
    case "none":
      return none;
    case "string":
      return readQuoted(walker, node);
    case "binary_operator":
    case "union_type":
      return union(partsOf(node).map((part) => readAnnotation(walker, part)));
    case "subscript":
      return readGeneric(walker, node.child("value"), fieldsOf(node, "subscript"));
    case "generic_type":
      return readGeneric(walker, firstPart(node), partsOf(partsOf(node)[1]));
    case "identifier":
    case "attribute": {
      const owner = lastName(node) === "Self" && walker.facts.enclosing(({ kind }) => kind === "class");
      if (owner) return self(owner);
      return /^(Any|object|Callable|type)$/.test(lastName(node)) ? unknown : instance(readTypeName(walker, node));
    }
    default:
      walker.read(node);
      return unknown;
  }
}
