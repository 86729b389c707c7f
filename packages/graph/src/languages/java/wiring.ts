import type { WiringSyntax } from "../../facts/wiring/read/syntax";

export const javaSyntax: WiringSyntax = {
  calls: {
    method_invocation: { callee: "name", receiver: "object", arguments: "arguments" },
    object_creation_expression: { callee: "type", arguments: "arguments", block: "class_body" },
  },
  annotations: { annotation: { callee: "name", arguments: "arguments" }, marker_annotation: { callee: "name" } },
  members: { field_access: ["object", "field"], method_reference: [0, -1] },
  names: "identifier type_identifier",
  strings: "string_literal",
  binaries: "binary_expression",
  formatters: "format formatted",
  // The predicate of a nested route, as in `path("/a").and(accept(JSON))`, stands for its path.
  transparentFunctions: "path",
  transparentMethods: "and",
  lists: "element_value_array_initializer array_initializer",
  pairs: { element_value_pair: ["key", "value"] },
  wrappers: { parenthesized_expression: 0, cast_expression: "value", class_literal: 0 },
  conditionals: { ternary_expression: ["consequence", "alternative"] },
  assignments: { variable_declarator: ["name", "value"], assignment_expression: ["left", "right"] },
  functions: {
    method_declaration: ["parameters", "body"],
    constructor_declaration: ["parameters", "body"],
    lambda_expression: ["parameters", "body"],
  },
  returns: "return_statement",
};
