/** Records the special methods that Python's operators, statements and built-in functions call. */
import { Space, type Term } from "../../facts/model";
import { fieldsOf, partsOf, type SyntaxNode } from "../../facts/syntax";
import { either, implied, member, spread, unknown } from "../../facts/terms";
import type { Readers } from "../../facts/walker";
import type { PythonWalker } from "./walker";

const tableOf = (text: string) => new Map(text.split(", ").map((pair) => pair.split(" ") as [string, string]));

const arithmetic = tableOf(
  "+ add, - sub, * mul, / truediv, // floordiv, % mod, ** pow, @ matmul, & and, | or, ^ xor, << lshift, >> rshift",
);
const comparisons = tableOf("== eq, != ne, < lt, <= le, > gt, >= ge");
const unary = tableOf("- neg, + pos, ~ invert");
const builtins = /^(len|str|repr|hash|bool|iter|next|abs|int|float|bytes|reversed|round|format)$/;

/** Records a call of `__name__`, and gives its result. */
export const special = ({ facts }: PythonWalker, node: SyntaxNode, receiver: Term, name: string): Term =>
  facts.implicitMethod(node, receiver, `__${name}__`, [spread]);

/** Records what a built-in function such as `len` calls on its first argument. */
export function readBuiltinCall(walker: PythonWalker, name: SyntaxNode, argument: Term | undefined): void {
  if (argument && builtins.test(name.text)) special(walker, name, argument, name.text);
}

/** Records a loop over a value, and gives its element. */
export function readIteration(walker: PythonWalker, node: SyntaxNode, iterable: Term, isAsync: boolean): Term {
  const [start, step] = isAsync ? ["aiter", "anext"] : ["iter", "next"];
  return special(walker, node, special(walker, node, iterable, start), step);
}

/** Records `owner[index]` as the target of an assignment or of `del`, or else a plain target. */
export function readTarget(walker: PythonWalker, target: SyntaxNode, role: "write" | "delete"): void {
  if (target.type !== "subscript") walker.facts.asTarget(role, () => walker.read(target));
  else {
    special(walker, target, walker.read(target.child("value")), role === "write" ? "setitem" : "delitem");
    walker.readAll(fieldsOf(target, "subscript"));
  }
}

export const operatorReaders: Readers<PythonWalker> = {
  binary_operator(walker, node) {
    const [left, right] = [walker.read(node.child("left")), walker.read(node.child("right"))];
    const name = arithmetic.get(node.child("operator")?.text ?? "") ?? "add";
    // A built-in value leaves the operation to the other operand, as in `2 * vector`.
    if (left.op === "builtin") special(walker, node, right, `r${name}`);
    return either(special(walker, node, left, name), name === "truediv" ? unknown : implied(left, "__add__"));
  },
  augmented_assignment(walker, node) {
    const written = node.child("left");
    const left = walker.facts.asTarget("write", () => walker.read(written), true);
    const owner = written?.type === "subscript" && left.op === "call" ? left.operands[0]?.operands[0] : undefined;
    if (owner) special(walker, node, owner, "setitem");
    walker.read(node.child("right"));
    const name = arithmetic.get(node.child("operator")?.text.slice(0, -1) ?? "");
    const method = either(member(left, `__i${name}__`, Space.method), member(left, `__${name}__`, Space.method));
    walker.facts.implicitCall({ text: `__i${name}__`, startLine: node.startLine }, method, [spread]);
  },
  comparison_operator(walker, node) {
    const operands = walker.readAll(partsOf(node));
    const operators = node.children.filter(({ isNamed }) => !isNamed);
    for (const [at, { type }] of operators.entries()) {
      const name = comparisons.get(type);
      if (name) special(walker, node, operands[at] ?? unknown, name);
      else if (type.endsWith("in")) special(walker, node, operands[at + 1] ?? unknown, "contains");
    }
  },
  unary_operator: (walker, node) =>
    special(walker, node, walker.read(node.child("argument")), unary.get(node.child("operator")?.text ?? "") ?? "pos"),
  delete_statement(walker, node) {
    const targets = partsOf(node).flatMap((part) => (part.type === "expression_list" ? partsOf(part) : part));
    for (const target of targets) readTarget(walker, target, "delete");
  },
};
