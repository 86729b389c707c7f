/** Reads calls, lambdas and the making of objects. */
import { Flag, Space, type Term } from "../../facts/model";
import { childOfType, type SyntaxNode } from "../../facts/syntax";
import {
  apply,
  builtin,
  call,
  classOf,
  declared,
  either,
  expected,
  instance,
  member,
  named,
  parameterOf,
  resultOf,
  signature,
  unknown,
} from "../../facts/terms";
import { forTypes, type Readers, type Walker } from "../../facts/walker";
import { indexerName, modifiersOf, parametersIn, readParameters } from "./functions";
import { firstOperand, operandsOf } from "./syntax";
import { nameOf, readTypeArguments, typeNamed, typeNameIn } from "./types";

const isLambda = ({ type }: SyntaxNode) => type === "lambda_expression" || type === "anonymous_method_expression";

/** Whether an argument takes its type from the parameter, as a lambda, `new()` and `out var x` do. */
const isContextual = (node: SyntaxNode) =>
  isLambda(node) ||
  node.type === "implicit_object_creation_expression" ||
  node.type === "collection_expression" ||
  (node.type === "declaration_expression" && node.child("type")?.type === "implicit_type");

/** Reads arguments, and gives the call. Contextual ones are read last, each knowing the types of those before it. */
export function readArguments(walker: Walker, callee: Term, list: SyntaxNode | undefined): Term {
  const args = operandsOf(list).map((argument) => {
    const [name, node = argument] = [argument.child("name"), operandsOf(argument).at(-1)];
    const passed = (value: Term) => (name ? named(nameOf(name), value) : value);
    const isLate = isContextual(node);
    return {
      node,
      passed,
      isLate,
      value: passed(!isLate ? walker.read(node) : isLambda(node) ? signature(unknown) : unknown),
    };
  });
  const soFar = () =>
    call(
      callee,
      args.map(({ value }) => value),
    );
  for (const [at, argument] of args.entries()) {
    if (!argument.isLate) continue;
    const value = walker.read(argument.node, expected(soFar(), at));
    // What took its type from the chosen overload cannot help to choose it.
    if (isLambda(argument.node)) argument.value = argument.passed(value);
  }
  return soFar();
}

export function invoke(
  walker: Walker,
  token: SyntaxNode | undefined,
  callee: Term,
  list: SyntaxNode | undefined,
): Term {
  const invocation = readArguments(walker, callee, list);
  return token ? walker.facts.site("calls", token, invocation) : invocation;
}

/** The receiver and the name of `a.b` or `a?.b`. */
export function accessIn(node: SyntaxNode): { receiver?: SyntaxNode; name?: SyntaxNode } {
  if (node.type === "member_access_expression") return { receiver: node.child("expression"), name: node.child("name") };
  const binding =
    node.type === "conditional_access_expression" ? childOfType(node, "member_binding_expression") : undefined;
  if (binding) return { receiver: node.child("condition"), name: binding.child("name") };
  return node.type === "identifier" || node.type === "generic_name" ? { name: node } : {};
}

function readInvocation(walker: Walker, node: SyntaxNode): Term {
  const [written, list] = [node.child("function"), node.child("arguments")];
  if (!written) return unknown;
  if (written.text === "nameof") {
    walker.readChildren(list);
    return builtin("string");
  }
  const { receiver, name } = accessIn(written);
  const token = typeNameIn(name);
  if (!token) return invoke(walker, undefined, walker.read(written), list);
  const callee = receiver
    ? member(walker.read(receiver), nameOf(token), Space.call)
    : walker.facts.name(nameOf(token), Space.call);
  return invoke(walker, token, apply(callee, readTypeArguments(walker, name)), list);
}

/** Reads `{ Name = 1, [key] = 2, item }`, which sets members of `made` and adds items to it. */
export function readInitializer(walker: Walker, items: readonly SyntaxNode[], made: Term): void {
  const { facts } = walker;
  for (const item of items) {
    if (item.type !== "assignment_expression" && item.type !== "with_initializer") {
      const values =
        item.type === "initializer_expression"
          ? walker.readAll(operandsOf(item))
          : [walker.read(item, member(made, "@element"))];
      facts.implicitMethod(item, made, "Add", values);
      continue;
    }
    const [left, right] = operandsOf(item);
    const target =
      left?.type === "identifier"
        ? facts.asTarget("write", () => facts.mentionMember(made, left))
        : facts.implicitMethod(item, made, indexerName, walker.readAll(operandsOf(left)));
    if (right?.type === "initializer_expression") readInitializer(walker, operandsOf(right), target);
    else walker.read(right, target);
  }
}

function readCreation(walker: Walker, node: SyntaxNode, wanted = unknown): Term {
  const written = node.child("type");
  const type = written ? typeNamed(walker, written) : classOf(wanted);
  invoke(walker, typeNameIn(written) ?? childOfType(node, "new"), type, childOfType(node, "argument_list"));
  const made = written ? instance(type) : wanted;
  readInitializer(walker, operandsOf(childOfType(node, "initializer_expression")), made);
  return made;
}

/** `new { Name = a, b.Size }` has the members `Name` and `Size`. */
function readAnonymousObject(walker: Walker, node: SyntaxNode): Term {
  const { facts } = walker;
  const object = facts.declare("object", "", node);
  let name: SyntaxNode | undefined;
  for (const [at, part] of node.children.entries()) {
    if (!part.isNamed || part.type === "comment") continue;
    if (node.children[at + 1]?.type === "=") {
      name = part;
      continue;
    }
    const type = walker.read(part);
    name ??= accessIn(part).name;
    if (name) facts.declare("field", name, part, { type, parent: object, flags: Flag.hidden });
    name = undefined;
  }
  return declared(object);
}

function readLambda(walker: Walker, node: SyntaxNode, wanted?: Term): Term {
  const { locals } = walker.facts;
  const [list, body] = [node.child("parameters"), node.child("body") ?? childOfType(node, "block")];
  return locals.inBlock(() => {
    if (list?.type === "implicit_parameter") locals.variable(nameOf(list), parameterOf(wanted, 0));
    else readParameters(walker, parametersIn(list), undefined, wanted);
    const isAsync = modifiersOf(node).includes("async");
    const result = wanted && (isAsync ? member(resultOf(wanted), "@await") : resultOf(wanted));
    const returned = walker.returnsOf(result, () => {
      const value = walker.read(body, result);
      if (body?.type !== "block") walker.result.returned.push(value);
    });
    return signature(isAsync ? builtin("Task", either(...returned)) : either(...returned));
  });
}

export const callReaders: Readers<Walker> = {
  invocation_expression: readInvocation,
  ...forTypes("object_creation_expression implicit_object_creation_expression", readCreation),
  anonymous_object_creation_expression: readAnonymousObject,
  with_expression(walker, node) {
    const original = walker.read(firstOperand(node));
    readInitializer(walker, operandsOf(node).slice(1), original);
    return original;
  },
  ...forTypes("lambda_expression anonymous_method_expression", readLambda),
  argument: (walker, node, wanted) => walker.read(operandsOf(node).at(-1), wanted),
};
