/** Reads literals, variables, assignments and operators. */
import { Flag, Space, type Term } from "../../facts/model";
import { partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, classOf, none, self, union, unknown } from "../../facts/terms";
import { forTypes, type Readers, yielding } from "../../facts/walker";
import { invoke } from "./calls";
import { declareNamespace, definedPath, nameIn, scopeAround } from "./definitions";
import { isClassFactory, readClassFactory } from "./macros";
import type { RubyWalker } from "./walker";

/** A class variable is shared by a class and its instances, so it is kept with those of the instances. */
function ownerOfField({ context }: RubyWalker, node: SyntaxNode): Term {
  return node.type === "class_variable" && context.holder ? self(context.holder) : context.self;
}

/** Reads `receiver[key]`, and gives the receiver. A symbol there is a key, so it is marked as naming no method. */
function readSubscript(walker: RubyWalker, node: SyntaxNode): Term {
  const [object, ...keys] = partsOf(node);
  const receiver = walker.read(object);
  for (const key of keys) {
    const name = key.type === "simple_symbol" ? nameIn(key) : undefined;
    if (name) walker.facts.site("references", name, unknown);
    else walker.read(key);
  }
  return receiver;
}

export function assignTo(walker: RubyWalker, target: SyntaxNode | undefined, value: Term): void {
  const { facts, context } = walker;
  switch (target?.type) {
    case "identifier":
      walker.assign(target.text, value);
      return;
    case "instance_variable":
    case "class_variable": {
      const scope = target.type === "class_variable" ? context.holder && `${context.holder.inner}` : context.fieldScope;
      const count = facts.outline.declarations.length;
      walker.assignField(target.text, target, value, scope);
      if (facts.outline.declarations.length === count) facts.mentionMember(ownerOfField(walker, target), target);
      return;
    }
    case "call": {
      const [written, name] = [target.child("receiver"), target.child("method")];
      const receiver = walker.read(written);
      if (name) invoke(walker, { text: `${name.text}=`, startLine: name.startLine }, written, receiver);
      if (name && written?.type === "self")
        walker.assignField(`@${name.text}`, target, value, context.fieldScope, Flag.hidden);
      return;
    }
    case "element_reference":
      return void facts.implicitMethod(target, readSubscript(walker, target), "[]=");
    case "constant":
    case "scope_resolution":
      return void defineConstant(walker, target, target, () => value);
    case "global_variable":
      return;
    default:
      for (const part of partsOf(target))
        assignTo(walker, part, target?.type === "rest_assignment" ? builtin("Array") : unknown);
  }
}

function defineConstant(walker: RubyWalker, target: SyntaxNode, node: SyntaxNode, readValue: () => Term): Term {
  const { facts } = walker;
  walker.read(target.child("scope"));
  const path = definedPath(walker, target);
  const name = target.child("name") ?? target;
  const value = node.child("right");
  if (value && isClassFactory(value)) {
    const holder = declareNamespace(walker, value.text.startsWith("Module") ? "module" : "class", name, path, node);
    facts.inMembers(holder, () => readClassFactory(walker, holder, value));
    return classOf(self(holder));
  }
  const constant = facts.declare("variable", name, node, { scope: scopeAround(path), flags: Flag.constant });
  constant.type = facts.inBody(constant, readValue);
  return constant.type;
}

function readAssignment(walker: RubyWalker, node: SyntaxNode): Term {
  const [left, right] = [node.child("left"), node.child("right")];
  if (left?.type === "constant" || left?.type === "scope_resolution") {
    return defineConstant(walker, left, node, () => walker.read(right));
  }
  // A variable exists from its name onwards, so `a = a` calls nothing.
  if (left?.type === "identifier" && !walker.variables.has(left.text)) walker.assign(left.text, none);
  const operator = node.child("operator")?.text.slice(0, -1);
  const before = operator ? walker.read(left) : none;
  let value = walker.read(right);
  const isLogical = operator === "||" || operator === "&&";
  if (operator && !isLogical) value = walker.facts.implicitMethod(node, before, operator);
  // An instance variable's type is already all that is assigned to it.
  const isField = left?.type === "instance_variable" || left?.type === "class_variable";
  if (isLogical && !isField) value = union([before, value]);
  const name = left?.type === "call" && operator ? left.child("method") : undefined;
  if (name) {
    // Reading the target once more would record the calls in its receiver twice.
    const receiver = before.operands[0]?.operands[0] ?? unknown;
    invoke(walker, { text: `${name.text}=`, startLine: name.startLine }, left?.child("receiver"), receiver);
  } else if (operator && left?.type === "element_reference") {
    walker.facts.implicitMethod(left, before.operands[0]?.operands[0] ?? unknown, "[]=");
  } else {
    assignTo(walker, left, isField && operator && !isLogical ? none : value);
  }
  return isField && isLogical ? before : value;
}

function readBinary(walker: RubyWalker, node: SyntaxNode): Term {
  const operator = node.child("operator")?.text ?? "";
  const left = walker.read(node.child("left"));
  if (/^(?:&&|and|\|\||or)$/.test(operator)) {
    const right = walker.optionally(() => walker.read(node.child("right")));
    return operator === "&&" || operator === "and" ? right : union([left, right]);
  }
  walker.read(node.child("right"));
  return walker.facts.implicitMethod(node.child("operator") ?? node, left, operator === "!=" ? "==" : operator);
}

const literals = {
  "string chained_string heredoc_beginning subshell character": "String",
  "array string_array symbol_array right_assignment_list": "Array",
  "simple_symbol delimited_symbol": "Symbol",
  "integer float rational complex": "Numeric",
  hash: "Hash",
  regex: "Regexp",
  range: "Range",
  true: "TrueClass",
};

export const expressionReaders: Readers<RubyWalker> = {
  ...Object.assign({}, ...Object.entries(literals).map(([types, name]) => forTypes(types, yielding(builtin(name))))),
  ...forTypes("nil false", () => none),
  ...forTypes<RubyWalker>("constant scope_resolution", (walker, node) => walker.readConstant(node)),
  ...forTypes<RubyWalker>("instance_variable class_variable", (walker, node) => {
    const owner = ownerOfField(walker, node);
    walker.facts.mentionMember(owner, node, Space.value);
    return walker.fieldValue(node.text, owner);
  }),
  ...forTypes("assignment operator_assignment", readAssignment),
  self: ({ context }) => context.self,
  binary: readBinary,
  unary(walker, node) {
    const operand = walker.read(node.child("operand"));
    const operator = node.child("operator")?.text ?? "";
    if (operator === "-" || operator === "+") return walker.facts.implicitMethod(node, operand, `${operator}@`);
    return operator === "~" ? walker.facts.implicitMethod(node, operand, operator) : builtin("TrueClass");
  },
  element_reference: (walker, node) => walker.facts.implicitMethod(node, readSubscript(walker, node), "[]"),
  ...forTypes<RubyWalker>("block do_block", (walker, node) => void walker.readBlock(node)),
};
