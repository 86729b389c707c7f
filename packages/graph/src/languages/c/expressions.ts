import { Space, type Term } from "../../facts/model";
import { firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import {
  builtin,
  classOf,
  either,
  implied,
  instance,
  local,
  member,
  none,
  self,
  signature,
  spread,
  union,
  unknown,
} from "../../facts/terms";
import { forTypes, inBlock, passThrough, type Readers, yielding } from "../../facts/walker";
import { bindLocal } from "./declarations";
import { readCallable } from "./functions";
import { lastNameIn, pointerTo, readBaseType, readDeclarator, readName, readParameters } from "./types";
import type { CWalker } from "./walker";

/** What `->` reaches. A class's own `operator->` gives a pointer, which is followed in turn. */
function pointee(value: Term): Term {
  if (value.op === "builtin" && value.name === "@Pointer") return value.operands[0] ?? unknown;
  const reached = implied(value, "operator->");
  return either(member(reached, "@pointee"), reached);
}

function readOwner(walker: CWalker, node: SyntaxNode): Term {
  const owner = walker.read(node.child("argument"));
  if (!hasChild(node, "->")) return owner;
  if (walker.isCpp && owner.op !== "builtin") walker.facts.implicitMethod(node, owner, "operator->");
  return pointee(owner);
}

function readCallee(walker: CWalker, node: SyntaxNode | undefined): [Term, SyntaxNode | undefined] {
  switch (node?.type) {
    case "identifier":
    case "qualified_identifier":
    case "template_function":
      return [readName(walker, node, Space.call), lastNameIn(node)];
    case "field_expression": {
      const [owner, field] = [readOwner(walker, node), node.child("field")];
      const isQualified = field?.type === "qualified_identifier";
      return [readName(walker, field, Space.call, isQualified ? undefined : owner), field && lastNameIn(field)];
    }
    case "parenthesized_expression":
      return readCallee(walker, firstPart(node));
    case "pointer_expression":
      return readCallee(walker, node.child("argument"));
    case "subscript_expression":
      return [local(walker.read(node)), tokenOfTable(node.child("argument"))];
    default:
      return [classOf(walker.read(node)), undefined];
  }
}

const tokenOfTable = (table: SyntaxNode | undefined) =>
  table?.child("field") ?? (table?.type === "identifier" ? table : undefined);

function readCall(walker: CWalker, node: SyntaxNode): Term {
  const target = node.child("function");
  const args = partsOf(node.child("arguments"));
  if (
    target?.type === "template_function" &&
    /^(static|dynamic|reinterpret|const)_cast$/.test(lastNameIn(target).text)
  ) {
    walker.readAll(args);
    return walker.read(firstPart(target.child("arguments")));
  }
  const [callee, token] = readCallee(walker, target);
  // `(Type)(value)` is a cast that looks like a call.
  const isCast =
    target?.type === "parenthesized_expression" && firstPart(target)?.type === "identifier" && args.length === 1;
  const result = walker.facts.call(isCast ? undefined : token, callee, args, walker.read);
  const made = token && constructedBy(token.text, callee);
  if (token && made) {
    const text = firstPart((target?.child("name") ?? target)?.child("arguments"))?.text ?? "";
    walker.facts.implicitCall({ text, startLine: token.startLine }, classOf(made), result.operands.slice(1));
  }
  return result;
}

/** The type that a standard function constructs from its own arguments. */
function constructedBy(name: string, { op, operands: [owner, typeArgument] }: Term): Term | undefined {
  if (op === "apply" && /^make_(unique|shared|optional)$/.test(name)) return typeArgument;
  return op === "member" && owner && /^emplace(_back|_front)?$/.test(name) ? member(owner, "@element") : undefined;
}

/** Reads the operands of an operator, and records the overload that it may run: a method, or a function in scope. */
function readOperands(walker: CWalker, node: SyntaxNode): Term[] {
  const operands = walker.readAll(partsOf(node));
  const [first = unknown, ...others] = operands;
  if (!walker.isCpp || operands.every(({ op }) => op === "builtin")) return operands;
  const isIndex = node.type === "subscript_expression";
  const operator = isIndex ? undefined : node.child("operator");
  const token = { text: `operator${operator?.text ?? "[]"}`, startLine: (operator ?? node).startLine };
  // The postfix forms of `++` and `--` are told from the others by a parameter of type `int`.
  if (node.type === "update_expression" && node.children[0] !== operator) others.push(builtin("int"));
  walker.facts.implicitMethod(token, first, token.text, others);
  if (!isIndex) walker.facts.implicitCall(token, walker.facts.name(token.text, Space.method), [first, ...others]);
  return operands;
}

function readCreation(walker: CWalker, node: SyntaxNode): Term {
  const written = node.child("type");
  const list = node.child("arguments") ?? node.child("value");
  walker.read(node.child("placement"));
  walker.read(node.child("declarator"));
  if (!written || !/^(type_identifier|qualified_identifier|template_type)$/.test(written.type)) {
    const type = walker.read(written);
    walker.read(list, type);
    return type;
  }
  const type = readName(walker, written, Space.type);
  walker.facts.call(lastNameIn(written), type, partsOf(list), walker.read);
  return instance(type);
}

function readRangeLoop(walker: CWalker, node: SyntaxNode): void {
  walker.facts.locals.inBlock(() => {
    walker.read(node.child("initializer"));
    const range = walker.read(node.child("right"));
    const base = readBaseType(walker, node.child("type"));
    const { name, type } = readDeclarator(walker, node.child("declarator"), base ?? unknown);
    bindLocal(
      walker,
      name,
      base ? type : either(member(range, "@element"), implied(implied(range, "begin"), "operator*")),
    );
    walker.read(node.child("body"));
  });
}

function readLambda(walker: CWalker, node: SyntaxNode): Term {
  return walker.facts.locals.inBlock(() => {
    walker.read(node.child("captures"));
    const { type, parameters } = readCallable(walker, node, node.child("declarator"));
    return signature(type, parameters);
  });
}

export const expressionReaders: Readers<CWalker> = {
  identifier: ({ facts }, node) => facts.mention(node),
  ...forTypes<CWalker>("qualified_identifier template_function", (walker, node) => {
    const value = readName(walker, node, Space.value);
    walker.facts.site("references", lastNameIn(node), value.op === "apply" ? (value.operands[0] ?? unknown) : value);
    return value;
  }),
  this: ({ enclosingType }) => enclosingType && pointerTo(self(enclosingType)),
  field_expression: (walker, node) => walker.facts.mentionMember(readOwner(walker, node), node.child("field")),
  call_expression: readCall,
  new_expression: (walker, node) => pointerTo(readCreation(walker, node)),
  compound_literal_expression: readCreation,
  pointer_expression(walker, node) {
    const [operand = unknown] = readOperands(walker, node);
    return hasChild(node, "&")
      ? pointerTo(operand)
      : operand.op === "builtin"
        ? pointee(operand)
        : implied(operand, "operator*");
  },
  subscript_expression: (walker, node) => implied(readOperands(walker, node)[0] ?? unknown, "operator[]"),
  cast_expression: (walker, node) => walker.readAll(partsOf(node))[0],
  ...forTypes<CWalker>("assignment_expression update_expression", (walker, node) => readOperands(walker, node)[0]),
  binary_expression(walker, node) {
    const [left] = readOperands(walker, node);
    return /^([<>=!]=|[<>]|&&|\|\|)$/.test(node.child("operator")?.text ?? "") ? builtin("bool") : left;
  },
  conditional_expression: (walker, node) => union(walker.readAll(partsOf(node)).slice(1)),
  parenthesized_expression: passThrough,
  unary_expression(walker, node) {
    const [operand] = readOperands(walker, node);
    return hasChild(node, "!") ? builtin("bool") : operand;
  },
  lambda_expression: readLambda,
  lambda_capture_initializer: (walker, node) => bindLocal(walker, node.child("left"), walker.read(node.child("right"))),
  for_range_loop: readRangeLoop,
  catch_clause: (walker, node) =>
    walker.facts.locals.inBlock(() => {
      readParameters(walker, node);
      walker.read(node.child("body"));
    }),
  return_statement(walker, node) {
    const [value, { wanted, returned }] = [firstPart(node), walker.result];
    if (value?.type !== "initializer_list" || !wanted || !walker.isCpp) returned.push(walker.read(value));
    else
      walker.facts.implicitCall(
        { text: "", startLine: node.startLine },
        classOf(wanted),
        walker.readAll(partsOf(value)),
      );
  },
  ...forTypes("compound_statement for_statement if_statement while_statement switch_statement", inBlock),
  parameter_pack_expansion: yielding(spread),
  sizeof_expression: yielding(builtin("size_t")),
  ...forTypes("string_literal concatenated_string raw_string_literal", () => pointerTo(builtin("char"))),
  number_literal: (_, { text }) => builtin(text.includes(".") ? "double" : "int"),
  char_literal: () => builtin("char"),
  ...forTypes("true false", () => builtin("bool")),
  null: () => none,
};
