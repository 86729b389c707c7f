/** Reads names, operators and literals. */
import { Space, type Term } from "../../facts/model";
import { childOfType, hasChild, type SyntaxNode } from "../../facts/syntax";
import { apply, builtin, either, member, none, self, superOf, tuple, union, unknown } from "../../facts/terms";
import { forTypes, inBlock, type Readers, skip, type Walker, yielding } from "../../facts/walker";
import { accessIn } from "./calls";
import { indexerName } from "./functions";
import { bindNames } from "./patterns";
import { firstOperand, operandsOf } from "./syntax";
import { lookupName, nameOf, readType, readTypeArguments, typeNameIn } from "./types";

const enclosingType = ({ facts }: Walker) =>
  facts.enclosing(({ kind }) => kind === "class" || kind === "interface") ?? facts.file;

/** Reads `a`, `a.b` or `a?.b`. With type arguments it is a generic type before a dot, and elsewhere a generic method. */
function readName(walker: Walker, node: SyntaxNode): Term {
  const { facts } = walker;
  const { receiver, name } = accessIn(node);
  const token = typeNameIn(name);
  if (!name || !token) return readElement(walker, node);
  const isType = name !== token && (node.field === "expression" || node.parent?.type === "constant_pattern");
  const [text, space] = isType ? [lookupName(name), Space.type] : [nameOf(token), Space.value];
  const found = receiver ? member(walker.read(receiver), text, space) : facts.name(text, space);
  return apply(facts.site("references", token, found), readTypeArguments(walker, name));
}

function readElement(walker: Walker, node: SyntaxNode): Term {
  const [holder, subscript] = operandsOf(node);
  const items = walker.read(holder);
  const keys = walker.readAll(operandsOf(subscript));
  if (hasChild(firstOperand(subscript), "range_expression")) return items;
  return walker.facts.implicitMethod(subscript ?? node, items, indexerName, keys);
}

/** The type of arithmetic on these, where a literal shows that it is wider than the first operand's. */
const widest = (operands: Term[]) =>
  ["string", "decimal", "double", "float", "long"].flatMap((type) =>
    operands.filter(({ op, name }) => op === "builtin" && name === type),
  )[0];

/** Records the call of an operator that either operand's type may declare. */
function callOperator({ facts }: Walker, node: SyntaxNode, operator: string, operands: Term[]): void {
  if (operands.some(({ op }) => op === "builtin") && operands.every(({ op }) => op === "builtin" || op === "none"))
    return;
  const holder = operands.find(({ op }) => op !== "builtin" && op !== "none");
  if (holder) facts.implicitMethod(node.child("operator") ?? node, holder, `operator${operator}`, operands);
}

function readBinary(walker: Walker, node: SyntaxNode, wanted?: Term): Term {
  const operator = node.child("operator")?.text ?? "";
  const left = walker.read(node.child("left"));
  const right = walker.read(node.child("right"), operator === "??" ? (wanted ?? left) : undefined);
  // `count ?? 0` is no longer nullable.
  if (operator === "??") return right.op === "builtin" && right.operands.length === 0 ? right : either(left, right);
  if (operator === "&&" || operator === "||") return builtin("bool");
  callOperator(walker, node, operator, [left, right]);
  if (/^(?:[<>=!]=|[<>])$/.test(operator)) return builtin("bool");
  // The difference of two dates, or of two characters, is of another type than they are.
  return widest([left, right]) ?? (operator === "-" && right.op !== "builtin" ? union([left, builtin("")]) : left);
}

function readAssignment(walker: Walker, node: SyntaxNode): Term {
  const [left, right] = [node.child("left"), node.child("right")];
  const operator = node.child("operator")?.text.slice(0, -1) ?? "";
  if (left?.type === "tuple_expression" || left?.type === "declaration_expression") {
    bindNames(walker, left, walker.read(right));
    return unknown;
  }
  const target = walker.facts.asTarget("write", () => walker.read(left), operator !== "");
  const value = walker.read(right, target);
  if (operator !== "" && operator !== "??") callOperator(walker, node, operator, [target, value]);
  return target;
}

function readUnary(walker: Walker, node: SyntaxNode): Term {
  const operand = walker.read(firstOperand(node));
  const operator = node.children.find(({ isNamed }) => !isNamed)?.type ?? "";
  if (operator === "!") return node.type.startsWith("prefix") ? builtin("bool") : operand;
  callOperator(walker, node, operator, [operand]);
  return operand;
}

/** Reads the items of an array or a collection, and gives the type of the first that is known. */
function readItems(walker: Walker, list: SyntaxNode | undefined, wanted = unknown): Term {
  return either(...operandsOf(list).map((item) => walker.read(item, member(wanted, "@element"))));
}

function typeOfInteger(text: string): string {
  const suffix = /[ul]*$/i.exec(text)?.[0].toLowerCase() ?? "";
  return `${suffix.includes("u") ? "u" : ""}${suffix.includes("l") ? "long" : "int"}`;
}

export const expressionReaders: Readers<Walker> = {
  ...forTypes("identifier generic_name member_access_expression conditional_access_expression", readName),
  element_access_expression: readElement,
  this: (walker) => self(enclosingType(walker)),
  base: (walker) => superOf(enclosingType(walker)),
  binary_expression: readBinary,
  assignment_expression: readAssignment,
  ...forTypes("prefix_unary_expression postfix_unary_expression", readUnary),
  cast_expression(walker, node) {
    const type = readType(walker, node.child("type"));
    walker.read(node.child("value"), type);
    return type;
  },
  ...forTypes<Walker>("as_expression is_expression", (walker, node) => {
    walker.read(node.child("left"));
    const type = readType(walker, node.child("right"));
    return node.type === "as_expression" ? type : builtin("bool");
  }),
  typeof_expression: (walker, node) => {
    readType(walker, node.child("type"));
    return builtin("Type");
  },
  sizeof_expression: yielding(builtin("int")),
  default_expression: (walker, node) => readType(walker, node.child("type")),
  await_expression(walker, node) {
    const task = walker.read(firstOperand(node));
    walker.facts.implicitMethod(node, task, "GetAwaiter");
    return member(task, "@await");
  },
  conditional_expression(walker, node, wanted) {
    walker.read(node.child("condition"));
    return union([walker.read(node.child("consequence"), wanted), walker.read(node.child("alternative"), wanted)]);
  },
  tuple_expression: (walker, node) => tuple(walker.readAll(operandsOf(node))),
  ...forTypes<Walker>("array_creation_expression stackalloc_expression", (walker, node) => {
    const type = readType(walker, node.child("type"));
    readItems(walker, childOfType(node, "initializer_expression"), type);
    return type;
  }),
  implicit_array_creation_expression: (walker, node) =>
    builtin("@Array", readItems(walker, childOfType(node, "initializer_expression"))),
  ...forTypes<Walker>("initializer_expression collection_expression", (walker, node, wanted) => {
    readItems(walker, node, wanted);
    return wanted;
  }),
  ...forTypes<Walker>(
    "parenthesized_expression arrow_expression_clause checked_expression ref_expression collection_element expression_element",
    (walker, node, wanted) => walker.read(firstOperand(node), wanted),
  ),
  return_statement(walker, node) {
    walker.result.returned.push(walker.read(firstOperand(node), walker.result.wanted));
  },
  yield_statement: (walker, node) =>
    void walker.read(firstOperand(node), member(walker.result.wanted ?? unknown, "@element")),
  throw_expression: yielding(none),
  labeled_statement: (walker, node) => walker.read(operandsOf(node)[1]),
  goto_statement: (walker, node) => (hasChild(node, "case") ? walker.readChildren(node) : undefined),
  ...forTypes("for_statement while_statement catch_clause using_statement fixed_statement", inBlock),
  interpolated_string_expression: yielding(builtin("string")),
  ...forTypes("string_literal verbatim_string_literal raw_string_literal", () => builtin("string")),
  character_literal: () => builtin("char"),
  boolean_literal: () => builtin("bool"),
  integer_literal: (_, { text }) => builtin(typeOfInteger(text)),
  real_literal: (_, { text }) => builtin(/f$/i.test(text) ? "float" : /m$/i.test(text) ? "decimal" : "double"),
  null_literal: () => none,
  ...forTypes("comment extern_alias_directive attribute_list preproc_pragma preproc_define preproc_undef", skip),
};
