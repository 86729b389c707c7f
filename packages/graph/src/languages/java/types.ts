import { Space, type Term } from "../../facts/model";
import { childOfType, firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, instance, member, unknown } from "../../facts/terms";
import { forTypes, type Readers, type Walker } from "../../facts/walker";
import { qualifiedName } from "./packages";

/** The token that names a type such as `a.B.C<T>`. */
export const typeNameIn = (node: SyntaxNode | undefined): SyntaxNode | undefined =>
  node?.type === "generic_type"
    ? typeNameIn(firstPart(node))
    : node?.type === "scoped_type_identifier"
      ? partsOf(node).at(-1)
      : node;

/** What a type's name denotes, with no edge for the name itself. */
export function typeNamed(walker: Walker, node: SyntaxNode | undefined): Term {
  const { facts } = walker;
  if (!node || node.type === "generic_type") return node ? typeNamed(walker, firstPart(node)) : unknown;
  if (node.type !== "scoped_type_identifier") return facts.name(node.text, Space.type);
  if (/^[a-z]/.test(node.text)) return qualifiedName(facts, node.text);
  const outer = firstPart(node);
  const owner = facts.site("references", typeNameIn(outer) ?? node, typeNamed(walker, outer));
  return member(owner, typeNameIn(node)?.text ?? "", Space.type);
}

export const readTypeArguments = (walker: Walker, node: SyntaxNode | undefined): Term[] =>
  walker.readAll(partsOf(childOfType(node, "type_arguments")));

export function readTypeParameters(walker: Walker, node: SyntaxNode): void {
  const parameters = partsOf(childOfType(node, "type_parameters")).map((parameter) => ({
    declaration: walker.facts.typeParameter(childOfType(parameter, "type_identifier"), parameter),
    bounds: partsOf(childOfType(parameter, "type_bound")),
  }));
  for (const { declaration, bounds } of parameters) declaration.bases = walker.readAll(bounds);
}

/** Wraps a type once for each `[]`. */
export const withDimensions = (type: Term, dimensions: SyntaxNode | undefined): Term =>
  (dimensions?.text.match(/\[/g) ?? []).reduce((item) => builtin("@Array", item), type);

export const typeReaders: Readers<Walker> = {
  ...forTypes<Walker>("type_identifier scoped_type_identifier generic_type", (walker, node) => {
    const type = walker.facts.site("references", typeNameIn(node) ?? node, typeNamed(walker, node));
    return instance(type, readTypeArguments(walker, node));
  }),
  ...forTypes<Walker>("integral_type floating_point_type boolean_type void_type", (_, node) => builtin(node.text)),
  array_type: (walker, node) => withDimensions(walker.read(node.child("element")), node.child("dimensions")),
  ...forTypes<Walker>("wildcard annotated_type", (walker, node) => walker.readAll(partsOf(node)).at(-1)),
  ...forTypes<Walker>("annotation marker_annotation", (walker, node) => {
    const name = node.child("name");
    if (name?.type === "identifier") walker.facts.mention(name, Space.type);
    walker.read(node.child("arguments"));
  }),
  element_value_pair: (walker, node) => walker.read(node.child("value")),
};
