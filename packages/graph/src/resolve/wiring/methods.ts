/** Reads HTTP methods from the many ways in which they are written. */
import { methodIn } from "../../facts/wiring/urls";
import type { Expression } from "../../facts/wiring/wire";
import { labelsOf } from "./labels";
import { aliasedBy, type Context, isText, meaningsOf } from "./values";

/** A constant from a dependency has no value here, but its name tells the method. */
export function methodsOf(context: Context, expression: Expression | undefined): string[] {
  if (typeof expression === "object" && expression.op === "list")
    return (expression.parts ?? []).flatMap((part) => methodsOf(context, part));
  if (typeof expression === "object" && expression.op === "aliased")
    return aliasedBy(context, expression).flatMap(([inside, part]) => methodsOf(inside, part));
  const texts = meaningsOf(context, expression).filter(isText);
  return (texts.length > 0 ? texts : labelsOf(expression)).flatMap((text) => methodIn(text) ?? []);
}
