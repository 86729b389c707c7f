import { Flag, Space, type Term } from "../../facts/model";
import { childOfType, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import {
  apply,
  builtin,
  call,
  classOf,
  either,
  implied,
  instance,
  local,
  member,
  none,
  parameterOf,
  signature,
  tuple,
  unknown,
} from "../../facts/terms";
import { forTypes, passThrough, type Readers, yielding } from "../../facts/walker";
import { bindPattern } from "./patterns";
import { callConversion, callOperator, callTrait } from "./traits";
import { lastNameIn, mentionPath, readPath, readTypeArguments } from "./types";
import type { RustWalker } from "./walker";

function readCallee(walker: RustWalker, node: SyntaxNode | undefined, wanted?: Term): [Term, SyntaxNode | undefined] {
  switch (node?.type) {
    case "identifier":
    case "scoped_identifier": {
      const callee = readPath(walker, node, Space.call);
      // `Default::default()` runs the implementation for the type that is wanted.
      const isByResult = wanted && node.text === "Default::default";
      return [isByResult ? either(member(classOf(wanted), "default", Space.call), callee) : callee, lastNameIn(node)];
    }
    case "field_expression":
      return [
        member(walker.read(node.child("value")), node.child("field")?.text ?? "", Space.method),
        node.child("field"),
      ];
    case "generic_function": {
      const [generic, token] = readCallee(walker, node.child("function"));
      return [apply(generic, readTypeArguments(walker, node)), token];
    }
    default: {
      const inner = node?.type === "parenthesized_expression" ? firstPart(node) : undefined;
      return [local(walker.read(node)), inner?.child("field") ?? (inner?.type === "identifier" ? inner : undefined)];
    }
  }
}

const takesContext = ({ type, text }: SyntaxNode) =>
  type === "closure_expression" ||
  (type === "call_expression" && (text === "Default::default()" || text.endsWith(".into()")));

function readCall(walker: RustWalker, node: SyntaxNode, wanted?: Term): Term {
  const target = node.child("function");
  const [callee, token] = readCallee(walker, target, wanted);
  const args = partsOf(node.child("arguments")).filter(({ type }) => type !== "attribute_item");
  const result = walker.facts.call(token, callee, args, walker.read, takesContext);
  const named = callee.op === "apply" ? callee.operands[1] : undefined;
  const method = callee.op === "apply" ? callee.operands[0] : callee;
  if (token && method?.op === "member" && args.length === 0) {
    callConversion(walker, token, method.operands[0] ?? unknown, named ?? wanted);
  }
  if (
    named &&
    token?.text === "collect" &&
    !/^::<\s*Vec</.test(target?.text.slice(token.endOffset - target.startOffset) ?? "")
  )
    return named;
  return named && token?.text === "parse" ? either(result, builtin("Result", named)) : result;
}

function readClosure(walker: RustWalker, node: SyntaxNode, wanted?: Term): { type: Term; parameters: Term[] } {
  const written = node.child("parameters")?.children.filter(({ type, isNamed }) => isNamed || type === "_") ?? [];
  const parameters = written.map((parameter, at) => {
    const isTyped = parameter.type === "parameter";
    const type = either(isTyped ? walker.read(parameter.child("type")) : unknown, parameterOf(wanted, at));
    bindPattern(walker, isTyped ? parameter.child("pattern") : parameter, type);
    return type;
  });
  const declared = walker.read(node.child("return_type"));
  const returned = walker.returnsOf(undefined, () => walker.result.returned.unshift(walker.read(node.child("body"))));
  return { type: either(declared, ...returned.slice(0, 2)), parameters };
}

function readLet(walker: RustWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const [pattern, annotation, initial] = [node.child("pattern"), node.child("type"), node.child("value")];
  if (pattern?.type === "identifier" && initial?.type === "closure_expression") {
    const outer = facts.locals.current(pattern.text) ?? facts.name(pattern.text);
    const closure = facts.declare("function", pattern, node, {
      body: initial.child("body"),
      flags: facts.owner.flags & Flag.test,
    });
    facts.inBody(closure, () => {
      // The new name is not yet in scope inside its own value.
      facts.locals.bind(pattern.text, outer);
      Object.assign(closure, readClosure(walker, initial));
    });
    return;
  }
  const written = annotation && walker.read(annotation);
  const value = walker.read(initial, written);
  walker.read(node.child("alternative"));
  const isPartial = annotation?.text === "Vec<_>";
  bindPattern(walker, pattern, isPartial ? either(value, written ?? unknown) : either(written ?? unknown, value));
}

function readBlock(walker: RustWalker, node: SyntaxNode, wanted?: Term): Term {
  return walker.facts.locals.inBlock(() => {
    const parts = partsOf(node);
    const last = parts.pop();
    walker.readAll(parts);
    if (last?.type !== "expression_statement") return walker.read(last, wanted);
    const value = walker.read(firstPart(last), wanted);
    return hasChild(last, ";") ? none : value;
  });
}

/** All branches have one type, so the first that is known will do. */
const maxBranches = 4;

function readMatch(walker: RustWalker, node: SyntaxNode, wanted?: Term): Term {
  const subject = walker.read(node.child("value"));
  const arms = partsOf(node.child("body")).map((arm) =>
    walker.facts.locals.inBlock(() => {
      bindPattern(walker, arm.child("pattern"), subject);
      return walker.read(arm.type === "match_arm" ? arm.child("value") : arm, wanted);
    }),
  );
  return either(...arms.filter((arm) => arm !== none).slice(0, maxBranches));
}

function readStruct(walker: RustWalker, node: SyntaxNode): Term {
  const name = node.child("name");
  const type = name ? mentionPath(walker, name, Space.type) : unknown;
  const made = instance(type);
  for (const field of partsOf(node.child("body"))) {
    if (field.type === "base_field_initializer") walker.read(firstPart(field), made);
    else if (field.type !== "attribute_item") {
      const wanted = walker.facts.mentionMember(made, field.child("field") ?? firstPart(field), Space.data);
      walker.read(field.child("value"), wanted);
    }
  }
  return call(type);
}

function readIndex(walker: RustWalker, node: SyntaxNode): Term {
  const [owner = unknown, index = unknown] = walker.readAll(partsOf(node));
  callTrait(walker, node, owner, "Index::index", [index]);
  return partsOf(node)[1]?.type === "range_expression"
    ? owner
    : either(implied(owner, "index"), member(owner, "@index"));
}

const elementOf = (iterable: Term) =>
  member(implied(either(implied(iterable, "into_iter"), iterable), "next"), "@Some");

export const expressionReaders: Readers<RustWalker> = {
  self: ({ facts }) => facts.name("self"),
  ...forTypes<RustWalker>("identifier scoped_identifier generic_function", (walker, node) => {
    const value = mentionPath(walker, node, Space.value);
    // A unit struct's name is also its only value.
    return /^[A-Z]\w*[a-z]/.test(node.text) && node.type === "identifier" ? either(instance(value), value) : value;
  }),
  field_expression: (walker, node) =>
    walker.facts.mentionMember(walker.read(node.child("value")), node.child("field"), Space.data),
  call_expression: readCall,
  closure_expression(walker, node, wanted) {
    const { type, parameters } = walker.facts.locals.inBlock(() => readClosure(walker, node, wanted));
    return signature(type, parameters);
  },
  ...forTypes("let_declaration let_condition", readLet),
  block: readBlock,
  ...forTypes<RustWalker>("unsafe_block const_block", (walker, node, wanted) =>
    walker.read(childOfType(node, "block"), wanted),
  ),
  async_block: (walker, node) => builtin("Future", walker.read(childOfType(node, "block"))),
  if_expression(walker, node, wanted) {
    const chosen = walker.facts.locals.inBlock(() => {
      walker.read(node.child("condition"));
      return walker.read(node.child("consequence"), wanted);
    });
    return either(chosen, walker.read(node.child("alternative"), wanted));
  },
  while_expression: (walker, node) => walker.facts.locals.inBlock(() => walker.readChildren(node)),
  for_expression: (walker, node) =>
    walker.facts.locals.inBlock(() => {
      const iterable = walker.read(node.child("value"));
      callTrait(walker, node, iterable, "IntoIterator::into_iter");
      callTrait(walker, node, either(implied(iterable, "IntoIterator::into_iter"), iterable), "Iterator::next");
      bindPattern(walker, node.child("pattern"), elementOf(iterable));
      walker.read(node.child("body"));
    }),
  match_expression: readMatch,
  struct_expression: readStruct,
  index_expression: readIndex,
  try_expression: (walker, node) => member(walker.read(firstPart(node)), "@try"),
  await_expression: (walker, node) => implied(walker.read(firstPart(node)), "@await"),
  reference_expression: (walker, node, wanted) => walker.read(node.child("value"), wanted),
  ...forTypes("parenthesized_expression else_clause", passThrough),
  unary_expression(walker, node, wanted) {
    const operand = walker.read(firstPart(node), wanted);
    callOperator(walker, node, [operand]);
    return operand;
  },
  compound_assignment_expr: (walker, node) => callOperator(walker, node, walker.readAll(partsOf(node))),
  type_cast_expression: (walker, node) => walker.readAll(partsOf(node))[1],
  binary_expression(walker, node) {
    const [left = unknown, right = unknown] = walker.readAll(partsOf(node));
    callOperator(walker, node, [left, right]);
    return /^([<>=!]=|[<>]|&&|\|\|)$/.test(node.child("operator")?.text ?? "") ? builtin("bool") : left;
  },
  assignment_expression: (walker, node) => void walker.read(node.child("right"), walker.read(node.child("left"))),
  range_expression: (walker, node) => builtin("Iterator", either(...walker.readAll(partsOf(node)))),
  tuple_expression: (walker, node) => tuple(walker.readAll(partsOf(node))),
  array_expression: (walker, node) => builtin("@Slice", walker.readAll(partsOf(node))[0] ?? unknown),
  return_expression(walker, node) {
    walker.result.returned.push(walker.read(firstPart(node), walker.result.wanted));
    return none;
  },
  ...forTypes("break_expression continue_expression", yielding(none)),
  ...forTypes("string_literal raw_string_literal", () => builtin("str")),
  ...forTypes("integer_literal float_literal", () => builtin("")),
  char_literal: (_, { text }) => builtin(text.startsWith("b") ? "u8" : "char"),
  boolean_literal: () => builtin("bool"),
};
