import type { WiringSyntax } from "../../facts/wiring/read/syntax";

export const goSyntax: WiringSyntax = {
  calls: { call_expression: { callee: "function", arguments: "arguments" } },
  members: { selector_expression: ["operand", "field"] },
  names: "identifier",
  strings: "interpreted_string_literal raw_string_literal",
  binaries: "binary_expression",
  formatters: "Sprintf",
  pathJoiners: "path.Join",
  iterations: { for_statement: [["range_clause", "left", 1], ["range_clause", "right"], "body"] },
  lists: "expression_list literal_value",
  pairs: { keyed_element: [0, 1] },
  wrappers: {
    parenthesized_expression: 0,
    unary_expression: "operand",
    variadic_argument: 0,
    composite_literal: "body",
    literal_element: 0,
  },
  assignments: {
    short_var_declaration: ["left", "right"],
    assignment_statement: ["left", "right"],
    var_spec: ["name", ["value", 0]],
    const_spec: ["name", ["value", 0]],
  },
  functions: {
    function_declaration: ["parameters", "body"],
    method_declaration: ["parameters", "body"],
    func_literal: ["parameters", "body"],
  },
  returns: "return_statement",
};
