/** Reads expressions other than calls. */
import { Space, type Term } from "../../facts/model";
import { firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import { call, either, member, moduleNamed, none, union, unknown } from "../../facts/terms";
import { forTypes, passThrough, type Readers, yielding } from "../../facts/walker";
import { classNamedBy, literalText, readArrayCallable, readNameInString, readScope } from "./calls";
import { isName } from "./classes";
import { inferredFrom, readClosure } from "./functions";
import { operatorOf, readBranch, refined } from "./narrowing";
import { arrayOf } from "./types";
import { lastSegment, methodOf, type PhpWalker, propertyOf } from "./walker";

/** An element of an array, or of an object whose type arguments say what it holds. */
export const elementOf = (container: Term): Term => (container === unknown ? unknown : member(container, "@index"));

function withTests(walker: PhpWalker, node: SyntaxNode, value: Term): Term {
  const tested = walker.testedProperties.size > 0 ? walker.testedProperties.get(node.text) : undefined;
  return tested ? refined(value, tested) : value;
}

function readProperty(walker: PhpWalker, node: SyntaxNode): Term {
  const scope = node.child("scope");
  const owner = scope ? readScope(walker, scope) : walker.read(node.child("object"));
  const name = node.child("name");
  if (name?.type !== (scope ? "variable_name" : "name")) {
    walker.read(name);
    return unknown;
  }
  const token = { text: name.text.replace("$", ""), startLine: name.startLine };
  return withTests(walker, node, walker.facts.site("references", token, propertyOf(owner, token.text)));
}

function assignProperty(walker: PhpWalker, target: SyntaxNode, value: Term): void {
  const owner = (target.child("object") ?? target.child("scope"))?.text ?? "";
  const name = target.child("name")?.text.replace("$", "") ?? "";
  const property = /^(\$this|self|static)$/.test(owner) ? walker.class?.untyped.get(name) : undefined;
  if (!property) return;
  property.values.push(value);
  property.declaration.type = inferredFrom(property.values);
}

/** Gives a value to a variable, a property, an element or a list of them. */
export function assign(walker: PhpWalker, target: SyntaxNode | undefined, value: Term): void {
  const { locals } = walker.facts;
  if (!target) return;
  if (target.type === "variable_name") locals.variable(target.text, value);
  else if (target.type === "by_ref") assign(walker, firstPart(target), value);
  else if (target.type === "list_literal") for (const item of partsOf(target)) assign(walker, item, elementOf(value));
  else if (target.type === "subscript_expression") {
    const [container, index] = partsOf(target);
    const before = walker.read(container);
    walker.read(index);
    walker.magicCall(target, before, "offsetSet");
    if (container?.type === "variable_name") locals.variable(container.text, union([before, arrayOf(value)]));
    else if (container) assignProperty(walker, container, arrayOf(value));
  } else {
    walker.read(target);
    assignProperty(walker, target, value);
  }
}

function readAssignment(walker: PhpWalker, node: SyntaxNode): Term {
  const value = walker.read(node.child("right"));
  assign(walker, node.child("left"), value);
  return value;
}

function readCompoundAssignment(walker: PhpWalker, node: SyntaxNode): Term {
  const target = node.child("left");
  const [before, added] = [walker.read(target), walker.read(node.child("right"))];
  if (!target || operatorOf(node) !== "??=") return none;
  const value = union([before, added]);
  if (target.type === "variable_name") assign(walker, target, value);
  else assignProperty(walker, target, added);
  return value;
}

function readAsString(walker: PhpWalker, node: SyntaxNode | undefined): Term {
  const value = walker.read(node);
  if (node && value.op !== "none") walker.magicCall(node, value, "__toString");
  return none;
}

function readBinary(walker: PhpWalker, node: SyntaxNode): Term {
  const [left, right] = [node.child("left"), node.child("right")];
  const operator = operatorOf(node);
  if (operator === ".") {
    readAsString(walker, left);
    return readAsString(walker, right);
  }
  const first = walker.read(left);
  if (operator === "??" || operator === "+") return union([first, walker.read(right)]);
  if (operator === "instanceof") readScope(walker, right);
  else if (/^(&&|and|\|\||or)$/.test(operator)) readBranch(walker, right, left, /^(&&|and)$/.test(operator));
  else walker.read(right);
  return none;
}

function readConditional(walker: PhpWalker, node: SyntaxNode): Term {
  const [condition, body] = [node.child("condition"), node.child("body")];
  const tested = walker.read(condition);
  const first = body ? readBranch(walker, body, condition) : tested;
  return union([first, readBranch(walker, node.child("alternative"), condition, false)]);
}

function readMatch(walker: PhpWalker, node: SyntaxNode): Term {
  walker.read(node.child("condition"));
  const results = partsOf(node.child("body")).map((arm) => {
    const conditions = partsOf(arm.child("conditional_expressions"));
    walker.readAll(conditions);
    return readBranch(walker, arm.child("return_expression"), conditions.length === 1 ? conditions[0] : undefined);
  });
  return union(results);
}

function readArray(walker: PhpWalker, node: SyntaxNode): Term {
  const entries = partsOf(node).map(partsOf);
  const values = entries.map((entry) => walker.readAll(entry).at(-1) ?? unknown);
  const items = entries.flat();
  if (entries.length === 2 && items.length === 2) readArrayCallable(walker, items, values[0] ?? unknown);
  return arrayOf(values.every(({ op }) => op === "none") ? none : inferredFrom(values));
}

function readSubscript(walker: PhpWalker, node: SyntaxNode): Term {
  const [container = unknown] = walker.readAll(partsOf(node));
  return withTests(walker, node, either(elementOf(container), walker.magicCall(node, container, "offsetGet")));
}

function readClassConstant(walker: PhpWalker, node: SyntaxNode): Term {
  const [scope, name] = partsOf(node);
  const owner = readScope(walker, scope);
  if (name?.text.toLowerCase() === "class") return classNamedBy(owner);
  return name && isName(name) ? walker.facts.mentionMember(owner, name, Space.data) : walker.read(name);
}

/** The path in `require 'a.php'` or `require __DIR__ . '/a.php'`. Undefined if it is computed in any other way. */
function includedPath(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === "parenthesized_expression") return includedPath(firstPart(node));
  if (node?.type !== "binary_expression") return literalText(node);
  const [folder = "", rest] = [node.child("left")?.text.replace(/\s/g, ""), literalText(node.child("right"))];
  if (/^(__DIR__|dirname\(__FILE__\))$/.test(folder)) return rest && `.${rest}`;
  const [isAbove, levels = "1"] = /^dirname\(__DIR__(?:,(\d))?\)$/.exec(folder) ?? [];
  return isAbove && rest && `.${"/..".repeat(Number(levels))}${rest}`;
}

function readInclude(walker: PhpWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const text = includedPath(firstPart(node));
  walker.readChildren(node);
  const file = text && /[./]/.test(text) ? moduleNamed(text, facts.file) : unknown;
  facts.site("imports", { text: text ?? node.type.replace("_expression", ""), startLine: node.startLine }, file);
}

export const expressionReaders: Readers<PhpWalker> = {
  variable_name: (walker, node) =>
    withTests(
      walker,
      node,
      node.text === "$this" ? walker.thisValue : (walker.facts.locals.current(node.text) ?? unknown),
    ),
  ...forTypes<PhpWalker>("name qualified_name relative_name", (walker, node) =>
    walker.facts.site("references", lastSegment(node), walker.named("const", node.text)),
  ),
  ...forTypes(
    "member_access_expression nullsafe_member_access_expression scoped_property_access_expression",
    readProperty,
  ),
  ...forTypes("assignment_expression reference_assignment_expression", readAssignment),
  ...forTypes("anonymous_function arrow_function", readClosure),
  ...forTypes("require_expression require_once_expression include_expression include_once_expression", readInclude),
  ...forTypes("parenthesized_expression error_suppression_expression", passThrough),
  ...forTypes("null boolean integer float nowdoc throw_expression unary_op_expression", yielding(none)),
  ...forTypes<PhpWalker>("string encapsed_string heredoc_body echo_statement print_intrinsic", (walker, node) => {
    readNameInString(walker, node);
    for (const part of partsOf(node)) readAsString(walker, part);
    return none;
  }),
  augmented_assignment_expression: readCompoundAssignment,
  binary_expression: readBinary,
  conditional_expression: readConditional,
  match_expression: readMatch,
  array_creation_expression: readArray,
  subscript_expression: readSubscript,
  class_constant_access_expression: readClassConstant,
  argument: (walker, node) => walker.read(partsOf(node).at(-1)),
  variadic_unpacking: (walker, node) => elementOf(walker.read(firstPart(node))),
  cast_expression(walker, node) {
    if (node.child("type")?.text === "string") return readAsString(walker, node.child("value"));
    walker.read(node.child("value"));
    return unknown;
  },
  clone_expression(walker, node) {
    const original = walker.read(firstPart(node));
    walker.magicCall(node, original, "__clone");
    return original;
  },
  yield_expression(walker, node) {
    walker.readChildren(node);
    // A generator's result is not what its `return` gives.
    walker.result.returned.push(unknown);
  },
};

/** What a `foreach` over the value gives. */
export function loopItemOf(walker: PhpWalker, node: SyntaxNode, source: Term): Term {
  if (source === unknown) return unknown;
  const iterator = walker.magicCall(node, source, "getIterator");
  return either(elementOf(source), elementOf(iterator), call(methodOf(source, "current")));
}
