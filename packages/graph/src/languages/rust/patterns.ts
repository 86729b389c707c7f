import { Space, type Term } from "../../facts/model";
import { partsOf, type SyntaxNode } from "../../facts/syntax";
import { instance, member, unknown } from "../../facts/terms";
import { lastNameIn, mentionPath } from "./types";
import type { RustWalker } from "./walker";

/** The items of a tuple pattern that come before any `..`. `_` is not a named node, but takes a position. */
function bindItems(walker: RustWalker, node: SyntaxNode, itemAt: (position: number) => Term): void {
  let position = 0;
  for (const child of node.children) {
    if (child.type === ",") position++;
    else if (child.type === "remaining_field_pattern") position = Number.NaN;
    else if (child.isNamed && child.field !== "type")
      bindPattern(walker, child, Number.isNaN(position) ? unknown : itemAt(position));
  }
}

function bindFields(walker: RustWalker, node: SyntaxNode, owner: Term): void {
  for (const field of partsOf(node).filter(({ type }) => type === "field_pattern")) {
    const [name, pattern] = [field.child("name"), field.child("pattern")];
    const value = walker.facts.mentionMember(owner, name, Space.data);
    if (pattern) bindPattern(walker, pattern, value);
    else if (name) walker.facts.locals.variable(name.text, value);
  }
}

/** Binds the names in a pattern to their parts of `value`. */
export function bindPattern(walker: RustWalker, node: SyntaxNode | undefined, value: Term): void {
  const path = node?.child("type");
  switch (node?.type) {
    case undefined:
      return;
    case "identifier":
      if (/^[A-Z]/.test(node.text)) walker.facts.mention(node);
      else walker.facts.locals.variable(node.text, value);
      return;
    case "tuple_pattern":
      bindItems(walker, node, (at) => member(value, `${at}`));
      return;
    case "slice_pattern":
      bindItems(walker, node, () => member(value, "@index"));
      return;
    case "tuple_struct_pattern":
    case "struct_pattern": {
      const owner = path ? instance(mentionPath(walker, path, Space.type)) : unknown;
      if (node.type === "struct_pattern") {
        bindFields(walker, node, owner);
        return;
      }
      const name = path ? lastNameIn(path).text : "";
      const isStandard = /^(Some|Ok|Err)$/.test(path?.text ?? "") || path?.text === "Poll::Ready";
      bindItems(walker, node, (at) => (isStandard ? member(value, `@${name}`) : member(owner, `${at}`, Space.data)));
      return;
    }
    case "scoped_identifier":
    case "range_pattern":
    case "macro_invocation":
      walker.read(node);
      return;
    default:
      for (const part of partsOf(node)) {
        if (part.field === "condition") walker.read(part);
        else bindPattern(walker, part, value);
      }
  }
}
