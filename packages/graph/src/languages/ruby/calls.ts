/** Reads calls, with their blocks and the symbols in them that name methods. */
import type { Token } from "../../facts/builder";
import { Space, type Term } from "../../facts/model";
import { firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import { all, builtin, call, classOf, instance, member, self, superOf, unknown } from "../../facts/terms";
import type { Readers } from "../../facts/walker";
import { nameIn, relate } from "./definitions";
import { conversions } from "./library";
import { type CallParts, isClassFactory, readClassFactory, readMacro, readTestGroup, reopen } from "./macros";
import { withRecord } from "./models";
import { inheritedInitializer, isSingleton, patternName, superName } from "./scopes";
import type { Context, RubyWalker } from "./walker";

const sendsMessage = /^(?:send|public_send|__send__|try!?)$/;
const namesMethod = /^(?:method|public_method|respond_to\?)$/;
const changesSelf = /^(?:instance|class|module)_(?:eval|exec)$|^define_(?:singleton_)?method$/;

/**
 * Whoever is given a block may run it with another `self`. `all` says so: a method that none of its parts has may be
 * anything. A block in a class body, such as a callback or a test, most often runs on an instance.
 */
function blockContext({ context }: RubyWalker, method: string): Context {
  const { holder, self: receiver, scope } = context;
  if (changesSelf.test(method)) return { ...context, self: unknown, fieldScope: undefined };
  if (receiver.op === "all" || receiver === unknown) return context;
  if (context.method || !holder || isSingleton(scope))
    return { ...context, self: holder ? all([receiver, receiver]) : receiver };
  if (/^(?:each\w*|map|times|included|prepended)$/.test(method)) return context;
  const selves = method === "scope" ? [receiver, receiver] : [self(holder), receiver];
  return { ...context, self: all(selves), fieldScope: scope };
}

function readBlockOf(walker: RubyWalker, block: SyntaxNode | undefined, method: string, receiver: Term): void {
  const parameter = /^(?:tap|then|yield_self)$/.test(method) ? receiver : unknown;
  if (block) walker.inContext(blockContext(walker, method), () => walker.readBlock(block, parameter), true);
}

/** In a class body, a symbol that is handed to a call may name a method to run later: `before_action :sign_in`. */
function mentionSymbols(walker: RubyWalker, argument: SyntaxNode): void {
  const { holder } = walker.context;
  const isList = argument.type === "array" || argument.type === "symbol_array";
  const isCondition = argument.type === "pair" && /^:?(?:if|unless|with)$/.test(argument.child("key")?.text ?? "");
  for (const part of isList ? partsOf(argument) : isCondition ? partsOf(argument).slice(1) : [])
    mentionSymbols(walker, part);
  const name = argument.type.endsWith("_symbol") ? nameIn(argument) : undefined;
  if (name && holder) walker.facts.mentionMember(all([self(holder), self(holder)]), name, Space.call);
}

/** The methods that `"show_#{page}"` or a variable may name. */
function patternOf(node: SyntaxNode): string {
  const text = node.child("method")?.text === "to_sym" ? node.child("receiver") : node;
  const parts = text?.type === "string" || text?.type === "delimited_symbol" ? text.namedChildren : [];
  const fixed = (part: SyntaxNode | undefined) => (part?.type === "string_content" ? part.text : "");
  return patternName(fixed(parts[0]), fixed(parts.at(-1)));
}

/** Reads the first argument of `send` or `method`, and gives the term for the result of `send`. */
function readMessage(walker: RubyWalker, { name, args: [message] }: CallParts, receiver: Term): Term {
  const { facts } = walker;
  const written = nameIn(message);
  if (!written) walker.read(message);
  if (!sendsMessage.test(name.text) && written) facts.mentionMember(receiver, written, Space.call);
  else if (written) return facts.site("calls", written, call(member(receiver, written.text, Space.call)));
  else if (message && name.text !== "respond_to?")
    facts.implicitCall(name, member(receiver, patternOf(message), Space.method));
  return unknown;
}

/** In `def self.included(base)`, `base.extend(Finders)` gives every includer those class methods. */
function readIncludeHook(walker: RubyWalker, { name, args }: CallParts): boolean {
  const { method, holder } = walker.context;
  if (!holder || name.text !== "extend" || !/^(?:included|prepended)$/.test(method?.name ?? "")) return false;
  for (const mixin of args) relate(walker, `${holder.inner}`, "@classMethods", mixin, walker.read(mixin));
  return true;
}

function resultOf(walker: RubyWalker, name: Token, receiver: Term, invocation: Term): Term {
  if (name.text === "new") {
    const callee = member(receiver, inheritedInitializer, Space.method);
    walker.facts.implicitCall({ text: "initialize", startLine: name.startLine }, callee);
    return instance(receiver);
  }
  if (name.text === "class") return classOf(receiver);
  if (name.text === "allocate") return instance(receiver);
  if (/^(?:dup|clone|freeze|tap|itself|presence)$/.test(name.text)) return receiver;
  const converted = conversions.get(name.text);
  return converted ? builtin(converted) : withRecord(name.text, receiver, invocation);
}

function readSuper(walker: RubyWalker, node: SyntaxNode): Term {
  const { holder, method } = walker.context;
  if (!holder || !method) return unknown;
  return walker.facts.site(
    "calls",
    node,
    call(member(superOf(holder), superName(method.scope, method.name), Space.call)),
  );
}

/** Records a call of a method on `self`, or on the receiver that is written. */
export function invoke(walker: RubyWalker, name: Token, written?: SyntaxNode, receiver = walker.context.self): Term {
  const space = !written || written.type === "self" ? Space.call : Space.method;
  return resultOf(walker, name, receiver, walker.facts.site("calls", name, call(member(receiver, name.text, space))));
}

function readCall(walker: RubyWalker, node: SyntaxNode): Term {
  if (isClassFactory(node)) {
    const holder = walker.anonymousClass(node);
    readClassFactory(walker, holder, node);
    return classOf(self(holder));
  }
  const [written, method, block] = [node.child("receiver"), node.child("method"), node.child("block")];
  const name = method ?? { text: "call", startLine: node.child("arguments")?.startLine ?? node.startLine };
  const parts: CallParts = { node, name, args: partsOf(node.child("arguments")), block };
  const receiver = written ? walker.read(written) : walker.context.self;
  let result = method?.type === "super" ? readSuper(walker, method) : invoke(walker, name, written, receiver);
  if (!written) {
    if (readMacro(walker, parts)) return unknown;
  } else if (written.text === "RSpec" && name.text !== "configure" && readTestGroup(walker, parts) !== false) {
    return unknown;
  } else if (reopen(walker, written, parts) || readIncludeHook(walker, parts)) {
    return unknown;
  }
  const takesMessage = sendsMessage.test(name.text) || namesMethod.test(name.text);
  if (takesMessage) result = readMessage(walker, parts, receiver);
  const isDeclarative = !written && !walker.context.method && walker.context.self.op === "classOf";
  for (const argument of parts.args.slice(Number(takesMessage))) {
    if (isDeclarative && !block) mentionSymbols(walker, argument);
    if (argument.type === "lambda") readBlockOf(walker, argument, name.text, unknown);
    else walker.read(argument);
  }
  readBlockOf(walker, block, name.text, receiver);
  return !written && /^(?:lambda|proc)$/.test(name.text) ? builtin("Proc") : result;
}

export const callReaders: Readers<RubyWalker> = {
  call: readCall,
  super: readSuper,
  identifier(walker, node) {
    if (node.text === "described_class" && walker.describedClass) return walker.describedClass;
    const variable = walker.variables.get(node.text);
    if (!variable) readMacro(walker, { node, name: node, args: [], block: undefined });
    return variable ?? invoke(walker, node);
  },
  lambda(walker, node) {
    walker.returnsOf(undefined, () => readBlockOf(walker, node, "lambda", unknown));
    return builtin("Proc");
  },
  block_argument(walker, node) {
    const name = nameIn(firstPart(node));
    if (name) walker.facts.site("calls", name, call(member(unknown, name.text, Space.method)));
    else walker.readChildren(node);
  },
  pair(walker, node) {
    const key = node.child("key");
    // `{ total: }` is short for `{ total: total }`.
    const isShorthand = key?.type === "hash_key_symbol" && !node.child("value");
    if (isShorthand && !walker.variables.has(key.text)) invoke(walker, key);
    walker.readChildren(node);
  },
  bare_symbol(walker, node) {
    const name = nameIn(node);
    if (!name) return walker.readChildren(node);
    const isExplained = walker.facts.body.sites
      .slice(-64)
      .some((site) => site.name === name.text && site.line === name.startLine);
    if (!isExplained) walker.facts.mentionMember(unknown, name, Space.method);
  },
};
