/** Reads methods, constructors, operators, properties and local functions. */
import { type Declaration, Flag, type Term } from "../../facts/model";
import { childOfType, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { classOf, named, parameterOf, self, superOf, unknown } from "../../facts/terms";
import { forTypes, type Readers, type Walker } from "../../facts/walker";
import { invoke } from "./calls";
import { keywordOfType } from "./library";
import { extensionsScope } from "./namespaces";
import { nameOf, readAttributes, readType, readTypeParameters, withArity } from "./types";

export const modifiersOf = (node: SyntaxNode): string[] =>
  node.children.filter(({ type }) => type === "modifier").map(({ text }) => text);

interface Parameter {
  node: SyntaxNode;
  name: SyntaxNode | undefined;
  type: SyntaxNode | undefined;
  initial: SyntaxNode | undefined;
  isRest: boolean;
}

/** The grammar gives a `params` parameter no node of its own, so its parts are children of the list. */
export function parametersIn(list: SyntaxNode | undefined): Parameter[] {
  const nodes = partsOf(list).filter(({ type }) => type === "parameter");
  if (list && hasChild(list, "params")) nodes.push(list);
  return nodes.map((node) => ({
    node,
    name: node.child("name"),
    type: node.child("type"),
    initial: hasChild(node, "=") ? partsOf(node).at(-1) : undefined,
    isRest: node === list,
  }));
}

/** A parameter's type as text that is the same in a method and in its override. */
function shapeOf({ node, type }: Parameter): string {
  const plain = (type?.text ?? "").replace(/<.*>|\(.*\)|\w+(?:\.|::)|\s/gs, "").replace(/^\w+/, keywordOfType);
  // On a class, `?` is only an annotation. The capitalised value types that are often overloaded so keep theirs.
  const kept = /^(?!string|object)(?:[a-z]|DateTime|Guid|TimeSpan)/.test(plain) ? plain : plain.replaceAll("?", "");
  return modifiersOf(node).some((word) => word === "ref" || word === "out") ? `${kept}&` : kept;
}

/** Reads parameters into a function, and binds their names. One with no type takes it from the `wanted` delegate. */
export function readParameters(walker: Walker, written: Parameter[], into?: Declaration, wanted?: Term): Term[] {
  const types = written.map(({ node, name, type, initial }, at) => {
    readAttributes(walker, node);
    const value = type ? readType(walker, type) : parameterOf(wanted, at);
    walker.read(initial, value);
    walker.facts.locals.variable(nameOf(name), value);
    return value;
  });
  if (!into) return types;
  into.parameters = written.map(({ name, isRest }, at) => {
    const type = types[at] ?? unknown;
    const item = type.op === "builtin" ? type.operands[0] : type.operands[1];
    return named(nameOf(name), isRest ? (item ?? unknown) : type);
  });
  into.required = written.filter(({ initial, isRest }) => !initial && !isRest).length;
  into.flags |= written.at(-1)?.isRest ? Flag.variadic : 0;
  into.shape = withArity(written.map(shapeOf).join(), into.typeParameters.length);
  return types;
}

function flagsOf({ facts }: Walker, node: SyntaxNode): number {
  const modifiers = modifiersOf(node);
  const isOpen =
    facts.owner.kind === "interface" || modifiers.some((word) => /^(?:virtual|abstract|override)$/.test(word));
  const isExplicit = hasChild(node, "explicit_interface_specifier");
  const overrides = isExplicit || modifiers.includes("override");
  // A method that is not virtual cannot be overridden, but a public one can still implement an interface.
  const isClosed = !isOpen && !isExplicit && (modifiers.includes("static") || !modifiers.includes("public"));
  return (
    (modifiers.includes("static") ? Flag.static : 0) | (isClosed ? Flag.final : 0) | (overrides ? Flag.overrides : 0)
  );
}

function declareMember(walker: Walker, kind: Declaration["kind"], name: string, node: SyntaxNode, flags: number) {
  const token = node.child("name") ?? childOfType(node, "this") ?? childOfType(node, "operator") ?? node;
  const body = node.child("body") ?? node.child("accessors") ?? node.child("value");
  const declaration = walker.facts.declare(kind, { text: name, startLine: token.startLine }, node, {
    flags: flags | flagsOf(walker, node),
    body,
  });
  const contract = childOfType(node, "explicit_interface_specifier");
  // `void IDoor.Open()` can be called only through the interface.
  if (contract) declaration.scope = undefined;
  walker.facts.inBody(declaration, () => {
    readAttributes(walker, node, declaration);
    readType(walker, firstPart(contract));
  });
  return declaration;
}

/** What `return` must give. An `async` function returns what its task holds. */
const returnedBy = (node: SyntaxNode, type: Term) =>
  modifiersOf(node).includes("async") ? (type.operands[1] ?? unknown) : type;

function readCode(walker: Walker, body: SyntaxNode | undefined, wanted: Term): void {
  walker.returnsOf(wanted, () => walker.read(body, wanted));
}

function readConstructorChain(walker: Walker, node: SyntaxNode, type: Declaration): void {
  const chain = childOfType(node, "constructor_initializer");
  const keyword = childOfType(chain, "this") ?? childOfType(chain, "base");
  const callee = classOf(keyword?.type === "this" ? self(type) : superOf(type));
  if (keyword) invoke(walker, keyword, callee, childOfType(chain, "argument_list"));
  else walker.facts.implicitCall({ text: "base", startLine: (node.child("name") ?? node).startLine }, callee);
}

function readFunction(walker: Walker, node: SyntaxNode, declaration: Declaration): void {
  walker.facts.inBody(declaration, () => {
    // In `extension(string text) { … }`, every member takes the block's receiver first.
    const block = node.parent?.type === "extension_body" ? node.parent.parent : undefined;
    const receiver = childOfType(block, "receiver_parameter");
    const parameters = parametersIn(node.child("parameters"));
    if (block) readTypeParameters(walker, block);
    readTypeParameters(walker, node);
    const takesReceiver = receiver !== undefined && !modifiersOf(node).includes("static");
    if (takesReceiver) {
      parameters.unshift({
        node: receiver,
        name: receiver.child("name"),
        type: receiver.child("type"),
        initial: undefined,
        isRest: false,
      });
    }
    if (takesReceiver || (parameters[0] && modifiersOf(parameters[0].node).includes("this"))) {
      walker.facts.publish(declaration, [extensionsScope, declaration.name]);
    }
    declaration.type = readType(walker, node.child("returns") ?? node.child("type"));
    readParameters(walker, parameters, declaration);
    if (declaration.kind === "constructor" && declaration.parent)
      readConstructorChain(walker, node, declaration.parent);
    readCode(walker, node.child("body"), returnedBy(node, declaration.type));
  });
}

function nameOfMethod(node: SyntaxNode): string {
  if (node.type === "operator_declaration") return `operator${node.child("operator")?.text}`;
  if (node.type === "conversion_operator_declaration") return `operator ${node.child("type")?.text}`;
  return `${node.type === "destructor_declaration" ? "~" : ""}${nameOf(node.child("name"))}`;
}

function readMethod(walker: Walker, node: SyntaxNode): void {
  const modifiers = modifiersOf(node);
  const isConstructor = node.type === "constructor_declaration";
  // A static constructor runs by itself, so no `new` may find it.
  const isInitialiser = isConstructor && modifiers.includes("static");
  const name = isInitialiser ? `static ${nameOfMethod(node)}` : nameOfMethod(node);
  // The half of a partial method that has no body gives way to the half that has one.
  const flags = node.child("body") ? 0 : Flag.bodiless | (modifiers.includes("partial") ? Flag.optional : 0);
  readFunction(
    walker,
    node,
    declareMember(walker, isConstructor && !isInitialiser ? "constructor" : "method", name, node, flags),
  );
}

/** The name of an indexer, which `a[i]` calls. */
export const indexerName = "this[]";

/** A property that runs code, or that an interface asks for, is a method. One that only stores a value is a field. */
function readProperty(walker: Walker, node: SyntaxNode): void {
  const { facts } = walker;
  const [accessors, value] = [partsOf(node.child("accessors")), node.child("value")];
  const hasCode = value?.type === "arrow_expression_clause" || accessors.some((one) => one.child("body"));
  const isAbstract = !hasCode && (facts.owner.kind === "interface" || modifiersOf(node).includes("abstract"));
  const isIndexer = node.type === "indexer_declaration";
  const flags = (isIndexer ? 0 : Flag.getter) | (isAbstract ? Flag.bodiless : 0);
  const name = isIndexer ? indexerName : nameOf(node.child("name"));
  const property = declareMember(walker, hasCode || isAbstract || isIndexer ? "method" : "field", name, node, flags);
  facts.inBody(property, () => {
    const type = readType(walker, node.child("type"));
    property.type = type;
    readParameters(walker, parametersIn(node.child("parameters")), property);
    readCode(walker, value, type);
    for (const accessor of accessors) {
      facts.locals.inBlock(() => {
        if (accessor.child("name")?.text !== "get") facts.locals.variable("value", type);
        readCode(walker, accessor.child("body"), type);
      });
    }
  });
}

/** Reads statements that share a scope. A local function can be called before the line that declares it. */
export function readStatements(walker: Walker, statements: readonly SyntaxNode[]): void {
  const { facts } = walker;
  facts.locals.inBlock(() => {
    const functions = new Map(
      statements
        .filter(({ type }) => type === "local_function_statement")
        .map((node) => [node, facts.declare("function", node.child("name") ?? "", node)]),
    );
    for (const node of statements) {
      const declaration = functions.get(node);
      if (declaration) readFunction(walker, node, declaration);
      else walker.read(node);
    }
  });
}

export const functionReaders: Readers<Walker> = {
  ...forTypes(
    "method_declaration constructor_declaration destructor_declaration operator_declaration conversion_operator_declaration",
    readMethod,
  ),
  ...forTypes("property_declaration indexer_declaration event_declaration", readProperty),
  extension_declaration: (walker, node) => walker.readChildren(childOfType(node, "extension_body")),
  block: (walker, node) => readStatements(walker, partsOf(node)),
  local_function_statement: (walker, node) =>
    readFunction(walker, node, walker.facts.declare("function", node.child("name") ?? "", node)),
};
