import { type Declaration, Space, type Term } from "../../facts/model";
import { childOfType, firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import { all, builtin, call, declared, instance, member, none, tuple, union, unknown } from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import { awaited } from "./expressions";
import type { ScriptWalker } from "./script";

/** Generic types that keep the members of their first argument. */
const transparent = new Set("Partial Required Readonly NonNullable Omit Pick Exclude Extract NoInfer".split(" "));

export function readTypeName(walker: ScriptWalker, node: SyntaxNode | undefined): Term {
  if (!node) return unknown;
  const name = node.child("name") ?? node.child("property");
  if (!name) return walker.facts.mention(node, Space.type);
  const owner = readTypeName(walker, node.child("module") ?? node.child("object"));
  return walker.facts.site("references", name, member(owner, name.text, Space.type));
}

export const readTypeArguments = (walker: ScriptWalker, node: SyntaxNode): Term[] =>
  walker.readAll(partsOf(node.child("type_arguments")));

export function readTypeParameters(walker: ScriptWalker, node: SyntaxNode): Term[] {
  return partsOf(node.child("type_parameters")).map((parameter) => {
    const declaration: Declaration = walker.facts.declare("typeParameter", parameter.child("name") ?? "", parameter);
    const bound = parameter.child("constraint");
    if (bound) declaration.bases = [walker.read(bound)];
    walker.read(parameter.child("value"));
    return declared(declaration);
  });
}

function readGenericType(walker: ScriptWalker, node: SyntaxNode): Term {
  const name = node.child("name");
  const type = readTypeName(walker, name);
  const args = readTypeArguments(walker, node);
  const [first = unknown] = args;
  if (transparent.has(name?.text ?? "")) return first;
  if (name?.text === "ReturnType") return call(first);
  if (name?.text === "InstanceType") return instance(first);
  return name?.text === "Awaited" ? awaited(first) : instance(type, args);
}

/** The type in a JSDoc tag, where it is a plain name, perhaps in a list or a promise. */
export function documentedType(walker: ScriptWalker, written: string | undefined): Term | undefined {
  const text = written?.replace(/^[?!]|=$|\s*\|\s*(null|undefined)/g, "").trim();
  if (!text) return undefined;
  const [, wrapper, wrapped, listed] = /^(?:(Array|Promise)\.?<(.+)>|(.+)\[\])$/.exec(text) ?? [];
  if (wrapped ?? listed) return builtin(wrapper ?? "Array", documentedType(walker, wrapped ?? listed) ?? unknown);
  if (/^(string|number|boolean)$/i.test(text)) return builtin(text.toLowerCase());
  return /^[A-Z]\w+$/.test(text) && !/^(Object|Function|Any)$/.test(text)
    ? instance(walker.typeNamed(text))
    : undefined;
}

function readLookupType(walker: ScriptWalker, node: SyntaxNode): Term {
  const [owner, key] = partsOf(node);
  const type = walker.read(owner);
  walker.read(key);
  const name = /^["'](\w+)["']$/.exec(key?.text ?? "")?.[1];
  return member(type, name ?? "@index");
}

export const typeReaders: Readers<ScriptWalker> = {
  ...forTypes<ScriptWalker>(
    "type_annotation opting_type_annotation omitting_type_annotation parenthesized_type readonly_type constraint optional_type default_type",
    (walker, node) => walker.read(firstPart(node)),
  ),
  ...forTypes<ScriptWalker>("type_identifier nested_type_identifier", (walker, node) =>
    instance(readTypeName(walker, node)),
  ),
  generic_type: readGenericType,
  predefined_type: (_, { text }) =>
    /^(any|unknown|object)$/.test(text) ? unknown : /^(void|never)$/.test(text) ? none : builtin(text),
  literal_type: (walker, node) => walker.read(firstPart(node)),
  array_type: (walker, node) => builtin("Array", walker.read(firstPart(node))),
  tuple_type: (walker, node) => tuple(partsOf(node).map((item) => walker.read(item.child("type") ?? item))),
  union_type: (walker, node) => union(walker.readAll(partsOf(node))),
  intersection_type: (walker, node) => all(walker.readAll(partsOf(node))),
  this_type: (walker) => walker.self,
  type_query(walker, node) {
    const value = firstPart(node);
    if (value?.type !== "identifier") return walker.read(value);
    return walker.facts.site("references", value, walker.nameOf(value), "type");
  },
  lookup_type: readLookupType,
  infer_type: (walker, node) => {
    const name = childOfType(node, "type_identifier");
    if (name) walker.facts.locals.bind(name.text, unknown, "type");
  },
  mapped_type_clause: (walker, node) => {
    walker.read(node.child("type"));
    walker.facts.locals.bind(node.child("name")?.text ?? "", unknown, "type");
  },
  conditional_type: (walker, node) => walker.facts.locals.inBlock(() => walker.readChildren(node)),
};
