import type { WiringSyntax } from "../../facts/wiring/read/syntax";

const each = <Value>(types: string, value: Value) => Object.fromEntries(types.split(" ").map((type) => [type, value]));

export const javascriptSyntax: WiringSyntax = {
  calls: {
    call_expression: { callee: "function", arguments: "arguments" },
    new_expression: { callee: "constructor", arguments: "arguments" },
  },
  annotations: { decorator: { callee: 0 } },
  members: { member_expression: ["object", "property"] },
  names: "identifier shorthand_property_identifier this",
  strings: "string template_string",
  interpolations: "template_substitution",
  binaries: "binary_expression",
  transparentFunctions: "URL encodeURI fp fastifyPlugin createRoute",
  transparentMethods: "toString replace trim bind",
  joiningMethods: "join concat",
  loops: "forEach map",
  iterations: { for_in_statement: ["left", "right", "body"] },
  lists: "array",
  objects: "object",
  pairs: { pair: ["key", "value"] },
  wrappers: each(
    "parenthesized_expression await_expression as_expression satisfies_expression non_null_expression spread_element",
    0,
  ),
  conditionals: { ternary_expression: ["consequence", "alternative"] },
  branches: "if_statement else_clause switch_case",
  assignments: {
    ...each("variable_declarator public_field_definition enum_assignment export_statement", ["name", "value"] as const),
    ...each("assignment_expression augmented_assignment_expression", ["left", "right"] as const),
    field_definition: ["property", "value"],
  },
  functions: each("arrow_function function_expression function_declaration method_definition", [
    "parameters",
    "body",
  ] as const),
  returns: "return_statement",
};
