/** Reads functions, constructors and properties. */
import { type Declaration, Flag, has, methodSetName, type Term } from "../../facts/model";
import { childOfType, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, classOf, declared, instance, named, Passing, signature, tuple, unknown } from "../../facts/terms";
import type { Readers } from "../../facts/walker";
import { readCall } from "./calls";
import { generateAccessors, publishStatic } from "./generated";
import { flagsOf, hasModifier, readAnnotations } from "./modifiers";
import { erased, isType, readTypeParameters, typeIn } from "./types";
import { type KotlinWalker, receiverName, tokenOf } from "./walker";

export interface Parameter {
  node: SyntaxNode;
  name: string;
  /** The type of one argument, and that of the variable, which for a `vararg` is an array. */
  type: Term;
  value: Term;
  isRest: boolean;
  initial: SyntaxNode | undefined;
}

/** The node after a token such as `=`. */
export const partAfter = (node: SyntaxNode | undefined, token: string): SyntaxNode | undefined => {
  const mark = childOfType(node, token);
  return mark && partsOf(node).find(({ startOffset }) => startOffset >= mark.endOffset);
};

/** Reads a list of parameters with their defaults, and binds the names. */
export function readParameters(walker: KotlinWalker, list: SyntaxNode | undefined): Parameter[] {
  const parts = partsOf(list);
  return parts.flatMap((node, at) => {
    if (node.type === "parameter_modifiers") walker.read(node);
    if (node.type !== "parameter" && node.type !== "class_parameter") return [];
    const [before, after] = [parts[at - 1], parts[at + 1]];
    const isRest =
      hasModifier(node, "vararg") || (before?.type === "parameter_modifiers" && /\bvararg\b/.test(before.text));
    const initial = partAfter(node, "=") ?? (after?.type.includes("parameter") ? undefined : after);
    const name = tokenOf(childOfType(node, "identifier") ?? node).text;
    const type = walker.read(typeIn(node));
    const value = isRest ? builtin("Array", type) : type;
    walker.read(initial, type);
    walker.facts.locals.variable(name, value);
    return { node, name, type, value, isRest, initial };
  });
}

export function setParameters(callee: Declaration, parameters: readonly Parameter[]): void {
  const passing = ({ isRest, initial }: Parameter) =>
    // An override takes its defaults from the function that it overrides.
    isRest ? Passing.rest : initial || has(callee, Flag.overrides) ? Passing.optional : Passing.required;
  const shapes = parameters.map(({ node, isRest }) => erased(typeIn(node)) + (isRest ? "..." : ""));
  callee.shape = [callee.shape, ...shapes].filter(Boolean).join();
  callee.required = callee.parameters.length + parameters.filter((one) => !one.isRest && !one.initial).length;
  callee.parameters = [...callee.parameters, ...parameters.map((one) => named(one.name, one.type, passing(one)))];
  if (parameters.some(({ isRest }) => isRest)) callee.flags |= Flag.variadic;
}

/** Reads a function or a property with its type parameters and its receiver, if it has one, in scope. */
function inDeclaration(walker: KotlinWalker, declaration: Declaration, node: SyntaxNode, read: () => void): void {
  walker.facts.inBody(declaration, () => {
    readAnnotations(walker, declaration, node);
    readTypeParameters(walker, node);
    const written = hasChild(node, ".") ? partsOf(node).find(isType) : undefined;
    if (!written) return read();
    const term = walker.read(written);
    declaration.parameters = [named(receiverName, term)];
    declaration.shape = erased(written);
    walker.withReceivers([{ label: declaration.name, term, kind: "function" }, ...walker.receivers], read);
  });
}

/** Reads the body of a function or an accessor, and gives its result. */
function readBody(walker: KotlinWalker, node: SyntaxNode | undefined, wanted: Term | undefined): Term {
  const body = childOfType(node, "function_body");
  const value = walker.read(firstPart(body), wanted);
  return wanted ?? (hasChild(body, "=") ? value : builtin("Unit"));
}

function readResult(walker: KotlinWalker, node: SyntaxNode): Term {
  const written = partAfter(node, ":");
  return readBody(walker, node, written && walker.read(written));
}

function readFunction(walker: KotlinWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const name = tokenOf(node.child("name") ?? { text: "", startLine: node.startLine });
  const body = childOfType(node, "function_body");
  const { isLocal, owner } = facts;
  const kind = isLocal || owner.kind === "file" ? "function" : "method";
  const flags = flagsOf(node) | (body ? 0 : Flag.bodiless);
  // Giving a local function a scope keeps it from being bound as a variable. No lookup reads that scope.
  const declarationScope = `${facts.family}@local:${owner.id}`;
  const declaration = facts.declare(kind, name, node, { flags, body, scope: isLocal ? declarationScope : undefined });
  if (isLocal) facts.locals.bind(`${name.text}()`, tuple([declared(declaration), ...walker.localFunctions(name.text)]));
  if (!body && kind === "method") facts.publish(declaration, [owner.inner, methodSetName]);
  publishStatic(walker, declaration, node);
  inDeclaration(walker, declaration, node, () => {
    setParameters(declaration, readParameters(walker, childOfType(node, "function_value_parameters")));
    declaration.type = readResult(walker, node);
  });
}

function readConstructor(walker: KotlinWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const { owner } = facts;
  const body = childOfType(node, "block");
  const name = { text: owner.name, startLine: (childOfType(node, "constructor") ?? node).startLine };
  const declaration = facts.declare("constructor", name, node, { body });
  inDeclaration(walker, declaration, node, () => {
    setParameters(declaration, readParameters(walker, childOfType(node, "function_value_parameters")));
    const delegation = childOfType(node, "constructor_delegation_call");
    const keyword = delegation?.children[0];
    const type = keyword?.text === "this" ? instance(declared(owner)) : (owner.bases[0] ?? builtin("Any"));
    if (keyword) readCall(walker, keyword, classOf(type), childOfType(delegation, "value_arguments"));
    walker.read(body);
  });
}

/** Binds a local variable, or the parts of `(a, b)`. A type that is written wins over the value. */
export function bindVariables(walker: KotlinWalker, node: SyntaxNode | undefined, value: Term): void {
  if (node?.type === "multi_variable_declaration") {
    for (const [at, part] of partsOf(node).entries()) {
      bindVariables(walker, part, walker.operator(part, value, `component${at + 1}`));
    }
  } else if (node) {
    const name = tokenOf(childOfType(node, "identifier") ?? node).text;
    walker.facts.locals.variable(name, typeIn(node) ? walker.read(typeIn(node)) : value);
  }
}

export const variablesIn = (node: SyntaxNode | undefined): SyntaxNode | undefined =>
  childOfType(node, "variable_declaration") ?? childOfType(node, "multi_variable_declaration");

function readInitialValue(walker: KotlinWalker, node: SyntaxNode, wanted: Term | undefined): Term | undefined {
  const delegate = childOfType(node, "property_delegate");
  if (!delegate) return hasChild(node, "=") ? walker.read(partAfter(node, "="), wanted) : undefined;
  const holder = walker.read(firstPart(delegate));
  if (hasChild(node, "var")) walker.operator(delegate, holder, "setValue", [unknown, unknown, unknown]);
  return walker.operator(delegate, holder, "getValue", [unknown, unknown]);
}

/** A property is one symbol, and what its accessors call counts as called by it. */
function readProperty(walker: KotlinWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const variable = variablesIn(node);
  const name = childOfType(variable, "identifier");
  const readType = () => typeIn(variable) && walker.read(typeIn(variable));
  if (facts.isLocal || !name) {
    const type = readType();
    const initial = readInitialValue(walker, node, type) ?? unknown;
    if (name) facts.locals.variable(tokenOf(name).text, type ?? initial);
    else bindVariables(walker, variable, initial);
    return;
  }
  const [getter, setter] = [childOfType(node, "getter"), childOfType(node, "setter")];
  const kind = facts.owner.kind === "file" ? "variable" : "field";
  const property = facts.declare(kind, tokenOf(name), node, { flags: flagsOf(node), body: getter ?? setter });
  inDeclaration(walker, property, node, () => {
    const type = readType();
    const initial = facts.locals.inBlock(() => {
      walker.bindConstructorParameters();
      return readInitialValue(walker, node, type);
    });
    facts.locals.variable("field", type ?? initial ?? unknown);
    for (const accessor of [getter, setter]) if (accessor) readAnnotations(walker, property, accessor);
    const read = getter && readBody(walker, getter, type);
    property.type = type ?? initial ?? read ?? unknown;
    facts.locals.variable(childOfType(setter, "identifier")?.text ?? "", property.type);
    readBody(walker, setter, undefined);
  });
  generateAccessors(walker, property, node, hasChild(node, "var"));
}

export const functionReaders: Readers<KotlinWalker> = {
  function_declaration: readFunction,
  secondary_constructor: readConstructor,
  property_declaration: readProperty,
  anonymous_function: (walker, node) =>
    walker.facts.locals.inBlock(() => {
      readParameters(walker, childOfType(node, "function_value_parameters"));
      return signature(readResult(walker, node));
    }),
};
