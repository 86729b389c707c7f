import type { WiringSyntax } from "../../facts/wiring/read/syntax";

export const rustSyntax: WiringSyntax = {
  calls: {
    call_expression: { callee: "function", arguments: "arguments" },
    macro_invocation: { callee: "macro", arguments: "token_tree" },
  },
  annotations: { attribute_item: { callee: [0, 0], arguments: [0, "arguments"] } },
  members: { field_expression: ["value", "field"], scoped_identifier: ["path", "name"] },
  names: "identifier",
  strings: "string_literal raw_string_literal",
  binaries: "binary_expression",
  formatters: "format",
  transparentMethods: "clone to_string to_owned as_str into into_make_service",
  joiningMethods: "concat",
  lists: "array_expression",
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
