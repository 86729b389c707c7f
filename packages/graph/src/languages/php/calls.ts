/** Reads calls, and the callables that are written as arrays or strings. */
import type { Token } from "../../facts/builder";
import type { Term } from "../../facts/model";
import { childOfType, firstPart, hasChild, partsOf, type SyntaxNode, unquoted } from "../../facts/syntax";
import { classOf, instance, local, unknown } from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import { isName, readAnonymousClass } from "./classes";
import { withModel, withService } from "./models";
import { fullName, namespaceScope } from "./namespaces";
import { assume } from "./narrowing";
import { lastSegment, methodOf, type PhpWalker } from "./walker";

const isClosure = ({ type }: SyntaxNode) => type === "anonymous_function" || type === "arrow_function";

/** The content of a string that has no variables in it. */
export function literalText(node: SyntaxNode | undefined): string | undefined {
  const isLiteral = node?.type === "string" || (node?.type === "encapsed_string" && !node.text.includes("$"));
  return isLiteral ? unquoted(node).replaceAll("\\\\", "\\") : undefined;
}

/** A name in a string is always a full name, whatever the file imports. */
const classInString = (walker: PhpWalker, text: string) =>
  walker.relativeClass(text) ?? fullName(walker.facts, "class", text.replace(/^\\/, ""));

/** Reads `'Shop\Cart'`, `'Cart::total'` and `'Cart@total'`, which give edges only if they name something of ours. */
export function readNameInString(walker: PhpWalker, node: SyntaxNode): void {
  const [, owner, method] = /^([\w\\]{1,300})(?:(?:::|@)(\w+))?$/.exec(literalText(node) ?? "") ?? [];
  if (!owner || !(method || /\w\\\w/.test(owner))) return;
  const { startLine } = node;
  const type = classInString(walker, owner);
  walker.facts.site("references", lastSegment({ text: owner, startLine }), type, "implicit");
  if (method) walker.facts.site("references", { text: method, startLine }, methodOf(type, method), "implicit");
}

/** Reads `[$cart, 'total']` and `[Cart::class, 'total']`, given the value of the first item. */
export function readArrayCallable(walker: PhpWalker, [first, second]: readonly SyntaxNode[], receiver: Term): Term {
  const text = literalText(second);
  if (!first || !second || !text || !/^[a-z_]\w*$/i.test(text)) return unknown;
  const className = first.text === "__CLASS__" ? "self" : literalText(first);
  if (className === undefined ? receiver.op === "none" : !/^[\w\\]+$/.test(className)) return unknown;
  const owner = className === undefined ? receiver : classInString(walker, className);
  // A pair of strings is far more often data.
  const role = className === undefined ? "plain" : "implicit";
  return walker.facts.site("references", { text, startLine: second.startLine }, methodOf(owner, text), role);
}

/** The standard functions that are given a function, which may be named by a string. */
const takesCallback =
  /^(call_user_func(_array)?|array_(map|filter|reduce|walk\w*|u\w+|find|any|all)|u[ak]?sort|\w+_callback|register_\w+_function|set_\w+_handler|spl_autoload_register|ob_start|is_callable)$/i;

const argumentsOf = (node: SyntaxNode) =>
  partsOf(childOfType(node, "arguments")).flatMap((argument) => partsOf(argument).at(-1) ?? []);

function readCall(walker: PhpWalker, node: SyntaxNode, name: Token, callee: Term): Term {
  const { facts } = walker;
  // `total(...)` makes a closure of the function, and does not call it.
  if (hasChild(childOfType(node, "arguments"), "variadic_placeholder")) return facts.site("references", name, callee);
  const read = (argument: SyntaxNode, wanted?: Term) => {
    // The position of a named argument says nothing of its parameter.
    if (!argument.parent?.child("name")) return walker.read(argument, wanted);
    walker.read(argument);
    return unknown;
  };
  return facts.call(name, callee, argumentsOf(node), read, isClosure);
}

/** The name for a callee that is computed, as in `$handler()` or `$this->{$action}()`. */
const computedName = ({ text, startLine }: SyntaxNode): Token => ({
  text: /(\w+)\W*$/.exec(text.slice(-80))?.[1] ?? "(anonymous)",
  startLine,
});

function readFunctionCall(walker: PhpWalker, node: SyntaxNode): Term {
  const { facts } = walker;
  const written = node.child("function");
  if (!written) return unknown;
  if (!isName(written)) return readCall(walker, node, computedName(written), local(walker.read(written)));
  const name = lastSegment(written);
  const args = argumentsOf(node);
  if (/^(isset|empty)$/i.test(written.text)) {
    walker.readAll(args);
    return unknown;
  }
  const result = readCall(walker, node, name, walker.named("function", written.text));
  if (name.text === "assert") assume(walker, args[0], true);
  for (const argument of name.text === "define" || takesCallback.test(name.text) ? args : []) {
    const text = literalText(argument)?.replace(/^\\/, "");
    if (!text || !/^[\w\\]+$/.test(text)) continue;
    const token = lastSegment({ text, startLine: argument.startLine });
    if (name.text !== "define") facts.site("references", token, fullName(facts, "function", text), "implicit");
    else if (argument === args[0]) {
      const scope = namespaceScope("const", text.slice(0, -token.text.length - 1));
      facts.declare("variable", token, node, { scope, parent: facts.file });
    }
  }
  return withService(node.text, result);
}

/** What stands before `::`. `static` is the class of `$this`, so a subclass can override what it finds. */
export function readScope(walker: PhpWalker, node: SyntaxNode | undefined): Term {
  if (!node || !(isName(node) || node.type === "relative_scope")) return walker.read(node);
  return walker.noteTerm(node, node.text.toLowerCase() === "static" ? walker.thisValue : walker.mentionClass(node));
}

function readMethodCall(walker: PhpWalker, node: SyntaxNode): Term {
  const receiver = node.child("scope") ? readScope(walker, node.child("scope")) : walker.read(node.child("object"));
  const name = node.child("name");
  if (!name) return unknown;
  if (name.type === "name") {
    const result = readCall(walker, node, name, methodOf(receiver, name.text));
    return withModel(name.text, receiver, withService(node.text, result));
  }
  walker.read(name);
  return readCall(walker, node, computedName(name), local(unknown));
}

function readNew(walker: PhpWalker, node: SyntaxNode): Term {
  const written = firstPart(node);
  if (!written) return unknown;
  if (written.type === "anonymous_class") return readAnonymousClass(walker, written);
  if (!isName(written)) {
    const type = walker.read(written);
    readCall(walker, node, computedName(written), local(type));
    return instance(type);
  }
  const type = walker.relativeClass(written.text) ?? walker.named("class", written.text);
  readCall(walker, node, lastSegment(written), type);
  return written.text.toLowerCase() === "static" ? walker.thisValue : instance(type);
}

/** `Cart::class` is only a string, but it is followed as the class that it names. */
export const classNamedBy = (scope: Term): Term =>
  scope.op === "self" || scope.op === "local" ? classOf(scope) : scope;

export const callReaders: Readers<PhpWalker> = {
  function_call_expression: readFunctionCall,
  ...forTypes("member_call_expression nullsafe_member_call_expression scoped_call_expression", readMethodCall),
  object_creation_expression: readNew,
};
