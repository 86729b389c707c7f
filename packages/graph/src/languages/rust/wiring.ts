import type { SyntaxNode } from "../../facts/syntax";
import type { WiringSyntax } from "../../facts/wiring/read/syntax";

/** The arguments of a macro are bare tokens, so the `users` of `routes![users::list]` is only a neighbour of `list`. */
function qualifierAmongTokens(name: SyntaxNode): SyntaxNode | undefined {
  if (name.parent?.type !== "token_tree") return undefined;
  const tokens = name.parent.children;
  const at = tokens.indexOf(name);
  return tokens[at - 1]?.type === "::" ? tokens[at - 2] : undefined;
}

export const rustSyntax: WiringSyntax = {
  calls: {
    call_expression: { callee: "function", arguments: "arguments" },
    macro_invocation: { callee: "macro", arguments: "token_tree" },
  },
  annotations: { attribute_item: { callee: [0, 0], arguments: [0, "arguments"] } },
  members: { field_expression: ["value", "field"], scoped_identifier: ["path", "name"] },
  names: "identifier crate super",
  qualifier: qualifierAmongTokens,
  moduleWords: "crate super",
  strings: "string_literal raw_string_literal",
  binaries: "binary_expression",
  formatters: "format",
  transparentMethods: "clone to_string to_owned as_str into into_make_service",
  joiningMethods: "concat",
  lists: "array_expression tuple_expression",
  pairs: {},
  wrappers: {
    parenthesized_expression: 0,
    reference_expression: "value",
    await_expression: 0,
    try_expression: 0,
    generic_function: "function",
  },
  assignments: {
    let_declaration: ["pattern", "value"],
    assignment_expression: ["left", "right"],
    const_item: ["name", "value"],
    static_item: ["name", "value"],
  },
  functions: { function_item: ["parameters", "body"], closure_expression: ["parameters", "body"] },
  returns: "return_expression",
  valuedBlocks: "block",
};
