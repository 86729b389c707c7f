/** Reads types, type parameters and attributes. */
import { type Declaration, Space, type Term } from "../../facts/model";
import { childOfType, firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import {
  apply,
  builtin,
  classOf,
  instance,
  member,
  moduleNamed,
  signature,
  term,
  tuple,
  unknown,
} from "../../facts/terms";
import { forTypes, type Readers, type Walker } from "../../facts/walker";
import { isValueType, keywordOfType } from "./library";

/** `Box` and `Box<T>` are different types, so a generic type is filed under a name that counts its parameters. */
export const withArity = (name: string, arity: number): string => (arity > 0 ? `${name}\`${arity}` : name);

/** An identifier without the `@` that lets it be a keyword. */
export const nameOf = (node: SyntaxNode | undefined): string => node?.text.replace(/^@/, "") ?? "";

const lastPart = (node: SyntaxNode) => (node.type.endsWith("qualified_name") ? (node.child("name") ?? node) : node);

/** The token that names a type such as `A.B<T>`. */
export function typeNameIn(node: SyntaxNode | undefined): SyntaxNode | undefined {
  const last = node && lastPart(node);
  return last?.type === "generic_name" ? firstPart(last) : last;
}

const typeArgumentList = (node: SyntaxNode | undefined) => childOfType(node && lastPart(node), "type_argument_list");

export const readTypeArguments = (walker: Walker, node: SyntaxNode | undefined): Term[] =>
  partsOf(typeArgumentList(node)).map((argument) => readType(walker, argument));

/** The name under which a written type is found. Commas are counted, since `typeof(Map<,>)` writes no arguments. */
export function lookupName(node: SyntaxNode): string {
  const list = typeArgumentList(node);
  return withArity(nameOf(typeNameIn(node)), list ? list.children.filter(({ type }) => type === ",").length + 1 : 0);
}

/** What a type's name denotes, with its type arguments. The last name gets no edge. A `using` does not see its peers. */
export function typeNamed(walker: Walker, node: SyntaxNode, isInUsing = false, suffix = ""): Term {
  const { facts } = walker;
  if (!/^(?:identifier|\w+_name)$/.test(node.type)) return classOf(walker.read(node));
  const qualifier = node.child("qualifier");
  let name = lookupName(node).replace(/`|$/, `${suffix}$&`);
  let type: Term;
  if (qualifier) {
    const owner = typeNamed(walker, qualifier, isInUsing);
    facts.site("references", typeNameIn(qualifier) ?? qualifier, genericOf(owner));
    // The library's description knows its types by their plain names.
    if (/^(?:global::)?System\.(?:Collections|Threading|Linq)\b/.test(node.text)) name = name.replace(/`.*/, "");
    type = member(owner, name, Space.type);
  } else if (node.type === "alias_qualified_name") type = member(moduleNamed("", facts.file), name, Space.type);
  else if (isInUsing) type = term("ownName", [], name, Space.type, facts.owner);
  else type = facts.name(name, Space.type);
  return apply(type, readTypeArguments(walker, node));
}

/** A type without the type arguments that were applied to it. */
export const genericOf = (type: Term): Term => (type.op === "apply" ? (type.operands[0] ?? type) : type);

function nullable(type: Term): Term {
  const plain = type.op === "instance" ? type.operands[0] : type;
  const name = keywordOfType(plain?.name ?? "");
  return isValueType(name) ? builtin(`@${name}`) : type;
}

/** Reads a type as the annotation of a value. The standard delegates become function types. */
export function readType(walker: Walker, node: SyntaxNode | undefined): Term {
  if (!node || node.type === "implicit_type" || node.text === "dynamic") return unknown;
  if (!/^(?:identifier|\w+_name)$/.test(node.type)) return walker.read(node);
  const type = typeNamed(walker, node);
  const generic = walker.facts.site("references", typeNameIn(node) ?? node, genericOf(type));
  const typeArguments = type.op === "apply" ? type.operands.slice(1) : [];
  const [first] = typeArguments;
  const name = typeNameIn(node)?.text;
  if (first && name === "Func") return signature(typeArguments.at(-1) ?? unknown, typeArguments.slice(0, -1));
  if (first && (name === "Action" || name === "Predicate")) return signature(builtin(""), typeArguments);
  if (first && name === "Expression") return first;
  if (first && name === "Nullable") return nullable(first);
  return instance(generic, typeArguments);
}

export const typeParametersIn = (node: SyntaxNode): SyntaxNode[] => partsOf(childOfType(node, "type_parameter_list"));

export function readTypeParameters(walker: Walker, node: SyntaxNode): void {
  const parameters = typeParametersIn(node).map((one) => walker.facts.typeParameter(one.child("name"), one));
  for (const clause of node.children.filter(({ type }) => type === "type_parameter_constraints_clause")) {
    const [name, ...constraints] = partsOf(clause);
    const bounds = constraints.flatMap((one) => (one.child("type") ? [readType(walker, one.child("type"))] : []));
    const parameter = parameters.find((one) => one.name === name?.text);
    if (parameter) parameter.bases = bounds;
  }
  // With no bound it has the members of `object` and nothing else.
  for (const parameter of parameters) if (parameter.bases.length === 0) parameter.bases = [builtin("object")];
}

/** The attributes that only speak to the compiler or to tools, and so cause no call. */
const passiveAttribute =
  /^(?:Obsolete|SuppressMessage|UnconditionalSuppressMessage|MethodImpl|Conditional|Debugger\w+|EditorBrowsable|CLSCompliant|Pure|Flags|Requires\w+Code|\w*Null\w*|DoesNotReturn\w*|ExcludeFromCodeCoverage|AttributeUsage)(?:Attribute)?$/;

/** Reads the attributes on a node. `[Route]` names the class `RouteAttribute`, or else `Route`. */
export function readAttributes(walker: Walker, node: SyntaxNode, bearer?: Declaration): void {
  const { facts } = walker;
  const lists =
    node.type === "global_attribute" ? [node] : node.children.filter(({ type }) => type === "attribute_list");
  for (const attribute of lists.flatMap(partsOf)) {
    const name = attribute.child("name");
    const token = typeNameIn(name);
    if (!name || !token) continue;
    const type = genericOf(typeNamed(walker, name, false, token.text.endsWith("Attribute") ? "" : "Attribute"));
    const written = partsOf(childOfType(attribute, "attribute_argument_list"));
    const args = written.flatMap((argument) => {
      const value = walker.read(partsOf(argument).at(-1));
      if (!childOfType(argument, "=")) return [value];
      facts.asTarget("write", () => facts.mentionMember(instance(type), argument.child("name")));
      return [];
    });
    facts.site("references", token, type);
    facts.implicitCall(token, type, args);
    if (bearer && !passiveAttribute.test(token.text)) facts.annotate(bearer, token, type);
  }
}

export const typeReaders: Readers<Walker> = {
  ...forTypes("qualified_name alias_qualified_name", readType),
  predefined_type: (_, node) => builtin(node.text),
  nullable_type: (walker, node) => nullable(readType(walker, node.child("type"))),
  ...forTypes<Walker>("ref_type scoped_type", (walker, node) => readType(walker, node.child("type"))),
  pointer_type: (walker, node) => builtin("@Array", readType(walker, node.child("type"))),
  array_type(walker, node) {
    walker.readChildren(node.child("rank"));
    return builtin("@Array", readType(walker, node.child("type")));
  },
  tuple_type: (walker, node) => tuple(partsOf(node).map((item) => readType(walker, item.child("type")))),
  global_attribute: (walker, node) => readAttributes(walker, node),
};
