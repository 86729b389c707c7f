import { type Declaration, Flag, methodSetName, Space, type Term } from "../../facts/model";
import { fieldsOf, firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, declared, instance, signature, tuple, unknown } from "../../facts/terms";
import { forTypes, passThrough, type Readers, type Walker } from "../../facts/walker";
import { contractKey, contractsScope } from "../../resolve/overrides";

/** A parameter list with one entry for each parameter, though several names may share a type. */
const parametersIn = (list: SyntaxNode | undefined) =>
  partsOf(list).flatMap((node) => {
    const names = fieldsOf(node, "name");
    return (names.length > 0 ? names : [undefined]).map((name) => ({ name, node }));
  });

function readParameters(walker: Walker, list: SyntaxNode | undefined): Term[] {
  const types = new Map(partsOf(list).map((node) => [node, walker.read(node.child("type"))]));
  return parametersIn(list).map(({ name, node }) => {
    const type = types.get(node) ?? unknown;
    if (name)
      walker.facts.locals.variable(name.text, node.type.startsWith("variadic") ? builtin("@Slice", type) : type);
    return type;
  });
}

/** Reads parameters and results, and binds their names in the current block. */
export function readSignature(walker: Walker, node: SyntaxNode): { parameters: Term[]; type: Term } {
  const parameters = readParameters(walker, node.child("parameters"));
  const result = node.child("result");
  if (result?.type !== "parameter_list") return { parameters, type: walker.read(result) };
  const results = readParameters(walker, result);
  return { parameters, type: results.length === 1 ? (results[0] ?? unknown) : tuple(results) };
}

/** A signature as text that is the same in every package, which is how a method is matched with an interface's. */
export function shapeOf(node: SyntaxNode): string {
  const typesOf = (list: SyntaxNode | undefined) =>
    list?.type === "parameter_list"
      ? parametersIn(list).map(({ node }) => (node.type.startsWith("variadic") ? "…" : "") + node.child("type")?.text)
      : (list?.text ?? "");
  return `(${typesOf(node.child("parameters"))})${typesOf(node.child("result"))}`
    .replace(/\w+\.|(?<=[(,] ?)\w+ (?=[\w*[])|\s/g, "")
    .replaceAll("interface{}", "any");
}

export function readTypeParameters(walker: Walker, node: SyntaxNode): void {
  const parameters = parametersIn(node.child("type_parameters"));
  const declarations = parameters.map(({ name, node }) => walker.facts.typeParameter(name, node));
  for (const [at, declaration] of declarations.entries())
    declaration.bases = [walker.read(parameters[at]?.node.child("type"))];
}

/** The identifier in a type such as `*pkg.Name[T]`. */
export function typeNameIn(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (!node || node.type === "type_identifier") return node;
  return typeNameIn(node.child("name") ?? node.child("type") ?? firstPart(node));
}

function readStruct(walker: Walker, node: SyntaxNode, owner: Declaration): void {
  const { facts } = walker;
  const flags = owner.kind === "object" ? Flag.hidden : 0;
  for (const field of partsOf(firstPart(node))) {
    const names = fieldsOf(field, "name");
    const written = field.child("type");
    const type = names.length > 0 ? walker.read(written) : facts.asSupertype(() => walker.read(written));
    for (const name of names) facts.declare("field", name, field, { type, flags });
    if (names.length > 0) continue;
    facts.declare("field", typeNameIn(written) ?? "", field, { type, flags: Flag.hidden });
    owner.bases = [...owner.bases, type];
  }
}

function readInterface(walker: Walker, node: SyntaxNode, owner: Declaration): void {
  const { facts } = walker;
  const anchors: string[] = [];
  for (const part of partsOf(node)) {
    const name = part.child("name");
    if (part.type === "method_elem" && name) {
      const method = facts.declare("method", name, part, { flags: Flag.bodiless });
      Object.assign(
        method,
        facts.inBody(method, () => readSignature(walker, part)),
      );
      method.shape = shapeOf(part);
      facts.publish(method, [owner.inner, methodSetName]);
      anchors.push(contractKey(method));
    } else if (partsOf(part).length === 1) {
      owner.bases = [...owner.bases, facts.asSupertype(() => walker.read(firstPart(part)))];
    } else walker.readChildren(part);
  }
  // One key is enough to find the interface from a type that has all its methods, and the longest is likely the rarest.
  const [anchor = typeNameIn(firstPart(node))?.text] = anchors.sort((a, b) => b.length - a.length);
  if (anchor && owner.kind === "interface") facts.publish(owner, [contractsScope(facts.family), anchor]);
}

export function readMembers(walker: Walker, node: SyntaxNode, owner: Declaration): void {
  (node.type === "struct_type" ? readStruct : readInterface)(walker, node, owner);
}

function readUnnamedType(walker: Walker, node: SyntaxNode): Term {
  if (/^\w+\s*{\s*}$/.test(node.text)) return node.type === "struct_type" ? builtin("struct") : unknown;
  const object = walker.facts.declare("object", "", node);
  walker.facts.inMembers(object, () => readMembers(walker, node, object));
  return declared(object);
}

export const typeReaders: Readers<Walker> = {
  type_identifier: ({ facts }, node) => (node.text === "any" ? unknown : instance(facts.mention(node, Space.type))),
  qualified_type({ facts }, node) {
    const owner = facts.name(node.child("package")?.text ?? "", Space.qualifier);
    return instance(facts.mentionMember(owner, node.child("name"), Space.type));
  },
  generic_type(walker, node) {
    const [type = unknown] = walker.read(node.child("type")).operands;
    return instance(type, walker.readAll(partsOf(node.child("type_arguments"))));
  },
  ...forTypes("pointer_type parenthesized_type", passThrough),
  ...forTypes<Walker>("type_elem type_constraint", (walker, node) => walker.readAll(partsOf(node))[0]),
  ...forTypes<Walker>("slice_type array_type implicit_length_array_type", (walker, node) => {
    walker.read(node.child("length"));
    return builtin("@Slice", walker.read(node.child("element")));
  }),
  map_type: (walker, node) => builtin("@Map", walker.read(node.child("key")), walker.read(node.child("value"))),
  channel_type: (walker, node) => builtin("@Channel", walker.read(node.child("value"))),
  function_type(walker, node) {
    const { type, parameters } = walker.facts.locals.inBlock(() => readSignature(walker, node));
    return signature(type, parameters);
  },
  ...forTypes("struct_type interface_type", readUnnamedType),
};
