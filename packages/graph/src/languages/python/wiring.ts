import type { WiringSyntax } from "../../facts/wiring/read/syntax";

export const pythonSyntax: WiringSyntax = {
  calls: { call: { callee: "function", arguments: "arguments" } },
  annotations: { decorator: { callee: 0 } },
  members: { attribute: ["object", "attribute"] },
  names: "identifier",
  strings: "string",
  interpolations: "interpolation",
  joins: "concatenated_string",
  binaries: "binary_operator boolean_operator",
  lists: "list tuple set",
  objects: "dictionary",
  pairs: { keyword_argument: ["name", "value"], pair: ["key", "value"] },
  wrappers: { parenthesized_expression: 0, await: 0, list_splat: 0 },
  conditionals: { conditional_expression: [0, 2] },
  assignments: { assignment: ["left", "right"], augmented_assignment: ["left", "right"], as_pattern: ["alias", 0] },
  functions: { function_definition: ["parameters", "body"], lambda: ["parameters", "body"] },
  transparentFunctions: "Depends Security format_suffix_patterns",
  appendingMethods: "append extend",
  transparentMembers: "urls",
  returns: "return_statement",
};
