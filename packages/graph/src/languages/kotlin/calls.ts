/** Reads calls, with their named arguments and lambdas. */
import type { Token } from "../../facts/builder";
import { Space, type Term } from "../../facts/model";
import { childOfType, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import {
  apply,
  builtin,
  call,
  expected,
  lastParameter,
  named,
  parameterOf,
  resultOf,
  signature,
  spread,
  unknown,
} from "../../facts/terms";
import type { Readers } from "../../facts/walker";
import { readStatements } from "./control";
import { readQualifier } from "./expressions";
import { bindVariables } from "./functions";
import { readMaskedTypeArguments, readTypeArguments } from "./types";
import { ask, type KotlinWalker, tokenOf } from "./walker";

interface Argument {
  node: SyntaxNode | undefined;
  name?: string | undefined;
  isSpread?: boolean;
}

function readLambda(walker: KotlinWalker, node: SyntaxNode, wanted: Term = unknown, label = ""): Term {
  const { locals } = walker.facts;
  return locals.inBlock(() => {
    const list = childOfType(node, "lambda_parameters");
    for (const [at, parameter] of partsOf(list).entries()) bindVariables(walker, parameter, parameterOf(wanted, at));
    if (!list) locals.variable("it", ask("@it", wanted, locals.current("it") ?? unknown));
    const receiver = { label, term: ask("@receiver", wanted), kind: "function" } as const;
    const statements = partsOf(node).filter((part) => part !== list);
    return walker.withReceivers(wanted === unknown ? walker.receivers : [receiver, ...walker.receivers], () =>
      signature(statements.length > 0 ? readStatements(walker, statements, resultOf(wanted)) : builtin("Unit")),
    );
  });
}

/** Lambdas are read last, since the other arguments decide which types the call wants for them. */
function invoke(walker: KotlinWalker, token: Token | undefined, callee: Term, args: readonly Argument[]): Term {
  const passed = ({ name }: Argument, value: Term) => (name ? named(name, value) : value);
  const plain = args.map(({ node, isSpread }) => {
    if (node?.type === "lambda_literal") return undefined;
    const value = walker.read(node);
    return isSpread ? spread : value;
  });
  const draft = call(
    callee,
    args.map((one, at) => passed(one, plain[at] ?? signature(unknown))),
  );
  const values = args.map((one, at) => {
    const label = childOfType(one.node?.parent, "label")?.text.slice(0, -1) ?? token?.text;
    return passed(one, plain[at] ?? (one.node ? readLambda(walker, one.node, expected(draft, at), label) : unknown));
  });
  const invocation = plain.includes(undefined) ? call(callee, values) : draft;
  return token ? walker.facts.site("calls", tokenOf(token), invocation) : invocation;
}

export function readCall(
  walker: KotlinWalker,
  token: Token | undefined,
  callee: Term,
  list: SyntaxNode | undefined,
  lambda?: SyntaxNode,
): Term {
  const args: Argument[] = partsOf(list).map((one) => ({
    node: partsOf(one).at(-1),
    name: hasChild(one, "=") ? tokenOf(firstPart(one) ?? one).text : undefined,
    isSpread: /^(\w+\s*=\s*)?\*/.test(one.text.slice(0, 80)),
  }));
  return invoke(walker, token, callee, lambda ? [...args, { node: lambda, name: lastParameter }] : args);
}

function readCallExpression(walker: KotlinWalker, node: SyntaxNode): Term {
  const lambda = childOfType(childOfType(node, "annotated_lambda"), "lambda_literal");
  // `f(a) { … }` is one call, which the grammar may read as two.
  const inner = firstPart(node);
  const isSplit = !hasChild(node, "value_arguments") && inner?.type === "call_expression";
  const head = isSplit && !hasChild(inner, "annotated_lambda") ? inner : node;
  const next = partsOf(head)[1];
  let written = firstPart(head);
  const gap = written && next ? walker.parsed.text.slice(written.endOffset, next.startOffset) : "";
  const typeArguments = [
    ...readTypeArguments(walker, head),
    ...readMaskedTypeArguments(walker, gap, written?.endLine ?? 1),
  ];
  // The grammar binds the sign of `!f()` to `f`.
  while (written?.type === "unary_expression" && !hasChild(written, "!!")) written = written.child("argument");
  const list = childOfType(head, "value_arguments");
  const name = written?.type === "navigation_expression" && !hasChild(written, "::") ? partsOf(written)[1] : undefined;
  const token = name ?? (written?.type === "identifier" ? written : undefined);
  if (!token) {
    const callee = walker.member(walker.read(written), "invoke", Space.method);
    const result = readCall(walker, undefined, callee, list, lambda);
    return walker.facts.site("calls", { text: "invoke", startLine: (next ?? node).startLine }, result, "implicit");
  }
  const { text } = tokenOf(token);
  const callee = name
    ? walker.member(readQualifier(walker, firstPart(written)), text, Space.call)
    : (!walker.localFunctions(text).length && walker.localClass(text)) || walker.name(text, Space.call);
  return readCall(walker, token, apply(callee, typeArguments), list, lambda);
}

export const callReaders: Readers<KotlinWalker> = {
  call_expression: readCallExpression,
  lambda_literal: readLambda,
  infix_expression(walker, node) {
    const [left, name, right] = partsOf(node);
    const callee = walker.member(walker.read(left), name ? tokenOf(name).text : "", Space.call);
    return invoke(walker, name, callee, [{ node: right }]);
  },
};
