/** The names in an expression as they are written, for a reader. */
import type { Compound, Expression } from "../../facts/wiring/wire";

export function labelsOf(expression: Expression | undefined): string[] {
  if (typeof expression !== "object") return expression ? [expression] : [];
  if (expression.op === "list") return expression.parts?.flatMap(labelsOf) ?? [];
  return expression.name ? [expression.name] : [];
}

/** Like `labelsOf`, but a call keeps its package, since `cors.New` says more than `New`. */
export function middlewareNamesOf(expression: Expression | undefined): string[] {
  const { op, parts = [], receiver, name } = (expression ?? "") as Compound;
  if (op === "list") return parts.flatMap(middlewareNamesOf);
  const [owner] = op === "call" && (receiver as Compound | undefined)?.op === "name" ? labelsOf(receiver) : [];
  return owner && owner !== "this" ? [`${owner}.${name}`] : labelsOf(expression);
}
