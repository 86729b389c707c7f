import { Space, type Term } from "../../facts/model";
import { childOfType, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import {
  apply,
  builtin,
  classOf,
  either,
  instance,
  member,
  none,
  parameterOf,
  resultOf,
  self,
  signature,
  spread,
  superOf,
  union,
  unknown,
} from "../../facts/terms";
import { forTypes, inBlock, passThrough, type Readers, skip, type Walker, yielding } from "../../facts/walker";
import { readAnonymousClass, readParameters } from "./declarations";
import { qualifiedName } from "./packages";
import { readTypeArguments, typeNamed, typeNameIn, withDimensions } from "./types";

const enclosingType = ({ facts }: Walker, name?: string) =>
  facts.enclosing((one) => /^(class|interface|enum|object)$/.test(one.kind) && (!name || one.name === name)) ??
  facts.file;

const isLambda = ({ type }: SyntaxNode) => type === "lambda_expression";

const invoke = (walker: Walker, token: SyntaxNode | undefined, callee: Term, node: SyntaxNode) =>
  walker.facts.call(token, callee, partsOf(node.child("arguments")), walker.read, isLambda);

function readInvocation(walker: Walker, node: SyntaxNode): Term {
  const [object, name] = [node.child("object"), node.child("name")];
  const text = name?.text ?? "";
  const callee = object ? member(walker.read(object), text, Space.method) : walker.facts.name(text, Space.method);
  const result = invoke(walker, name, apply(callee, readTypeArguments(walker, node)), node);
  // Spring's `getBean(Cart.class)` gives a `Cart`.
  const asked =
    text === "getBean" ? result.operands.find(({ op, name }) => op === "builtin" && name === "Class") : undefined;
  return asked?.operands[0] ?? result;
}

function readCreation(walker: Walker, node: SyntaxNode, wanted?: Term): Term {
  const written = node.child("type");
  if (firstPart(node) !== written && !firstPart(node)?.type.includes("annotation")) walker.read(firstPart(node));
  const type = typeNamed(walker, written);
  const typeArguments = readTypeArguments(walker, written);
  const made = invoke(walker, typeNameIn(written), apply(type, typeArguments), node);
  const body = childOfType(node, "class_body");
  if (body) return readAnonymousClass(walker, body, instance(type, typeArguments));
  return written?.type === "generic_type" && typeArguments.length === 0
    ? either(made, wanted ?? unknown)
    : instance(type, typeArguments);
}

function readFieldAccess(walker: Walker, node: SyntaxNode): Term {
  const { facts } = walker;
  const [object, field] = [node.child("object"), node.child("field")];
  if (field?.type === "this") return self(enclosingType(walker, object?.text));
  const head = /^([a-z]\w*)(?:\.[a-z]\w*)+\.[A-Z]\w*[a-z]\w*$/.exec(node.text)?.[1];
  if (field && head && !facts.locals.current(head))
    return facts.site("references", field, qualifiedName(facts, node.text));
  return facts.mentionMember(walker.read(object), field, Space.data);
}

function readLambda(walker: Walker, node: SyntaxNode, wanted?: Term): Term {
  const { locals } = walker.facts;
  const [list, body] = [node.child("parameters"), node.child("body")];
  return locals.inBlock(() => {
    if (list?.type === "formal_parameters") readParameters(walker, list);
    else {
      const names = list?.type === "identifier" ? [list] : partsOf(list);
      for (const [at, name] of names.entries()) locals.variable(name.text, parameterOf(wanted, at));
    }
    const result = wanted && resultOf(wanted);
    const returned = walker.returnsOf(result, () => {
      const value = walker.read(body, result);
      if (body?.type !== "block") walker.result.returned.push(value);
    });
    return signature(either(...returned));
  });
}

function readMethodReference(walker: Walker, node: SyntaxNode): Term {
  const [first, name] = [firstPart(node), node.children.at(-1)];
  const owner = walker.read(first);
  if (name?.type !== "new") return walker.facts.mentionMember(owner, name, Space.method);
  const made = first?.type === "identifier" ? instance(owner) : owner;
  walker.facts.implicitCall({ text: first?.text ?? "", startLine: name.startLine }, classOf(made), [spread]);
  return signature(made);
}

function readBinary(walker: Walker, node: SyntaxNode): Term {
  const operands = walker.readAll(partsOf(node));
  const operator = node.child("operator")?.text ?? "";
  if (/^([<>=!]=|[<>]|&&|\|\|)$/.test(operator)) return builtin("boolean");
  return (
    operands.find(({ op, name }) => op === "builtin" && /^(String|double|long)$/.test(name)) ?? operands[0] ?? unknown
  );
}

function bindTyped(
  walker: Walker,
  type: SyntaxNode | undefined,
  name: SyntaxNode | undefined,
  inferred = unknown,
): void {
  const value = type?.text === "var" ? inferred : walker.read(type);
  if (name) walker.facts.locals.variable(name.text, value);
}

export const expressionReaders: Readers<Walker> = {
  identifier: ({ facts }, node) => facts.mention(node, Space.data),
  this: (walker) => self(enclosingType(walker)),
  super: (walker) => superOf(enclosingType(walker)),
  field_access: readFieldAccess,
  method_invocation: readInvocation,
  object_creation_expression: readCreation,
  explicit_constructor_invocation(walker, node) {
    const [keyword, type] = [node.child("constructor"), enclosingType(walker)];
    invoke(
      walker,
      keyword,
      classOf(keyword?.type === "this" ? self(type) : (type.bases[0] ?? builtin("Object"))),
      node,
    );
  },
  lambda_expression: readLambda,
  method_reference: readMethodReference,
  cast_expression(walker, node) {
    const type = walker.read(node.child("type"));
    walker.read(node.child("value"), type);
    return type;
  },
  instanceof_expression(walker, node) {
    walker.read(node.child("left"));
    walker.read(node.child("pattern"));
    bindTyped(walker, node.child("right"), node.child("name"));
    return builtin("boolean");
  },
  ...forTypes<Walker>("type_pattern record_pattern_component", (walker, node) =>
    bindTyped(walker, firstPart(node), partsOf(node)[1]),
  ),
  catch_formal_parameter(walker, node) {
    const types = walker.readAll(partsOf(childOfType(node, "catch_type")));
    walker.facts.locals.variable(node.child("name")?.text ?? "", union(types));
  },
  enhanced_for_statement: (walker, node) =>
    walker.facts.locals.inBlock(() => {
      bindTyped(walker, node.child("type"), node.child("name"), member(walker.read(node.child("value")), "@element"));
      walker.read(node.child("body"));
    }),
  array_access: (walker, node) => member(walker.readAll(partsOf(node))[0] ?? unknown, "@element"),
  array_creation_expression(walker, node) {
    const [item = unknown] = walker.readAll(partsOf(node));
    return partsOf(node)
      .filter(({ type }) => type.startsWith("dimensions"))
      .reduce(withDimensions, item);
  },
  class_literal: (walker, node) => builtin("Class", walker.read(firstPart(node))),
  assignment_expression(walker, node) {
    const target = walker.read(node.child("left"));
    walker.read(node.child("right"), target);
    return target;
  },
  ternary_expression(walker, node, wanted) {
    walker.read(node.child("condition"));
    return union([walker.read(node.child("consequence"), wanted), walker.read(node.child("alternative"), wanted)]);
  },
  binary_expression: readBinary,
  unary_expression(walker, node) {
    const operand = walker.read(node.child("operand"));
    return hasChild(node, "!") ? builtin("boolean") : operand;
  },
  ...forTypes("parenthesized_expression update_expression", passThrough),
  return_statement(walker, node) {
    walker.result.returned.push(walker.read(firstPart(node), walker.result.wanted));
  },
  labeled_statement: (walker, node) => walker.read(partsOf(node)[1]),
  ...forTypes("block constructor_body for_statement catch_clause try_with_resources_statement switch_block", inBlock),
  string_literal: yielding(builtin("String")),
  character_literal: () => builtin("char"),
  ...forTypes("true false", () => builtin("boolean")),
  ...forTypes<Walker>(
    "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal",
    (_, { text }) => builtin(/l$/i.test(text) ? "long" : "int"),
  ),
  decimal_floating_point_literal: (_, { text }) => builtin(/f$/i.test(text) ? "float" : "double"),
  null_literal: () => none,
  ...forTypes("break_statement continue_statement line_comment block_comment", skip),
};
