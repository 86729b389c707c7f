import { type Declaration, Flag, methodSetName, Space, type Term } from "../../facts/model";
import { childOfType, fieldsOf, firstPart, partsOf, type SyntaxNode, unquoted } from "../../facts/syntax";
import { builtin, instance, itemOf, moduleNamed, self, signature } from "../../facts/terms";
import { forTypes, type Readers, skip, Walker } from "../../facts/walker";
import { unnamedImports } from "./packages";
import { readMembers, readSignature, readTypeParameters, shapeOf, typeNameIn } from "./types";

export class GoWalker extends Walker {
  /** The flags of every declaration in the file. */
  fileFlags = 0;
  /** The type of the last declaration that had a value. */
  constantType: SyntaxNode | undefined;
}

function readImport({ facts }: GoWalker, node: SyntaxNode): void {
  const [path, name] = [node.child("path"), node.child("name")];
  if (!path) return;
  const specifier = unquoted(path);
  const type = facts.site(
    "imports",
    { text: specifier, startLine: path.startLine },
    moduleNamed(specifier, facts.file),
  );
  const guess = /(?:go-)?(\w+)(?:-go|\.go|[./]v\d+)*$/.exec(specifier.replace(/\/v\d+$/, ""))?.[1] ?? "";
  if (name?.text === ".") facts.declare("alias", "*", node, { type });
  else {
    const alias = facts.declare("alias", name ?? guess, node, { type, scope: facts.file.id });
    if (!name) facts.publish(alias, [facts.file.id, unnamedImports]);
  }
}

function readFunction(walker: GoWalker, node: SyntaxNode, declaration: Declaration, receiver?: [string, Term]): void {
  walker.facts.inBody(declaration, () => {
    readTypeParameters(walker, node);
    if (receiver) walker.facts.locals.variable(...receiver);
    Object.assign(declaration, readSignature(walker, node));
    walker.read(node.child("body"));
  });
}

function readMethod(walker: GoWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const receiver = firstPart(node.child("receiver"));
  const written = receiver?.child("type");
  const [typeName, name] = [typeNameIn(written), node.child("name")];
  if (!typeName || !name) return;
  const extension = facts.extension(typeName.text, node);
  facts.inMembers(extension, () => {
    const generic = childOfType(written, "generic_type") ?? written;
    for (const parameter of partsOf(generic?.child("type_arguments"))) facts.typeParameter(parameter, parameter);
    const type = facts.name(typeName.text, Space.type);
    extension.type = instance(
      type,
      extension.typeParameters.map((parameter) => instance(parameter)),
    );
    const method = facts.declare("method", name, node, { flags: walker.fileFlags | Flag.explicitSelf });
    method.shape = shapeOf(node);
    facts.publish(method, [extension.inner, methodSetName]);
    facts.inBody(method, () => facts.site("references", typeName, type));
    readFunction(walker, node, method, [receiver?.child("name")?.text ?? "_", self(extension)]);
  });
}

function readTypeSpec(walker: GoWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const [name, written] = [node.child("name"), node.child("type")];
  if (!name || !written) return;
  const kind = written.type === "struct_type" ? "class" : written.type === "interface_type" ? "interface" : "type";
  const declaration = facts.declare(kind, name, node, { flags: walker.fileFlags });
  facts.inMembers(declaration, () => {
    readTypeParameters(walker, node);
    if (kind !== "type") readMembers(walker, written, declaration);
    else if (node.type === "type_alias") declaration.type = walker.read(written);
    else declaration.bases = [walker.read(written)];
  });
}

/** The value of the name at a position, where one expression may give several. */
export function valueAt(values: readonly Term[], nodes: readonly SyntaxNode[], position: number, count: number) {
  const [only] = values;
  const isSpread = only && values.length === 1 && count > 1 && nodes[0]?.type === "call_expression";
  return isSpread ? itemOf(only, position) : (values[position] ?? builtin("bool"));
}

/** Declares `f := func() {}` as a function, so that calls of it are not calls through an unknown value. */
export function declareClosure(walker: GoWalker, name: SyntaxNode, literal: SyntaxNode): void {
  const { facts } = walker;
  const outer = facts.locals.current(name.text);
  const declaration = facts.declare("function", name, literal, { flags: walker.fileFlags });
  facts.locals.inBlock(() => {
    // The new name is not yet in scope inside its own value.
    if (outer && literal.parent?.parent?.type !== "assignment_statement") facts.locals.bind(name.text, outer);
    readFunction(walker, literal, declaration);
  });
}

function readValueSpec(walker: GoWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const [names, nodes] = [fieldsOf(node, "name"), partsOf(node.child("value"))];
  // A constant with no value repeats the one before it, type and all.
  if (nodes.length > 0) walker.constantType = node.child("type");
  const repeated = node.type === "const_spec" && nodes.length === 0 ? walker.constantType : undefined;
  const read = () => {
    const type = node.child("type")
      ? walker.read(node.child("type"))
      : repeated && instance(facts.name(repeated.text, Space.type));
    const values = nodes.map((value) => walker.read(value, type));
    return names.map((_, at) => type ?? valueAt(values, nodes, at, names.length));
  };
  if (facts.isLocal) {
    for (const [at, type] of read().entries()) facts.locals.variable(names[at]?.text ?? "_", type);
    return;
  }
  const variables = names.map((name) =>
    facts.declare("variable", name, node, { flags: walker.fileFlags | (name.text === "_" ? Flag.hidden : 0) }),
  );
  const types = facts.inBody(variables[0] ?? facts.file, read);
  for (const [at, variable] of variables.entries()) variable.type = types[at];
}

export const declarationReaders: Readers<GoWalker> = {
  package_clause: skip,
  import_spec: readImport,
  function_declaration(walker, node) {
    const flags = walker.fileFlags | (node.child("body") ? 0 : Flag.bodiless);
    readFunction(walker, node, walker.facts.declare("function", node.child("name") ?? "", node, { flags }));
  },
  method_declaration: readMethod,
  func_literal: (walker, node) =>
    walker.facts.locals.inBlock(() => {
      const { type, parameters } = readSignature(walker, node);
      walker.read(node.child("body"));
      return signature(type, parameters);
    }),
  ...forTypes("type_spec type_alias", readTypeSpec),
  ...forTypes("var_spec const_spec", readValueSpec),
};
