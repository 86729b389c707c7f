import { type Declaration, Space, type Term } from "../../facts/model";
import { childOfType, firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import {
  all,
  apply,
  builtin,
  classOf,
  instance,
  member,
  moduleNamed,
  none,
  signature,
  tuple,
  unknown,
} from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import { pathHead } from "./imports";
import type { RustWalker } from "./walker";

/** The last name of a path, without its type arguments. */
export function lastNameIn(node: SyntaxNode): SyntaxNode {
  const inner = node.type.startsWith("generic_") ? (node.child("type") ?? node.child("function")) : node.child("name");
  return inner ? lastNameIn(inner) : node;
}

/** Lifetimes are left out, and `Item = T` counts as the next argument. */
export const readTypeArguments = (walker: RustWalker, node: SyntaxNode): Term[] =>
  partsOf(node.child("type_arguments"))
    .filter(({ type }) => type !== "lifetime")
    .map((argument) => walker.read(argument.type === "type_binding" ? argument.child("type") : argument));

/** What a path denotes. Its leading names get edges; the last is left to the caller. */
export function readPath(walker: RustWalker, node: SyntaxNode | undefined, space: Space): Term {
  if (!node) return unknown;
  switch (node.type) {
    case "scoped_identifier":
    case "scoped_type_identifier": {
      const [path, name] = [node.child("path"), node.child("name")?.text ?? ""];
      return path ? member(mentionPath(walker, path, Space.type), name, space) : moduleNamed(name, walker.facts.file);
    }
    case "generic_type":
    case "generic_type_with_turbofish":
    case "generic_function":
      return apply(
        readPath(walker, node.child("type") ?? node.child("function"), space),
        readTypeArguments(walker, node),
      );
    case "bracketed_type": {
      const inner = firstPart(node);
      const types = inner?.type === "qualified_type" ? partsOf(inner) : [inner];
      return classOf(types.map((type) => walker.read(type))[0] ?? unknown);
    }
    default:
      return node.text === "Self" ? classOf(walker.self) : pathHead(walker, node.text, space);
  }
}

export function mentionPath(walker: RustWalker, node: SyntaxNode, space: Space): Term {
  const value = readPath(walker, node, space);
  walker.facts.site("references", lastNameIn(node), value.op === "apply" ? (value.operands[0] ?? unknown) : value);
  return value;
}

const readBounds = (walker: RustWalker, list: SyntaxNode | undefined) =>
  walker.readAll(partsOf(list).filter(({ type }) => type !== "lifetime" && type !== "removed_trait_bound"));

/** Marker traits have no methods, so they must not make an unknown one look as if it came from outside. */
const isMarker = ({ operands: [type] }: Term) =>
  /^(Send|Sync|Sized|Unpin|Copy|Clone|Debug|'static)$/.test(type?.name ?? "");

export const boundsIn = (walker: RustWalker, list: SyntaxNode | undefined): Term[] =>
  readBounds(walker, list).filter((bound) => !isMarker(bound));

/** Declares the owner's type parameters, with their bounds from both the list and the `where` clause. */
export function readGenerics(walker: RustWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const bounded: [Declaration | undefined, SyntaxNode][] = [];
  for (const parameter of partsOf(node.child("type_parameters"))) {
    if (parameter.type.startsWith("lifetime") || parameter.type === "attribute_item") continue;
    bounded.push([
      facts.typeParameter(parameter.child("name") ?? parameter.child("left") ?? parameter, parameter),
      parameter,
    ]);
    if (parameter.type === "const_parameter") facts.locals.variable(parameter.child("name")?.text ?? "", unknown);
  }
  for (const predicate of partsOf(childOfType(node, "where_clause"))) {
    const subject = facts.locals.current(predicate.child("left")?.text ?? "", Space.type)?.declaration;
    bounded.push([subject?.kind === "typeParameter" ? subject : undefined, predicate]);
  }
  for (const [parameter, written] of bounded) {
    const bounds = boundsIn(walker, written.child("bounds"));
    if (parameter) parameter.bases = [...parameter.bases, ...bounds];
  }
}

export const typeReaders: Readers<RustWalker> = {
  ...forTypes<RustWalker>("type_identifier scoped_type_identifier generic_type", (walker, node) =>
    node.text === "Self" ? walker.self : node.text === "_" ? unknown : instance(mentionPath(walker, node, Space.type)),
  ),
  primitive_type: (_, { text }) => builtin(text),
  ...forTypes<RustWalker>("reference_type pointer_type higher_ranked_trait_bound", (walker, node) =>
    walker.read(node.child("type")),
  ),
  ...forTypes<RustWalker>("abstract_type dynamic_type", (walker, node) => walker.read(node.child("trait"))),
  bounded_type: (walker, node) => all(boundsIn(walker, node)),
  array_type(walker, node) {
    walker.read(node.child("length"));
    return builtin("@Slice", walker.read(node.child("element")));
  },
  tuple_type: (walker, node) => tuple(walker.readAll(partsOf(node))),
  function_type: (walker, node) =>
    signature(walker.read(node.child("return_type")), walker.readAll(partsOf(node.child("parameters")))),
  unit_type: () => builtin("()"),
  never_type: () => none,
};
