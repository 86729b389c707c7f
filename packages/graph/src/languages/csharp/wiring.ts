import { childOfType, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import type { WiringSyntax } from "../../facts/wiring/read/syntax";

/** The grammar reads `Name = "a"` in an attribute as an assignment. */
const settingIn = (argument: SyntaxNode) => childOfType(argument, "assignment_expression");
const lastPart = (node: SyntaxNode | undefined) => partsOf(node).at(-1);

export const csharpSyntax: WiringSyntax = {
  calls: {
    invocation_expression: { callee: "function", arguments: "arguments" },
    object_creation_expression: { callee: "type", arguments: "arguments" },
  },
  annotations: { attribute: { callee: "name", arguments: "attribute_argument_list" } },
  members: { member_access_expression: ["expression", "name"] },
  names: "identifier",
  strings: "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression",
  interpolations: "interpolation",
  binaries: "binary_expression",
  namingFunctions: "nameof",
  receiverModifier: "this",
  lists: "initializer_expression collection_expression",
  pairs: {
    argument: [(argument) => argument.child("name"), -1],
    attribute_argument: [
      (argument) => argument.child("name") ?? settingIn(argument)?.child("left"),
      (argument) => lastPart(settingIn(argument) ?? argument),
    ],
  },
  wrappers: {
    parenthesized_expression: 0,
    await_expression: 0,
    cast_expression: "value",
    arrow_expression_clause: 0,
    array_creation_expression: -1,
    implicit_array_creation_expression: -1,
    collection_element: 0,
    expression_element: 0,
    // An interpolation is read by its first part, which here is the opening brace.
    interpolation_brace: ({ parent }) => partsOf(parent)[1],
  },
  conditionals: { conditional_expression: ["consequence", "alternative"] },
  assignments: {
    variable_declarator: ["name", (declarator) => (hasChild(declarator, "=") ? lastPart(declarator) : undefined)],
    assignment_expression: ["left", "right"],
  },
  functions: {
    method_declaration: ["parameters", "body"],
    constructor_declaration: ["parameters", "body"],
    local_function_statement: ["parameters", "body"],
    lambda_expression: ["parameters", "body"],
  },
  returns: "return_statement",
};
