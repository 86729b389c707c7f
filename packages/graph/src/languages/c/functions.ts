import type { Token } from "../../facts/builder";
import { type Declaration, Flag, Space, type Term } from "../../facts/model";
import { childOfType, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { classOf, either, instance, self, superOf, unknown } from "../../facts/terms";
import { callOperator } from "../../resolve/calls";
import { macroFunctionsScope } from "./linkage";
import {
  inQualifiers,
  lastNameIn,
  parametersOf,
  readBaseType,
  readDeclarator,
  readName,
  readParameters,
  shapeOf,
} from "./types";
import type { CWalker } from "./walker";

export const hasSpecifier = (node: SyntaxNode, word: string): boolean =>
  node.children.some((child) => child.type === word || (child.type.endsWith("specifier") && child.text === word));

function flagsOf(walker: CWalker, node: SyntaxNode, callable: SyntaxNode, isConstructor: boolean): number {
  const { owner } = walker.facts;
  const isMember = owner.kind === "class";
  const isDefined = node.type === "function_definition" && !hasChild(node, "pure_virtual_clause");
  let flags = isDefined ? 0 : Flag.bodiless;
  if (hasSpecifier(node, "static")) flags |= isMember ? Flag.static : Flag.private;
  if (callable.children.some(({ type, text }) => type === "type_qualifier" && text === "const")) flags |= Flag.readOnly;
  if (callable.children.some(({ type }) => type === "virtual_specifier")) flags |= Flag.overrides;
  if (callable.child("parameters")?.text.includes("...")) flags |= Flag.variadic;
  // For a constructor this means `explicit`. A method of a derived class may be virtual without saying so.
  const isFinal = isConstructor
    ? hasSpecifier(node, "explicit")
    : isMember && owner.bases.length === 0 && !hasSpecifier(node, "virtual");
  return flags | (isFinal ? Flag.final : 0) | (walker.ambientFlags & ~(isMember ? Flag.private : 0));
}

function readInitialisers(walker: CWalker, node: SyntaxNode): void {
  const { facts, enclosingType: type } = walker;
  let namesBase = false;
  for (const initialiser of partsOf(childOfType(node, "field_initializer_list"))) {
    const [name, list] = [firstPart(initialiser), partsOf(initialiser).at(-1)];
    const token = name && lastNameIn(name);
    const isBase = token && /^[A-Z]/.test(token.text);
    if (isBase) walker.facts.call(token, readName(walker, name, Space.call), partsOf(list), walker.read);
    else if (token && type) {
      const field = facts.mentionMember(self(type), token, Space.data);
      facts.implicitCall({ text: "", startLine: token.startLine }, classOf(field), walker.readAll(partsOf(list)));
    } else walker.readChildren(list);
    namesBase ||= isBase === true;
  }
  if (type && !namesBase && facts.owner.kind === "constructor" && node.type === "function_definition") {
    facts.implicitCall({ text: "", startLine: node.startLine }, classOf(superOf(type)));
  }
}

/** Reads the parameters and the body of a function or a lambda, and gives the type of its result. */
export function readCallable(walker: CWalker, node: SyntaxNode, callable: SyntaxNode | undefined, written?: Term) {
  const parameters = readParameters(walker, callable);
  const trailing = firstPart(childOfType(callable, "trailing_return_type"));
  const declared = trailing ? walker.read(trailing) : written;
  readInitialisers(walker, node);
  const returned = walker.returnsOf(declared, () =>
    walker.read(node.child("body") ?? childOfType(node, "try_statement")),
  );
  return { parameters, type: declared ?? either(...returned.slice(0, 3)) };
}

/** The declarator with the parameters, and the name inside it, if `declarator` declares a function. */
export function functionIn(declarator: SyntaxNode | undefined): { callable: SyntaxNode; name: SyntaxNode } | undefined {
  let callable: SyntaxNode | undefined;
  let node = declarator;
  while (node?.type.endsWith("declarator")) {
    if (node.type === "function_declarator") callable = node;
    else if (/^(pointer|array)/.test(node.type)) callable = undefined;
    node = node.child("declarator") ?? partsOf(node).find(({ type }) => type !== "ms_call_modifier");
  }
  const cast = node && lastNameIn(node).type === "operator_cast" ? lastNameIn(node).child("declarator") : undefined;
  return node && (callable ?? cast) && { callable: (callable ?? cast) as SyntaxNode, name: node };
}

function declare(walker: CWalker, node: SyntaxNode, name: Token, callable: SyntaxNode): Declaration {
  const { facts } = walker;
  const isFriend = node.parent?.type === "friend_declaration";
  const isMember = !isFriend && (facts.owner.kind === "class" || facts.owner.kind === "extension");
  const isConstructor = isMember && !node.child("type") && name.text === facts.owner.name;
  const scope = isFriend
    ? facts.enclosing(({ kind }) => kind === "module" || kind === "file")?.inner
    : facts.isLocal
      ? facts.file.inner
      : undefined;
  const flags = flagsOf(walker, node, callable, isConstructor);
  const declaration = facts.declare(isConstructor ? "constructor" : isMember ? "method" : "function", name, node, {
    flags,
    scope,
  });
  if (name.text === "operator()") facts.publish(declaration, [facts.owner.inner, callOperator]);
  declaration.required = parametersOf(callable).filter(({ type }) => type === "parameter_declaration").length;
  declaration.shape = shapeOf(callable) + (flags & Flag.readOnly ? " const" : "");
  return declaration;
}

/** `TEST(Suite, name) { … }`: a macro that defines a function. It is named by its arguments, and may be a method. */
function readMacroFunction(walker: CWalker, node: SyntaxNode, macro: SyntaxNode, list: SyntaxNode): void {
  const { facts } = walker;
  const [first = macro.text, second] = list.text.match(/\w+/g) ?? [];
  const read = (text: string) => {
    const declaration = facts.declare("function", { text, startLine: macro.startLine }, node);
    declaration.scope = undefined;
    facts.publish(declaration, [macroFunctionsScope, first]);
    facts.inBody(declaration, () => {
      facts.mention(macro, Space.macro);
      walker.read(node.child("body"));
    });
  };
  if (!second) read(first);
  else facts.inMembers(facts.extension(first, node, instance(facts.name(first, Space.type))), () => read(second));
}

/** Reads a definition or a prototype. It returns false if the declarator is not a function's. */
export function readFunction(walker: CWalker, node: SyntaxNode, declarator: SyntaxNode | undefined): boolean {
  const { facts } = walker;
  const found = functionIn(declarator);
  const head = node.child("type");
  // C's grammar reads `HOOK(on_start) { … }` as a type and a name in parentheses.
  if (!found && head && declarator?.type === "parenthesized_declarator" && node.type === "function_definition") {
    readMacroFunction(walker, node, head, declarator);
    return true;
  }
  if (!found) return false;
  const { name, callable } = found;
  if (!node.child("type") && /^[A-Z][A-Z\d_]+$/.test(name.text) && name.text !== facts.owner.name) {
    if (node.child("body")) readMacroFunction(walker, node, name, callable.child("parameters") ?? name);
    return true;
  }
  const last = lastNameIn(name);
  const text =
    last.type === "operator_cast"
      ? `operator ${last.child("type")?.text}`
      : last.text.replace(/^operator\s+(?=\W)/, "operator");
  inQualifiers(walker, name, node, () => {
    const declaration = declare(walker, node, { text, startLine: last.startLine }, callable);
    facts.inBody(declaration, () => {
      walker.adoptTemplateParameters();
      const base = readBaseType(walker, node.child("type"));
      const written = base && readDeclarator(walker, declarator, base).type;
      Object.assign(declaration, readCallable(walker, node, callable, node.child("type") ? written : unknown));
    });
  });
  return true;
}
