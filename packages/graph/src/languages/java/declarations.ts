import { type Declaration, Flag, methodSetName, type Term } from "../../facts/model";
import { childOfType, fieldsOf, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, classOf, declared, instance, unknown } from "../../facts/terms";
import { forTypes, type Readers, type Walker } from "../../facts/walker";
import { annotationsOf, noteAnnotations } from "./annotations";
import { declareLombokMembers } from "./lombok";
import { readTypeParameters, withDimensions } from "./types";

const modifiersOf = (node: SyntaxNode) => childOfType(node, "modifiers");

function flagsOf(node: SyntaxNode): number {
  const modifiers = modifiersOf(node);
  const isStatic = hasChild(modifiers, "static");
  return (isStatic ? Flag.static : 0) | (isStatic || hasChild(modifiers, "private") ? Flag.final : 0);
}

function overridingFlagsOf(node: SyntaxNode): number {
  if (annotationsOf(node).has("Override")) return Flag.overrides;
  const isVisible = hasChild(modifiersOf(node), "public") || hasChild(modifiersOf(node), "protected");
  return isVisible || node.parent?.type === "interface_body" ? 0 : Flag.internal;
}

const erased = (type: SyntaxNode | undefined) => (type?.text ?? "").replace(/<.*>|\w+\.|\s/gs, "");

/** Reads a parameter list into a method, and binds the names. */
export function readParameters(walker: Walker, list: SyntaxNode | undefined, method?: Declaration): Term[] {
  const nodes = partsOf(list).filter(({ type }) => type === "formal_parameter" || type === "spread_parameter");
  const written = nodes.map((node) => node.child("type") ?? partsOf(node).find(({ type }) => type !== "modifiers"));
  const parameters = nodes.map((node, at) => {
    walker.read(modifiersOf(node));
    const type = withDimensions(walker.read(written[at]), node.child("dimensions"));
    const rest = childOfType(node, "variable_declarator");
    walker.facts.locals.variable((rest ?? node).child("name")?.text ?? "", rest ? builtin("@Array", type) : type);
    return type;
  });
  if (!method) return parameters;
  const isVariadic = nodes.at(-1)?.type === "spread_parameter";
  method.parameters = parameters;
  method.required = parameters.length - Number(isVariadic);
  method.flags |= isVariadic ? Flag.variadic : 0;
  method.shape = written.map(erased).join() + (isVariadic ? "..." : "");
  return parameters;
}

function readMethod(walker: Walker, node: SyntaxNode): void {
  const { facts } = walker;
  const body = node.child("body");
  const kind = node.type.includes("constructor") ? "constructor" : "method";
  const flags = (kind === "method" ? flagsOf(node) | overridingFlagsOf(node) : 0) | (body ? 0 : Flag.bodiless);
  const method = facts.declare(kind, node.child("name") ?? "", node, { flags });
  if (!body) facts.publish(method, [facts.owner.inner, methodSetName]);
  facts.inBody(method, () => {
    walker.read(modifiersOf(node));
    noteAnnotations(facts, method, node);
    const callsAnother = hasChild(body, "explicit_constructor_invocation");
    const base =
      kind === "constructor" && !callsAnother && node.parent?.parent?.child("superclass") && method.parent?.bases[0];
    if (base)
      facts.implicitCall({ text: "super", startLine: node.child("name")?.startLine ?? node.startLine }, classOf(base));
    readTypeParameters(walker, node);
    method.type = walker.read(node.child("type"));
    readParameters(walker, node.child("parameters") ?? node.parent?.parent?.child("parameters"), method);
    walker.read(childOfType(node, "throws"));
    walker.returnsOf(method.type, () => walker.read(body));
  });
}

/** Each component of a record is a field, and an accessor unless the record writes its own. */
function readComponents(walker: Walker, node: SyntaxNode): void {
  const { facts } = walker;
  const written = new Set(
    partsOf(node.child("body")).map((part) => part.child("parameters")?.text === "()" && part.child("name")?.text),
  );
  for (const component of partsOf(node.child("parameters"))) {
    const name = component.child("name");
    if (!name) continue;
    const type = walker.read(component.child("type"));
    facts.declare("field", name, component, { type, flags: written.has(name.text) ? 0 : Flag.hidden });
    if (!written.has(name.text)) facts.declare("method", name, component, { type });
  }
}

function readType(walker: Walker, node: SyntaxNode): void {
  const { facts } = walker;
  const kind = node.type === "enum_declaration" ? "enum" : /^(class|record)/.test(node.type) ? "class" : "interface";
  const type = facts.declare(kind, node.child("name") ?? "", node);
  facts.inMembers(type, () => {
    facts.outsideOwner(() => walker.read(modifiersOf(node)));
    facts.outsideOwner(() => noteAnnotations(facts, type, node));
    readTypeParameters(walker, node);
    const interfaces = firstPart(node.child("interfaces") ?? childOfType(node, "extends_interfaces"));
    const supertypes = [...partsOf(node.child("superclass")), ...partsOf(interfaces)];
    type.bases = facts.outsideOwner(() => supertypes.map((base) => facts.asSupertype(() => walker.read(base))));
    if (kind === "enum") type.bases = [...type.bases, builtin("Enum", instance(declared(type)))];
    readComponents(walker, node);
    walker.readChildren(node.child("body"));
    declareLombokMembers(facts, type, node);
  });
}

/** The body of an anonymous class, or of an enum constant. */
export function readAnonymousClass(walker: Walker, body: SyntaxNode, base: Term): Term {
  const object = walker.facts.declare("object", "", body);
  object.bases = [base];
  walker.facts.inMembers(object, () => walker.readChildren(body));
  return declared(object);
}

function readEnumConstant(walker: Walker, node: SyntaxNode): void {
  const { facts } = walker;
  const type = instance(declared(facts.owner));
  const constant = facts.declare("field", node.child("name") ?? "", node, { type, flags: Flag.static });
  facts.inBody(constant, () => {
    const args = walker.readAll(partsOf(node.child("arguments")));
    facts.implicitCall({ text: constant.parent?.name ?? "", startLine: node.startLine }, classOf(type), args);
    const body = node.child("body");
    if (body) readAnonymousClass(walker, body, type);
  });
}

function readVariables(walker: Walker, node: SyntaxNode): void {
  const { facts } = walker;
  const written = node.child("type");
  walker.read(modifiersOf(node));
  const common = written?.text === "var" ? undefined : walker.read(written);
  for (const declarator of node.child("name") ? [node] : fieldsOf(node, "declarator")) {
    const [name, value] = [declarator.child("name"), declarator.child("value")];
    const type = common && withDimensions(common, declarator.child("dimensions"));
    if (facts.isLocal) {
      const initial = walker.read(value, type);
      facts.locals.variable(name?.text ?? "", type ?? initial);
    } else {
      const field = facts.declare("field", name ?? "", node, {
        type: type ?? unknown,
        flags: flagsOf(node) & Flag.static,
      });
      noteAnnotations(facts, field, node);
      if (value) facts.inBody(field, () => walker.read(value, type));
    }
  }
}

export const declarationReaders: Readers<Walker> = {
  ...forTypes(
    "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration",
    readType,
  ),
  ...forTypes(
    "method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration",
    readMethod,
  ),
  enum_constant: readEnumConstant,
  ...forTypes("field_declaration constant_declaration local_variable_declaration resource", readVariables),
};
