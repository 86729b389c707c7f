import { Flag, Space, type Term } from "../../facts/model";
import { childOfType, fieldsOf, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { classOf, member, signature, unknown } from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import { functionIn, hasSpecifier, readCallable, readFunction } from "./functions";
import { namespaceScope, namespacesScope } from "./linkage";
import { inQualifiers, lastNameIn, parametersOf, readBaseType, readDeclarator, readName } from "./types";
import type { CWalker } from "./walker";

export function bindLocal({ facts }: CWalker, name: SyntaxNode | undefined, value: Term): void {
  if (name && name.type !== "structured_binding_declarator") facts.locals.variable(name.text, value);
  else for (const [at, part] of partsOf(name).entries()) facts.locals.variable(part.text, member(value, `${at}`));
}

const namesType = ({ type }: SyntaxNode) => /^(type_identifier|qualified_identifier|template_type)$/.test(type);

/** `Type name(arguments)` calls a constructor. The grammar takes arguments that are plain names for parameter types. */
function readConstruction(
  walker: CWalker,
  written: SyntaxNode | undefined,
  type: Term,
  args: readonly SyntaxNode[],
): void {
  const { facts } = walker;
  const isNamed = written && namesType(written);
  const readArgument = (node: SyntaxNode) => {
    const name = node.type === "parameter_declaration" ? node.child("type") : undefined;
    if (!name) return walker.read(node);
    const declarator = node.child("declarator");
    if (declarator?.type !== "abstract_function_declarator") {
      const value = facts.site("references", lastNameIn(name), readName(walker, name, Space.value));
      return declarator ? unknown : value;
    }
    return facts.call(
      lastNameIn(name),
      readName(walker, name, Space.call),
      partsOf(declarator.child("parameters")),
      readArgument,
    );
  };
  facts.call(isNamed ? lastNameIn(written) : undefined, classOf(type), args, readArgument);
}

function readInitial(walker: CWalker, node: SyntaxNode, declarator: SyntaxNode, type: Term | undefined): Term {
  const value = declarator.child("value") ?? node.child("value") ?? node.child("default_value");
  const written = node.child("type");
  const isObject =
    /^(field_)?identifier$|^qualified_identifier$/.test((declarator.child("declarator") ?? declarator).type) &&
    !/^[*&]/.test(declarator.text);
  if (type && written && isObject && namesType(written) && walker.isCpp) {
    // A bare field is constructed by its owner's constructors, which may give it arguments.
    const isBare = !value && node.type === "declaration" && !hasSpecifier(node, "extern");
    if (isBare || value?.type === "initializer_list") {
      const token = { text: lastNameIn(written).text, startLine: declarator.startLine };
      walker.facts.implicitCall(token, classOf(type), walker.readAll(partsOf(value)));
      return type;
    }
  }
  if (value?.type !== "argument_list" || !type) return walker.read(value, type);
  if (/^[*&]/.test(declarator.text)) walker.readChildren(value);
  else readConstruction(walker, node.child("type"), type, partsOf(value));
  return type;
}

function readLocal(walker: CWalker, node: SyntaxNode, declarator: SyntaxNode, base: Term | undefined): void {
  const { facts } = walker;
  const { name, type, callable } = readDeclarator(walker, declarator, base ?? unknown);
  const value = declarator.child("value");
  if (name && value?.type === "lambda_expression") {
    const closure = facts.declare("function", name, node, { body: value.child("body"), flags: Flag.variadic });
    Object.assign(
      closure,
      facts.inBody(closure, () => readCallable(walker, value, value.child("declarator"))),
    );
    return;
  }
  if (callable) readConstruction(walker, node.child("type"), type, parametersOf(callable));
  const initial = readInitial(walker, node, declarator, base && type);
  bindLocal(walker, name, base ? type : initial);
}

function readVariable(walker: CWalker, node: SyntaxNode, declarator: SyntaxNode, base: Term | undefined): void {
  const { facts } = walker;
  const { name, type } = readDeclarator(walker, declarator, base ?? unknown);
  if (!name?.text) return;
  inQualifiers(walker, name, node, () => {
    const isMember = /^(class|object|extension)$/.test(facts.owner.kind);
    const linkage = hasSpecifier(node, "static")
      ? isMember
        ? Flag.static
        : Flag.private
      : hasSpecifier(node, "extern")
        ? Flag.bodiless
        : 0;
    const variable = facts.declare(isMember ? "field" : "variable", lastNameIn(name), node, {
      flags: linkage | walker.ambientFlags,
    });
    const initial = facts.inBody(variable, () => readInitial(walker, node, declarator, base && type));
    variable.type = base ? type : initial;
  });
}

/** Inside a C++ function, `A b(c)` is a variable unless its parameters could not be arguments. */
function isPrototype(walker: CWalker, declarator: SyntaxNode): boolean {
  const found = functionIn(declarator);
  if (!found || !walker.facts.isLocal || walker.parsed.language === "c") return found !== undefined;
  return parametersOf(found.callable).some((parameter) => parameter.child("type")?.type === "primitive_type");
}

function readDeclaration(walker: CWalker, node: SyntaxNode): void {
  const declarators = fieldsOf(node, "declarator");
  const variables = declarators.filter(
    (declarator) => !(isPrototype(walker, declarator) && readFunction(walker, node, declarator)),
  );
  if (variables.length === 0 && declarators.length > 0) return;
  const base = readBaseType(walker, node.child("type"));
  for (const declarator of variables) (walker.facts.isLocal ? readLocal : readVariable)(walker, node, declarator, base);
}

function readTypedef(walker: CWalker, node: SyntaxNode): void {
  const written = node.child("type");
  const base = readBaseType(walker, written) ?? unknown;
  for (const declarator of fieldsOf(node, "declarator")) {
    const { name, type, callable } = readDeclarator(walker, declarator, base);
    const isNamedAlready = written?.child("body") && (written.child("name") ?? declarator).text === name?.text;
    if (name && !isNamedAlready) walker.facts.declare("type", name, node, { type: callable ? signature(type) : type });
  }
}

function readNamespace(
  walker: CWalker,
  node: SyntaxNode,
  names = node.child("name")?.text.split(/\s*::\s*/) ?? [],
): void {
  const { facts, ambientFlags } = walker;
  const [text, ...inner] = hasChild(node, "inline") ? [] : names;
  if (!text) {
    walker.ambientFlags |= node.child("name") ? 0 : Flag.private;
    walker.readChildren(node.child("body"));
    walker.ambientFlags = ambientFlags;
    return;
  }
  const scope = namespaceScope(facts.owner.inner, text);
  const namespace = facts.declare("module", { text, startLine: node.startLine }, node, { inner: scope });
  namespace.scope = undefined;
  facts.publish(namespace, [namespacesScope, scope]);
  facts.inMembers(namespace, () => readNamespace(walker, node, inner));
}

function readUsing(walker: CWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const path = partsOf(node).at(-1);
  if (!path) return;
  if (hasChild(node, "namespace") || hasChild(node, "enum")) {
    const type = readName(walker, path, Space.qualifier);
    facts.declare("alias", "*", node, { type });
  } else if (facts.owner.kind !== "class") {
    const name = lastNameIn(path);
    facts.declare("alias", name, node, { type: facts.site("references", name, readName(walker, path, Space.value)) });
  }
}

export const declarationReaders: Readers<CWalker> = {
  function_definition(walker, node) {
    if (!readFunction(walker, node, node.child("declarator"))) walker.readChildren(node);
  },
  ...forTypes("declaration field_declaration", readDeclaration),
  type_definition: readTypedef,
  alias_declaration(walker, node) {
    const alias = walker.facts.declare("type", node.child("name") ?? "", node);
    walker.facts.inMembers(alias, () => {
      walker.adoptTemplateParameters();
      alias.type = walker.read(node.child("type"));
    });
  },
  template_declaration(walker, node) {
    walker.templateParameters.push(...partsOf(node.child("parameters")));
    walker.read(partsOf(node).at(-1));
    walker.templateParameters = [];
  },
  friend_declaration: (walker, node) => walker.read(childOfType(node, "function_definition")),
  namespace_definition: (walker, node) => readNamespace(walker, node),
  namespace_alias_definition({ facts }, node) {
    const [head = "", ...rest] = partsOf(node).at(-1)?.text.split("::").filter(Boolean) ?? [];
    const type = rest.reduce((owner, name) => member(owner, name, Space.qualifier), facts.name(head, Space.qualifier));
    facts.declare("alias", firstPart(node) ?? "", node, { type });
  },
  using_declaration: readUsing,
};
