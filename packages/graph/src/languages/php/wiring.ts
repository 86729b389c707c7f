import type { CallSyntax, WiringSyntax } from "../../facts/wiring/read/syntax";

const methodCall = { callee: "name", receiver: "object", arguments: "arguments" };
/** `require "a.php"` is read as a call of its keyword. */
const inclusion: CallSyntax = { callee: ({ children }) => children[0], arguments: (node) => node };

export const phpSyntax: WiringSyntax = {
  calls: {
    function_call_expression: { callee: "function", arguments: "arguments" },
    member_call_expression: methodCall,
    nullsafe_member_call_expression: methodCall,
    scoped_call_expression: { ...methodCall, receiver: "scope" },
    require_expression: inclusion,
    require_once_expression: inclusion,
    include_expression: inclusion,
    object_creation_expression: { callee: 0, arguments: "arguments" },
  },
  members: { member_access_expression: ["object", "name"], class_constant_access_expression: [0, -1] },
  names: "name qualified_name variable_name",
  strings: "string string_content escape_sequence",
  joins: "encapsed_string",
  binaries: "binary_expression",
  joinOperator: ".",
  transparentFunctions: "base_path",
  formatters: "sprintf",
  lists: "array_creation_expression",
  pairs: { argument: [(argument) => argument.child("name"), -1], array_element_initializer: [0, -1] },
  wrappers: { parenthesized_expression: 0 },
  assignments: {
    assignment_expression: ["left", "right"],
    const_element: [0, -1],
    property_element: [["name", 0], "default_value"],
  },
  functions: {
    function_definition: ["parameters", "body"],
    method_declaration: ["parameters", "body"],
    anonymous_function: ["parameters", "body"],
    arrow_function: ["parameters", "body"],
  },
  returns: "return_statement",
};
