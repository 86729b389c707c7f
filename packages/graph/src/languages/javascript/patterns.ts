import type { Term } from "../../facts/model";
import { firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import { itemOf } from "../../facts/terms";
import type { ScriptWalker } from "./script";

/** A property's name, unless it is computed. */
export function keyOf(node: SyntaxNode | undefined): string | undefined {
  if (!node) return undefined;
  if (node.type === "computed_property_name") return node.text.startsWith("[Symbol.") ? node.text : undefined;
  return node.type === "string" ? node.text.slice(1, -1) : node.text;
}

/** The value that an object literal gives a property. */
export const propertyOf = (object: SyntaxNode, name: string): SyntaxNode | undefined =>
  partsOf(object)
    .find((pair) => keyOf(pair.child("key")) === name)
    ?.child("value");

/** Calls `bind` for every name in a destructuring pattern, with its part of `value`. */
export function destructure(
  walker: ScriptWalker,
  pattern: SyntaxNode | undefined,
  value: Term,
  bind: (name: SyntaxNode, value: Term) => void,
): void {
  const into = (inner: SyntaxNode | undefined, part: Term) => destructure(walker, inner, part, bind);
  switch (pattern?.type) {
    case undefined:
      return;
    case "identifier":
    case "shorthand_property_identifier_pattern":
      bind(pattern, value);
      return;
    case "assignment_pattern":
    case "object_assignment_pattern":
      walker.read(pattern.child("right"), value);
      into(pattern.child("left"), value);
      return;
    case "rest_pattern":
      into(firstPart(pattern), value);
      return;
    case "object_pattern":
      for (const part of partsOf(pattern)) {
        const key = keyOf(part.child("key") ?? part.child("left") ?? part);
        const token = key === undefined ? undefined : { text: key, startLine: part.startLine };
        into(
          part.child("value") ?? part,
          part.type === "rest_pattern" ? value : walker.facts.mentionMember(value, token),
        );
      }
      return;
    case "array_pattern": {
      let position = 0;
      for (const part of pattern.children) {
        if (part.type === ",") position++;
        else if (part.isNamed) into(part, part.type === "rest_pattern" ? value : itemOf(value, position));
      }
      return;
    }
    default:
      walker.read(pattern);
  }
}
