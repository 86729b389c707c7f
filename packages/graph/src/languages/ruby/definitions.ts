/** Reads classes, modules and methods. */
import type { Token } from "../../facts/builder";
import { constructorName, type Declaration, Flag, methodSetName, Space, type Term } from "../../facts/model";
import { firstPart, type SyntaxNode } from "../../facts/syntax";
import { builtin, classOf, instance, member, self, superOf, union, unknown } from "../../facts/terms";
import type { Readers } from "../../facts/walker";
import {
  definitionsScope,
  heirsScope,
  impliedScope,
  isSingleton,
  lastName,
  nestingOf,
  partsName,
  pathIn,
  pathOfScope,
  type Relation,
  scopeOfPath,
  singletonOf,
  superName,
  topScope,
} from "./scopes";
import type { Context, RubyWalker } from "./walker";

export const isConstant = (node: SyntaxNode | undefined): node is SyntaxNode =>
  node?.type === "constant" || node?.type === "scope_resolution";

/**
 * The full path of a constant that is being defined or reopened. One file cannot show what the `A` of `class A::B`
 * means, so it is taken to be an enclosing module of that name, or else to lie in the innermost one.
 */
export function definedPath({ facts }: RubyWalker, name: SyntaxNode): string {
  const written = name.text.replace(/^self::/, "");
  if (written.startsWith("::")) return written.slice(2);
  const nesting = nestingOf(facts.owner);
  const [head = "", ...rest] = written.split("::");
  const around = rest.length > 0 ? (nesting[0] ? pathOfScope(nesting[0]).split("::") : []) : [];
  const at = around.lastIndexOf(head);
  return at === -1 ? pathIn(nesting[0] ?? topScope, written) : [...around.slice(0, at + 1), ...rest].join("::");
}

/** The scope that holds the constant with this path. */
export const scopeAround = (path: string): string => scopeOfPath(path.split("::").slice(0, -1).join("::"));

export function declareNamespace(
  walker: RubyWalker,
  kind: "class" | "module",
  name: Token,
  path: string,
  node: SyntaxNode,
) {
  const { facts } = walker;
  const inner = scopeOfPath(path);
  const declaration = facts.declare(kind, name, node, { inner, scope: scopeAround(path) });
  facts.publish(declaration, [inner, partsName]);
  const written = nestingOf(facts.owner);
  for (let outer = scopeAround(path); outer !== topScope && !written.includes(outer); ) {
    facts.publish(declaration, [impliedScope, pathOfScope(outer)]);
    outer = scopeAround(pathOfScope(outer));
  }
  return declaration;
}

/** Says that the class of a scope has an ancestor. `ancestor` is the term of the class or module itself. */
export function relate({ facts }: RubyWalker, scope: string, relation: Relation, node: SyntaxNode, ancestor: Term) {
  const link = facts.declare("alias", relation, node, { scope, type: ancestor });
  if (ancestor.op === "member") facts.publish(link, [heirsScope, lastName(ancestor.name)]);
}

/** Reads the superclass of the class that is open. */
export function inherit(walker: RubyWalker, holder: Declaration, written: SyntaxNode): void {
  const read = () => walker.readConstant(written, holder.name ? "@superclass" : "@lexical");
  const superclass = isConstant(written) && holder.name ? walker.facts.asSupertype(read) : read();
  const isStruct = /^(?:::)?(?:Struct\.new|Data\.define)\b/.test(written.text);
  if (isStruct) return;
  holder.bases = [...holder.bases, instance(superclass)];
  relate(walker, `${holder.inner}`, "@superclass", written, superclass);
}

export const classBody = (holder: Declaration): Context => ({
  self: classOf(self(holder)),
  holder,
  scope: `${holder.inner}`,
  fieldScope: singletonOf(`${holder.inner}`),
});

/** The value of `self` in the methods that are defined in a scope. */
export function receiverIn({ holder }: Context, scope: string): Term {
  if (!holder) return builtin("@Main");
  return isSingleton(scope) ? classOf(self(holder)) : self(holder);
}

export function declareMethod(walker: RubyWalker, name: Token, node: SyntaxNode, scope = walker.context.scope) {
  const { facts, context } = walker;
  const isInitializer = name.text === "initialize" && !isSingleton(scope) && scope !== topScope;
  // The helpers of a group of tests take no receiver, so they must not be candidates for calls on unknown ones.
  const isPlain = scope === topScope || walker.testGroups.has(scope);
  const kind = isInitializer ? "constructor" : isPlain ? "function" : "method";
  const flags = Flag.variadic | (isSingleton(scope) ? Flag.static : 0);
  const method = facts.declare(kind, name, node, { scope, flags, parent: context.holder ?? facts.file });
  facts.publish(method, [definitionsScope, method.name]);
  method.parameters = [unknown];
  // `new` resolves to `initialize`, so that is given the result of `new`.
  if (isInitializer) method.type = receiverIn(context, scope);
  else facts.publish(method, [scope, methodSetName]);
  if (context.makesModuleFunctions) facts.publish(method, [singletonOf(scope), name.text]);
  return method;
}

/** Declares a method whose body is that of a `def`, or the block of a call such as `define_method`. */
export function defineMethod(
  walker: RubyWalker,
  name: Token,
  node: SyntaxNode,
  scope: string,
  block?: SyntaxNode,
): Term {
  const method = declareMethod(walker, name, node, scope);
  const { holder } = walker.context;
  const context: Context = {
    self: receiverIn(walker.context, scope),
    holder,
    scope: walker.context.scope,
    fieldScope: scope,
    method: { name: method.kind === "constructor" ? constructorName : name.text, scope },
  };
  const readBody = () => {
    if (holder && walker.testGroups.has(scope)) {
      const overridden = member(superOf(holder), superName(scope, name.text), Space.call);
      walker.facts.site("implements", name, overridden, "implicit");
    }
    if (!block) walker.readParameters(node.child("parameters"));
    walker.result.returned.push(block ? walker.readBlock(block) : walker.read(node.child("body")));
  };
  const returned = walker.facts.inBody(method, () =>
    walker.inContext(context, () => walker.returnsOf(undefined, readBody), block !== undefined),
  );
  method.type ??= union(returned);
  return builtin("Symbol");
}

/** Reads code that defines methods on one object: the rest of `def object.name`, or the body of `class << object`. */
function inSingletonOf(walker: RubyWalker, object: SyntaxNode | undefined, node: SyntaxNode, read: () => void): void {
  const { context } = walker;
  const isOpenClass = object?.type === "self" ? !context.method : object?.text === context.holder?.name;
  walker.read(object);
  let holder = isOpenClass ? context.holder : undefined;
  let scope = holder ? singletonOf(`${holder.inner}`) : topScope;
  if (!holder && !isOpenClass) {
    holder = walker.anonymousClass(node);
    if (isConstant(object)) holder.inner = scopeOfPath(definedPath(walker, object));
    else relate(walker, `${holder.inner}`, "@superclass", node, unknown);
    scope = isConstant(object) ? singletonOf(`${holder.inner}`) : `${holder.inner}`;
  }
  walker.inContext({ self: receiverIn({ ...context, holder }, scope), holder, scope }, read);
}

function readNamespace(walker: RubyWalker, node: SyntaxNode): void {
  const written = node.child("name");
  const name = written?.child("name") ?? written;
  if (!written || !name) {
    walker.readChildren(node);
    return;
  }
  walker.read(written.child("scope"));
  const kind = node.type === "class" ? "class" : "module";
  const holder = declareNamespace(walker, kind, name, definedPath(walker, written), node);
  walker.facts.inMembers(holder, () => {
    const superclass = firstPart(node.child("superclass"));
    if (superclass) inherit(walker, holder, superclass);
    walker.inContext(classBody(holder), () => walker.read(node.child("body")));
  });
}

export const definitionReaders: Readers<RubyWalker> = {
  class: readNamespace,
  module: readNamespace,
  singleton_class: (walker, node) =>
    inSingletonOf(walker, node.child("value"), node, () => walker.read(node.child("body"))),
  method(walker, node) {
    const name = node.child("name");
    return name && defineMethod(walker, name, node, walker.context.scope);
  },
  singleton_method(walker, node) {
    const name = node.child("name");
    if (name)
      inSingletonOf(walker, node.child("object"), node, () => defineMethod(walker, name, node, walker.context.scope));
  },
  undef(walker, node) {
    const receiver = receiverIn(walker.context, walker.context.scope);
    for (const name of node.namedChildren) walker.facts.mentionMember(receiver, nameIn(name), Space.method);
  },
};

/** The name that a symbol, a plain string or the bare word of an `alias` spells. */
export function nameIn(node: SyntaxNode | undefined): Token | undefined {
  if (!node) return undefined;
  const { type, text, startLine, namedChildren } = node;
  if (type === "simple_symbol") return { text: text.slice(1), startLine };
  if (type === "string" || type === "delimited_symbol" || type === "bare_symbol") {
    return namedChildren.length === 1 && namedChildren[0]?.type === "string_content" ? namedChildren[0] : undefined;
  }
  return node.parent?.type === "alias" || node.parent?.type === "undef" ? node : undefined;
}
