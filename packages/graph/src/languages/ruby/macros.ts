/** Reads the calls that define things: `attr_reader`, `include`, `define_method`, `delegate` and their like. */
import type { Token } from "../../facts/builder";
import { type Declaration, Space, type Term } from "../../facts/model";
import { partsOf, type SyntaxNode } from "../../facts/syntax";
import { call, classOf, instance, member, moduleNamed, self, unknown } from "../../facts/terms";
import type { Readers } from "../../facts/walker";
import {
  classBody,
  declareMethod,
  declareNamespace,
  definedPath,
  defineMethod,
  inherit,
  isConstant,
  nameIn,
  receiverIn,
  relate,
} from "./definitions";
import { gemKey, gemsScope, isSingleton, partsName, pathIn, type Relation, scopeOfPath, singletonOf } from "./scopes";
import type { RubyWalker } from "./walker";

export interface CallParts {
  node: SyntaxNode;
  name: Token;
  args: SyntaxNode[];
  block: SyntaxNode | undefined;
}

/** Reads the arguments and the block of a call. It returns false, having read nothing, if the call has another shape. */
// biome-ignore lint/suspicious/noConfusingVoidType: most macros take any shape
type Macro = (walker: RubyWalker, parts: CallParts) => false | void;

/** The names among the arguments. The other arguments are read as usual. */
function namesIn(walker: RubyWalker, args: readonly SyntaxNode[]): Token[] {
  return args.flatMap((argument) => {
    const list = argument.type === "splat_argument" ? argument.namedChildren[0] : argument;
    if (list?.type === "symbol_array") return namesIn(walker, partsOf(list));
    const name = nameIn(argument);
    if (!name) walker.read(argument);
    return name ?? [];
  });
}

const setterOf = ({ text, startLine }: Token): Token => ({ text: `${text}=`, startLine });

function declareAttributes(walker: RubyWalker, { node, name: macro, args }: CallParts): void {
  const { scope } = walker.context;
  // Active Support's `cattr_*`, `mattr_*` and `class_attribute` give the class and its instances the same methods.
  const isShared = !macro.text.startsWith("attr");
  for (const name of namesIn(walker, args)) {
    const methods: Declaration[] = [];
    if (!macro.text.endsWith("writer")) {
      const reader = declareMethod(walker, name, node);
      if (!isShared) reader.type = walker.fieldValue(`@${name.text}`, receiverIn(walker.context, scope));
      methods.push(reader);
    }
    if (!/^attr$|reader$/.test(macro.text)) methods.push(declareMethod(walker, setterOf(name), node));
    if (isShared) for (const method of methods) walker.facts.publish(method, [singletonOf(scope), method.name]);
  }
}

/** Declares a method that only calls another. */
function forward(walker: RubyWalker, name: Token, node: SyntaxNode, receiver: () => Term, target: Token): void {
  const method = declareMethod(walker, name, node);
  const read = () => walker.facts.site("calls", target, call(member(receiver(), target.text, Space.method)));
  method.type = walker.facts.inBody(method, read);
}

function alias(walker: RubyWalker, node: SyntaxNode, name: Token | undefined, original: Token | undefined) {
  if (!name || !original || name.text.startsWith("$")) return false;
  return forward(walker, name, node, () => receiverIn(walker.context, walker.context.scope), original);
}

/** The object that `to: :owner` or `:@owner` names. */
function delegateOf(walker: RubyWalker, written: SyntaxNode | undefined): Term {
  const name = nameIn(written);
  const receiver = receiverIn(walker.context, walker.context.scope);
  if (!name) return walker.read(written);
  if (name.text.startsWith("@")) return walker.fieldValue(name.text, receiver);
  return walker.facts.site("calls", name, call(member(receiver, name.text, Space.call)));
}

function delegate(walker: RubyWalker, { node, args }: CallParts) {
  const option = (key: string) => args.find((one) => one.child("key")?.text.replace(":", "") === key)?.child("value");
  const [to, prefix] = [option("to"), option("prefix")];
  if (!to) return false;
  const start = nameIn(prefix?.type === "true" ? to : prefix)?.text;
  const plain = args.filter(({ type }) => type !== "pair");
  for (const name of namesIn(walker, plain)) {
    const own = { text: start ? `${start}_${name.text}` : name.text, startLine: name.startLine };
    forward(walker, own, node, () => delegateOf(walker, to), name);
  }
  return undefined;
}

/** Reads the arguments of `include`, `prepend` or `extend`, which add to `scope`. */
export function mixIn(walker: RubyWalker, { name, args }: CallParts, scope: string): void {
  const { facts, context } = walker;
  const relation: Relation = name.text === "prepend" ? "@prepend" : "@include";
  const target = name.text === "extend" ? singletonOf(scope) : scope;
  const holder = scope === context.scope ? context.holder : undefined;
  // The last module to be mixed in is searched first, but of the arguments of one call it is the first.
  for (const argument of args.toReversed()) {
    const read = () => walker.readConstant(argument, holder ? "@mixin" : "@lexical");
    const isSupertype = holder !== undefined && facts.owner === holder && !isSingleton(target);
    const mixin = isSupertype ? facts.asSupertype(read) : read();
    if (isSupertype) holder.bases = [...holder.bases, instance(mixin)];
    relate(walker, target, relation, argument, mixin);
    if (holder && argument.text.endsWith("ActiveSupport::Concern")) {
      relate(walker, scope, "@classMethods", argument, member(classOf(self(holder)), "ClassMethods", Space.qualifier));
    }
  }
}

/** Reads a block as the body of a class. */
export function readAsClassBody(walker: RubyWalker, holder: Declaration, block: SyntaxNode | undefined): void {
  if (block) walker.inContext(classBody(holder), () => walker.readBlock(block), true);
}

/** Reads `Class.new(Base) { … }`, `Module.new` or `Struct.new(:a)`, which `holder` has been declared for. */
export function readClassFactory(walker: RubyWalker, holder: Declaration, node: SyntaxNode): void {
  const args = partsOf(node.child("arguments"));
  const [factory, method] = [node.child("receiver"), node.child("method")];
  if (method) walker.facts.site("calls", method, call(member(walker.read(factory), method.text, Space.method)));
  if (factory?.text.endsWith("Class") && args[0]) inherit(walker, holder, args[0]);
  else declareStructMembers(walker, holder, node);
  readAsClassBody(walker, holder, node.child("block"));
}

function declareStructMembers(walker: RubyWalker, holder: Declaration, node: SyntaxNode): void {
  const name = { text: node.child("method")?.text === "define" ? "attr_reader" : "attr_accessor", startLine: 0 };
  const parts = { node, name, args: partsOf(node.child("arguments")), block: undefined };
  walker.inContext(classBody(holder), () => declareAttributes(walker, parts), true);
}

export const isClassFactory = (node: SyntaxNode): boolean =>
  node.type === "call" &&
  /^(?:::)?(?:(?:Class|Module|Struct)\.new|Data\.define)$/.test(
    `${node.child("receiver")?.text.slice(0, 9)}.${node.child("method")?.text}`,
  );

/** Reads `Shop::Cart.class_eval { … }` or `Shop::Cart.include Priced`. */
export function reopen(walker: RubyWalker, receiver: SyntaxNode, parts: CallParts): boolean {
  if (!isConstant(receiver)) return false;
  const scope = scopeOfPath(definedPath(walker, receiver));
  if (/^(?:include|prepend|extend)$/.test(parts.name.text) && parts.args.every(isConstant)) {
    mixIn(walker, parts, scope);
    return true;
  }
  if (!/^(?:class|module)_(?:eval|exec)$/.test(parts.name.text) || !parts.block) return false;
  const holder = walker.anonymousClass(parts.node);
  holder.inner = scope;
  walker.readAll(parts.args);
  readAsClassBody(walker, holder, parts.block);
  return true;
}

/** A group of tests is a class that inherits from the group around it, in RSpec as in Minitest. */
export function readTestGroup(walker: RubyWalker, { node, args, block }: CallParts) {
  const { holder: outer, method } = walker.context;
  if (!block || method) return false;
  const [subject] = walker.readAll(args);
  const group = walker.anonymousClass(node);
  const scope = `${group.inner}`;
  walker.testGroups.add(scope);
  walker.facts.publish(group, [scope, partsName]);
  relate(walker, scope, "@superclass", node, outer?.kind === "class" ? classOf(self(outer)) : unknown);
  const described = walker.describedClass;
  if (isConstant(args[0])) walker.describedClass = subject;
  readAsClassBody(walker, group, block);
  walker.describedClass = described;
  return undefined;
}

function defineFromBlock(walker: RubyWalker, { node, name: macro, args, block }: CallParts) {
  const { holder, scope } = walker.context;
  const name = args.length === 0 && macro.text === "subject" ? macro : nameIn(args[0]);
  if (!block || !holder) return false;
  const target = macro.text === "define_singleton_method" ? singletonOf(scope) : scope;
  if (name) return void defineMethod(walker, name, node, target, block);
  walker.readAll(args);
  const context = { self: receiverIn(walker.context, target), holder, scope, fieldScope: target };
  return void walker.inContext(context, () => walker.readBlock(block), true);
}

/** The argument of `require`, as a specifier for `findModule`. */
function load(walker: RubyWalker, { name, args }: CallParts) {
  const path = nameIn(args.at(-1));
  if (!path) return false;
  const { facts } = walker;
  const specifier = name.text === "require_relative" && !path.text.startsWith(".") ? `./${path.text}` : path.text;
  facts.site("imports", path, moduleNamed(specifier, facts.file));
  const constant = args.length > 1 ? nameIn(args[0]) : undefined;
  return void (constant && facts.mentionMember(walker.context.self, constant, Space.qualifier));
}

function mentionMethods(walker: RubyWalker, { name: macro, args }: CallParts): void {
  const { context, facts } = walker;
  const scope = macro.text.endsWith("class_method") ? singletonOf(context.scope) : context.scope;
  const before = facts.outline.declarations.length;
  const names = namesIn(walker, args);
  for (const name of names) facts.mentionMember(receiverIn(context, scope), name, Space.method);
  if (macro.text !== "module_function") {
    if (args.length === 0) context.makesModuleFunctions = false;
    return;
  }
  if (args.length === 0) context.makesModuleFunctions = true;
  for (const [at, method] of facts.outline.declarations.entries()) {
    const isNamed = at >= before || names.some(({ text }) => text === method.name);
    if (isNamed && method.kind === "method" && method.scope === scope)
      facts.publish(method, [singletonOf(scope), method.name]);
  }
}

const macrosByNames: Record<string, Macro> = {
  "attr attr_reader attr_writer attr_accessor class_attribute": declareAttributes,
  "cattr_reader cattr_writer cattr_accessor mattr_reader mattr_writer mattr_accessor": declareAttributes,
  "include prepend extend": (walker, parts) => mixIn(walker, parts, walker.context.scope),
  "private protected public module_function private_class_method public_class_method": mentionMethods,
  "define_method define_singleton_method let let! subject": defineFromBlock,
  "describe context feature shared_examples shared_examples_for shared_context": readTestGroup,
  alias_method: (walker, { node, args }) => alias(walker, node, nameIn(args[0]), nameIn(args[1])),
  delegate,
  gem({ facts }, { node, args }) {
    const name = nameIn(args[0]);
    if (!name || args.some((one) => one.child("key")?.text.endsWith("path"))) return false;
    facts.publish(facts.declare("alias", name, node, { scope: facts.file.id }), [gemsScope, gemKey(name.text)]);
    return false;
  },
  "def_delegators def_instance_delegators"(walker, { node, args: [to, ...names] }) {
    for (const name of namesIn(walker, names)) forward(walker, name, node, () => delegateOf(walker, to), name);
  },
  "def_delegator def_instance_delegator"(walker, { node, args: [to, original, renamed] }) {
    const name = nameIn(original);
    return name ? forward(walker, nameIn(renamed) ?? name, node, () => delegateOf(walker, to), name) : false;
  },
  class_methods(walker, { node, name, block }) {
    const { holder, scope } = walker.context;
    if (holder?.kind !== "module" || !block) return false;
    const token = { text: "ClassMethods", startLine: name.startLine };
    const methods = declareNamespace(walker, "module", token, pathIn(scope, token.text), node);
    return walker.facts.inMembers(methods, () => readAsClassBody(walker, methods, block));
  },
};

const macros = new Map(
  Object.entries(macrosByNames).flatMap(([names, macro]) => names.split(" ").map((name) => [name, macro] as const)),
);

/** Reads a call that has no receiver, if it defines or loads something. Inside a method these names are ordinary. */
export function readMacro(walker: RubyWalker, parts: CallParts): boolean {
  const { text } = parts.name;
  if (/^(?:require|require_relative|load|autoload)$/.test(text)) return load(walker, parts) !== false;
  const { method, self: receiver } = walker.context;
  // Inside a test, `include` is a matcher.
  const macro = method || receiver.op === "all" ? undefined : macros.get(text);
  return macro !== undefined && macro(walker, parts) !== false;
}

export const macroReaders: Readers<RubyWalker> = {
  alias: (walker, node) => void alias(walker, node, nameIn(node.child("name")), nameIn(node.child("alias"))),
};
