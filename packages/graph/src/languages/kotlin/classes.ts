/** Reads classes, interfaces, objects and type aliases. */
import { type Declaration, Flag, has, type Term } from "../../facts/model";
import { childOfType, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, classOf, declared, instance, named, Passing } from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import { readCall } from "./calls";
import { type Parameter, readParameters, setParameters } from "./functions";
import { generate, generateAccessors } from "./generated";
import { flagsOf, hasModifier, readAnnotations } from "./modifiers";
import { isType, namesIn, readTypeParameters, typeIn } from "./types";
import { companionName, type KotlinWalker, type Receiver, tokenOf } from "./walker";

const thisOf = (type: Declaration): Term =>
  type.kind === "object"
    ? declared(type)
    : instance(
        declared(type),
        type.typeParameters.map((parameter) => instance(parameter)),
      );

const specifiersOf = (node: SyntaxNode) =>
  partsOf(childOfType(node, "delegation_specifiers")).flatMap((one) => partsOf(one).at(-1) ?? []);

/** The grammar reads the body of `class A : B by b { … }` as a lambda that is passed to `b`. */
function delegateIn(specifier: SyntaxNode | undefined): { value?: SyntaxNode; body?: SyntaxNode } {
  const value = specifier?.type === "explicit_delegation" ? partsOf(specifier).at(-1) : undefined;
  const body = childOfType(childOfType(value, "annotated_lambda"), "lambda_literal");
  return { value: body ? firstPart(value) : value, body };
}

const bodyOf = (node: SyntaxNode) =>
  childOfType(node, "class_body") ?? childOfType(node, "enum_class_body") ?? delegateIn(specifiersOf(node).at(-1)).body;

function readSupertypes(walker: KotlinWalker, node: SyntaxNode): Term[] {
  const { facts } = walker;
  const read = (one: SyntaxNode) => walker.read(isType(one) ? one : partsOf(one).find(isType));
  return facts.outsideOwner(() => specifiersOf(node).map((one) => facts.asSupertype(() => read(one))));
}

/** Reads the call of the superclass's constructor, and the values that interfaces are delegated to. */
function readSuperCalls(walker: KotlinWalker, node: SyntaxNode, { bases }: Declaration): void {
  for (const [at, specifier] of specifiersOf(node).entries()) {
    const [base, args] = [bases[at], childOfType(specifier, "value_arguments")];
    if (base && args) readCall(walker, namesIn(typeIn(specifier)).at(-1), classOf(base), args);
    walker.read(delegateIn(specifier).value);
  }
}

function declareProperties(walker: KotlinWalker, type: Declaration, node: SyntaxNode, parameters: Parameter[]): void {
  const isData = hasModifier(node, "data");
  for (const [at, { node: written, value }] of parameters.entries()) {
    const name = childOfType(written, "identifier");
    if (!name || (!hasChild(written, "val") && !hasChild(written, "var"))) continue;
    const property = walker.facts.declare("field", tokenOf(name), written, { type: value, flags: flagsOf(written) });
    readAnnotations(walker, property, written);
    generateAccessors(walker, property, written, hasChild(written, "var"));
    if (isData) generate(walker, property, written, { name: `component${at + 1}`, type: value });
  }
  if (!isData) return;
  const changes = parameters.map((one) => named(one.name, one.type, Passing.optional));
  generate(walker, type, node, { name: "copy", type: thisOf(type), parameters: changes });
}

/** Reads all that is inside a class. `around` are the receivers that its header sees. */
function readMembers(walker: KotlinWalker, type: Declaration, node: SyntaxNode, around: readonly Receiver[]): void {
  const { facts } = walker;
  const primary = childOfType(node, "primary_constructor");
  const name = { text: type.name, startLine: (primary ?? node).startLine };
  const initialiser = primary ? facts.declare("constructor", name, primary) : type;
  let parameters: Parameter[] = [];
  walker.withReceivers(around, () =>
    facts.inBody(initialiser, () => {
      if (primary) readAnnotations(walker, initialiser, primary);
      parameters = readParameters(walker, childOfType(primary, "class_parameters"));
      if (primary) setParameters(initialiser, parameters);
      readSuperCalls(walker, node, type);
    }),
  );
  declareProperties(walker, type, node, parameters);
  const outer = walker.bindConstructorParameters;
  walker.bindConstructorParameters = () => {
    for (const parameter of parameters) {
      // A parameter that is a property too is left to be found as one, so that its use is an edge.
      const isProperty = hasChild(parameter.node, "val") || hasChild(parameter.node, "var");
      if (!isProperty) facts.locals.variable(parameter.name, parameter.value);
    }
  };
  walker.withReceivers([{ label: type.name, term: thisOf(type), kind: "instance" }, ...around], () => {
    for (const part of partsOf(bodyOf(node))) {
      if (part.type !== "anonymous_initializer") walker.read(part);
      else {
        facts.inBody(initialiser, () => {
          walker.bindConstructorParameters();
          walker.readChildren(part);
        });
      }
    }
  });
  walker.bindConstructorParameters = outer;
}

/** An `object` is a class with `Flag.static`, whose name stands for its one value. */
function readClass(walker: KotlinWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const { owner, isLocal } = facts;
  const kind = hasChild(node, "interface") ? "interface" : hasModifier(node, "enum") ? "enum" : "class";
  const flags = flagsOf(node) | (node.type === "class_declaration" ? 0 : Flag.static);
  const name = tokenOf(node.child("name") ?? { text: "Companion", startLine: node.startLine });
  const type = facts.declare(kind, name, node, { flags, body: bodyOf(node) });
  if (node.type === "companion_object") facts.publish(type, [owner.inner, companionName]);
  const seesOuter = isLocal || hasModifier(node, "inner");
  const outer = walker.receivers.filter((one) => seesOuter || one.kind === "static");
  facts.inMembers(type, () => {
    readAnnotations(walker, type, node);
    readTypeParameters(walker, node);
    type.bases = readSupertypes(walker, node);
    if (kind === "enum") type.bases = [...type.bases, builtin("Enum", thisOf(type))];
    if (has(type, Flag.static)) {
      const instanceFlags = Flag.hidden | Flag.generated | Flag.static;
      facts.declare("field", "INSTANCE", node, { type: thisOf(type), flags: instanceFlags }).bases = [declared(type)];
    }
    readMembers(walker, type, node, [{ label: "", term: declared(type), kind: "static" }, ...outer]);
  });
}

/** An object expression, or the body of an enum's entry. */
function readObject(walker: KotlinWalker, node: SyntaxNode, base?: Term): Term {
  const object = walker.facts.declare("object", "", node);
  walker.facts.inMembers(object, () => {
    object.bases = base ? [base] : readSupertypes(walker, node);
    readMembers(walker, object, node, walker.receivers);
  });
  return declared(object);
}

export const classReaders: Readers<KotlinWalker> = {
  ...forTypes("class_declaration object_declaration companion_object", readClass),
  object_literal: (walker, node) => readObject(walker, node),
  enum_entry(walker, node) {
    const { facts } = walker;
    const [type, text] = [thisOf(facts.owner), facts.owner.name];
    const name = tokenOf(childOfType(node, "identifier") ?? node);
    const entry = facts.declare("field", name, node, { type, flags: Flag.static });
    facts.inBody(entry, () => {
      readAnnotations(walker, entry, node);
      const args = childOfType(node, "value_arguments");
      if (args) readCall(walker, { text, startLine: name.startLine }, classOf(type), args);
      if (hasChild(node, "class_body")) readObject(walker, node, type);
    });
  },
  type_alias(walker, node) {
    const alias = walker.facts.declare("type", tokenOf(node.child("type") ?? node), node, { flags: flagsOf(node) });
    walker.facts.inBody(alias, () => {
      readTypeParameters(walker, node);
      alias.type = walker.read(typeIn(node));
    });
  },
};
