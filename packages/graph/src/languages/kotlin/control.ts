/** Reads blocks, branches and loops, and the smart casts that their conditions make. */
import type { Term } from "../../facts/model";
import { childOfType, fieldsOf, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { all, builtin, none, union, unknown } from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import { bindVariables, partAfter, variablesIn } from "./functions";
import { typeIn } from "./types";
import type { KotlinWalker } from "./walker";

const castName = ({ text }: SyntaxNode) => `${text.replaceAll("?.", ".")} as`;
const mayBeCast = ({ type, startOffset, endOffset }: SyntaxNode) =>
  /^(identifier|this_expression|navigation_expression)$/.test(type) && endOffset - startOffset < 100;

/** The value of a property such as `a.b`, with the type that an earlier test has proved. */
export function withSmartCast({ facts }: KotlinWalker, node: SyntaxNode, value: Term): Term {
  const cast = mayBeCast(node) && facts.locals.current(castName(node));
  return cast ? all([cast, value]) : value;
}

/** Gives an expression a further type, from here to the end of the block. */
export function smartCast(walker: KotlinWalker, subject: SyntaxNode | undefined, type: Term): void {
  const { locals } = walker.facts;
  if (!subject || !mayBeCast(subject)) return;
  const variable = locals.current(subject.text);
  if (variable) locals.variable(subject.text, all([type, variable]));
  else locals.bind(subject.text === "this" ? walker.castOfThis() : castName(subject), type);
}

/** Makes the smart casts that follow if a condition is true, or if it is false. */
export function assume(walker: KotlinWalker, condition: SyntaxNode | undefined, holds: boolean): void {
  if (condition?.type === "parenthesized_expression") assume(walker, firstPart(condition), holds);
  else if (condition?.type === "unary_expression" && hasChild(condition, "!")) {
    assume(walker, condition.child("argument"), !holds);
  } else if (condition?.type === "is_expression" && hasChild(condition, "is") === holds) {
    smartCast(walker, condition.child("left"), walker.read(condition.child("right")));
  } else if (condition?.type === "binary_expression" && hasChild(condition, holds ? "&&" : "||")) {
    for (const side of partsOf(condition)) assume(walker, side, holds);
  }
}

export function readAssuming(
  walker: KotlinWalker,
  condition: SyntaxNode | undefined,
  holds: boolean,
  node: SyntaxNode | undefined,
  wanted?: Term,
): Term {
  return walker.facts.locals.inBlock(() => {
    assume(walker, condition, holds);
    return walker.read(node, wanted);
  });
}

/** Reads statements, and gives the value of the last. */
export const readStatements = (walker: KotlinWalker, statements: readonly SyntaxNode[], wanted?: Term): Term =>
  statements.map((one, at) => walker.read(one, at === statements.length - 1 ? wanted : undefined)).at(-1) ?? unknown;

function readIf(walker: KotlinWalker, node: SyntaxNode, wanted?: Term): Term {
  const [condition, consequence] = partsOf(node);
  const alternative = partAfter(node, "else");
  walker.read(condition);
  const first = consequence === alternative ? unknown : readAssuming(walker, condition, true, consequence, wanted);
  const second = alternative ? readAssuming(walker, condition, false, alternative, wanted) : builtin("Unit");
  // A branch that has no value has left by `return` or `throw`.
  if (first === none && consequence?.text !== "null") assume(walker, condition, false);
  return union([first, second]);
}

function readWhen(walker: KotlinWalker, node: SyntaxNode, wanted?: Term): Term {
  const { locals } = walker.facts;
  const head = childOfType(node, "when_subject");
  bindVariables(walker, variablesIn(head), walker.read(partsOf(head).at(-1)));
  const subject = childOfType(variablesIn(head), "identifier") ?? partsOf(head).at(-1);
  const readEntry = (entry: SyntaxNode) => {
    const conditions = fieldsOf(entry, "condition");
    const only = conditions.length === 1 ? conditions[0] : undefined;
    const tests = conditions.filter((one) => one.type === "type_test" && hasChild(one, "is"));
    const types = tests.map((one) => walker.read(typeIn(one)));
    if (types.length === 1 && (only || /\sif\s/.test(entry.text.split("->")[0] ?? ""))) {
      smartCast(walker, subject, union(types));
    }
    walker.readAll(conditions.filter((one) => !tests.includes(one)));
    return readAssuming(walker, head ? undefined : only, true, partAfter(entry, "->"), wanted);
  };
  const values = partsOf(node)
    .filter((part) => part !== head)
    .map((entry) => {
      const value = locals.inBlock(() => readEntry(entry));
      // Later entries are reached only if this one's condition is false.
      for (const condition of fieldsOf(entry, "condition")) {
        if (!head) assume(walker, condition, false);
        else if (hasChild(condition, "!is") && condition.type === "type_test") {
          smartCast(walker, subject, walker.read(typeIn(condition)));
        }
      }
      return value;
    });
  return union(values);
}

export const controlReaders: Readers<KotlinWalker> = {
  block: (walker, node, wanted) => walker.facts.locals.inBlock(() => readStatements(walker, partsOf(node), wanted)),
  if_expression: readIf,
  when_expression: (walker, node, wanted) => walker.facts.locals.inBlock(() => readWhen(walker, node, wanted)),
  for_statement: (walker, node) =>
    walker.facts.locals.inBlock(() => {
      const [source, body] = [partAfter(node, "in"), partAfter(node, ")")];
      const iterator = walker.operator(source ?? node, walker.read(source), "iterator");
      walker.operator(source ?? node, iterator, "hasNext");
      bindVariables(walker, variablesIn(node), walker.operator(source ?? node, iterator, "next"));
      walker.read(body);
    }),
  while_statement(walker, node) {
    walker.read(node.child("condition"));
    readAssuming(walker, node.child("condition"), true, partAfter(node, ")"));
  },
  try_expression(walker, node, wanted) {
    const values = partsOf(node).map((part) => walker.read(part, wanted));
    return union(hasChild(node, "finally_block") ? values.slice(0, -1) : values);
  },
  catch_block: (walker, node, wanted) =>
    walker.facts.locals.inBlock(() => {
      bindVariables(walker, node, unknown);
      return walker.read(childOfType(node, "block"), wanted);
    }),
  ...forTypes<KotlinWalker>("return_expression throw_expression", (walker, node) => {
    walker.readAll(partsOf(node).filter(({ field }) => field !== "label"));
    return none;
  }),
};
