/** Follows `instanceof`, which gives a variable or a property a more exact type where the test is known to hold. */
import type { Term } from "../../facts/model";
import { firstPart, type SyntaxNode } from "../../facts/syntax";
import { all, instance, union, unknown } from "../../facts/terms";
import { isName } from "./classes";
import type { PhpWalker } from "./walker";

/** The classes that are known for expressions, by the text of each expression. */
type Tested = Map<string, Term>;

export const operatorOf = (node: SyntaxNode): string =>
  (node.child("operator") ?? node.children.find(({ isNamed }) => !isNamed))?.text.toLowerCase() ?? "";

const maxConditionDepth = 12;

/** What is known when the condition has the given outcome. */
function testedBy(walker: PhpWalker, node: SyntaxNode | undefined, outcome: boolean, depth = 0): Tested {
  const inside = (part: SyntaxNode | undefined, value = outcome) => testedBy(walker, part, value, depth + 1);
  if (!node || depth > maxConditionDepth) return new Map();
  if (node.type === "parenthesized_expression") return inside(firstPart(node));
  if (node.type === "unary_op_expression" && operatorOf(node) === "!") return inside(firstPart(node), !outcome);
  const [left, right] = [node.child("left"), node.child("right")];
  if (node.type !== "binary_expression" || !left || !right) return new Map();
  const operator = operatorOf(node);
  if (operator === "instanceof" && outcome && isName(right)) {
    return new Map([[left.text, instance(walker.relativeClass(right.text) ?? walker.named("class", right.text))]]);
  }
  if (!/^(&&|and|\|\||or)$/.test(operator)) return new Map();
  const [first, second] = [inside(left), inside(right)];
  const bothHold = outcome === (operator === "&&" || operator === "and");
  const tested: Tested = bothHold ? new Map([...first, ...second]) : new Map();
  for (const [text, type] of first) {
    const other = second.get(text);
    if (other) tested.set(text, (bothHold ? all : union)([type, other]));
  }
  return tested;
}

/** A value that has passed a test keeps the members that it had before. */
export const refined = (before: Term, tested: Term): Term => (before === unknown ? tested : all([tested, before]));

/** Takes the condition to have the outcome, from here to the end of the branch. */
export function assume(walker: PhpWalker, condition: SyntaxNode | undefined, outcome: boolean): void {
  const { locals } = walker.facts;
  for (const [text, type] of testedBy(walker, condition, outcome)) {
    const before = locals.current(text);
    if (before) locals.narrow(text, refined(before.operands[0] ?? unknown, type));
    else walker.testedProperties = new Map([...walker.testedProperties, [text, type]]);
  }
}

/** Reads code that runs only if the condition has the outcome, and gives its value. */
export function readBranch(
  walker: PhpWalker,
  node: SyntaxNode | undefined,
  condition?: SyntaxNode,
  outcome = true,
): Term {
  const outer = walker.testedProperties;
  let value = unknown;
  walker.facts.locals.inBranch(() => {
    assume(walker, condition, outcome);
    value = walker.read(node);
  });
  walker.testedProperties = outer;
  return value;
}
