/** Reads types, and the variables of types and of functions. */
import { type Declaration, type DeclarationKind, Flag, type Term } from "../../facts/model";
import { childOfType, hasChild, type SyntaxNode } from "../../facts/syntax";
import { builtin, classOf, declared, instance, signature, unknown } from "../../facts/terms";
import { forTypes, type Readers, type Walker } from "../../facts/walker";
import { invoke } from "./calls";
import { modifiersOf, parametersIn, readParameters } from "./functions";
import { partsName } from "./namespaces";
import { bindNames } from "./patterns";
import { firstOperand, operandsOf } from "./syntax";
import { nameOf, readAttributes, readType, readTypeParameters, typeNameIn, typeParametersIn, withArity } from "./types";

/** A text that is the same for every part of a type, in whatever file. */
function fullNameOf({ kind, name, inner, parent, typeParameters }: Declaration): string {
  return parent && kind !== "module"
    ? `${fullNameOf(parent)}/${withArity(name, typeParameters.length)}`
    : String(inner);
}

function declareType({ facts }: Walker, kind: DeclarationKind, node: SyntaxNode): Declaration {
  const modifiers = modifiersOf(node);
  const type = facts.declare(kind, node.child("name") ?? "", node, {
    flags: modifiers.includes("file") ? Flag.private : 0,
  });
  const name = withArity(type.name, typeParametersIn(node).length);
  if (name !== type.name && type.scope !== undefined) {
    facts.publish(type, [type.scope, name]);
    type.scope = undefined;
  }
  if (modifiers.includes("partial")) {
    type.inner = `${fullNameOf(facts.owner)}/${name}`;
    facts.publish(type, [type.inner, partsName]);
  }
  return type;
}

/** The parameters of a primary constructor are in scope throughout the type. A record makes properties of them. */
function readPrimaryConstructor(walker: Walker, node: SyntaxNode, list: SyntaxNode): void {
  const { facts } = walker;
  const parameters = parametersIn(list);
  const primary = facts.declare("constructor", node.child("name") ?? "", list, { flags: Flag.hidden });
  if (node.type !== "record_declaration") return void readParameters(walker, parameters, primary);
  const types = facts.locals.inBlock(() => readParameters(walker, parameters, primary));
  for (const [at, { name, node: parameter }] of parameters.entries()) {
    if (name) facts.declare("field", name, parameter, { type: types[at], flags: Flag.getter });
  }
}

function readBases(walker: Walker, list: SyntaxNode | undefined): Term[] {
  const { facts } = walker;
  const written = operandsOf(list).filter(({ type }) => type !== "argument_list");
  const types = written.map((base) => (base.type === "primary_constructor_base_type" ? firstOperand(base) : base));
  const bases = facts.outsideOwner(() => types.map((type) => facts.asSupertype(() => readType(walker, type))));
  const args = childOfType(list, "argument_list") ?? childOfType(written[0], "argument_list");
  if (args) invoke(walker, typeNameIn(types[0]), classOf(bases[0] ?? unknown), args);
  return bases;
}

function readTypeDeclaration(walker: Walker, node: SyntaxNode): void {
  const kind =
    node.type === "enum_declaration" ? "enum" : node.type === "interface_declaration" ? "interface" : "class";
  const type = declareType(walker, kind, node);
  walker.facts.inMembers(type, () => {
    readAttributes(walker, node, type);
    readTypeParameters(walker, node);
    const parameters = childOfType(node, "parameter_list");
    if (parameters) readPrimaryConstructor(walker, node, parameters);
    type.bases = kind === "enum" ? [builtin("Enum")] : readBases(walker, childOfType(node, "base_list"));
    walker.readChildren(node.child("body"));
  });
}

function readDelegate(walker: Walker, node: SyntaxNode): void {
  const delegate = declareType(walker, "type", node);
  walker.facts.inBody(delegate, () => {
    readTypeParameters(walker, node);
    delegate.type = signature(
      readType(walker, node.child("type")),
      readParameters(walker, parametersIn(node.child("parameters"))),
    );
  });
}

const declaratorsIn = (node: SyntaxNode | undefined) =>
  operandsOf(node).filter(({ type }) => type === "variable_declarator");
const initialValueOf = (declarator: SyntaxNode) =>
  hasChild(declarator, "=") ? operandsOf(declarator).at(-1) : undefined;

function readFields(walker: Walker, node: SyntaxNode): void {
  const { facts } = walker;
  const variables = childOfType(node, "variable_declaration");
  const isStatic = modifiersOf(node).some((word) => word === "static" || word === "const");
  // An event can implement that of an interface, as a property can.
  const flags = (isStatic ? Flag.static : 0) | (node.type === "event_field_declaration" ? Flag.getter : 0);
  for (const declarator of declaratorsIn(variables)) {
    const field = facts.declare("field", declarator.child("name") ?? "", node, { flags });
    facts.inBody(field, () => {
      readAttributes(walker, node, field);
      field.type = readType(walker, variables?.child("type"));
      walker.read(initialValueOf(declarator), field.type);
    });
  }
}

function readLocals(walker: Walker, node: SyntaxNode): void {
  const written = node.child("type");
  const type = written?.type === "implicit_type" ? undefined : readType(walker, written);
  // `using` disposes of its variables when their scope ends.
  const disposal = hasChild(node.parent, "using") && (hasChild(node.parent, "await") ? "DisposeAsync" : "Dispose");
  for (const declarator of declaratorsIn(node)) {
    const initial = walker.read(initialValueOf(declarator), type);
    bindNames(walker, firstOperand(declarator), type ?? initial);
    if (disposal) walker.facts.implicitMethod(declarator, type ?? initial, disposal);
  }
}

export const declarationReaders: Readers<Walker> = {
  ...forTypes(
    "class_declaration struct_declaration record_declaration interface_declaration enum_declaration",
    readTypeDeclaration,
  ),
  delegate_declaration: readDelegate,
  enum_member_declaration(walker, node) {
    const { facts } = walker;
    const name = node.child("name");
    const options = { type: instance(declared(facts.owner)), flags: Flag.static };
    const constant = facts.declare("field", { text: nameOf(name), startLine: (name ?? node).startLine }, node, options);
    facts.inBody(constant, () => {
      readAttributes(walker, node);
      walker.read(node.child("value"));
    });
  },
  ...forTypes("field_declaration event_field_declaration", readFields),
  variable_declaration: readLocals,
};
