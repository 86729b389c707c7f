import { childOfType, firstPart, hasChild, type SyntaxNode } from "../../facts/syntax";
import type { WiringSyntax } from "../../facts/wiring/read/syntax";

/** `f(a) { … }` is one call, which the grammar may read as two. This is the one that has the name and the arguments. */
function headOf(call: SyntaxNode): SyntaxNode {
  const inner = firstPart(call);
  const isSplit = inner?.type === "call_expression" && !hasChild(call, "value_arguments");
  return isSplit && !hasChild(inner, "annotated_lambda") ? inner : call;
}

const constructed = (annotation: SyntaxNode) => childOfType(annotation, "constructor_invocation") ?? annotation;

function initializerOf({ children }: SyntaxNode): SyntaxNode | undefined {
  const at = children.findIndex(({ type }) => type === "=");
  return at < 0 ? undefined : children[at + 1];
}

export const kotlinSyntax: WiringSyntax = {
  calls: {
    call_expression: {
      callee: (call) => firstPart(headOf(call)),
      arguments: (call) => childOfType(headOf(call), "value_arguments"),
      block: ["annotated_lambda", "lambda_literal"],
    },
  },
  annotations: {
    annotation: {
      callee: (annotation) => childOfType(constructed(annotation), "user_type"),
      arguments: ["constructor_invocation", "value_arguments"],
    },
  },
  members: { navigation_expression: [0, -1] },
  names: "identifier",
  strings: "string_literal multiline_string_literal",
  interpolations: "interpolation",
  binaries: "binary_expression",
  transparentMembers: "class java",
  lists: "collection_literal",
  pairs: { value_argument: [0, -1] },
  wrappers: { parenthesized_expression: 0, as_expression: 0 },
  assignments: { property_declaration: [["variable_declaration", 0], initializerOf] },
  functions: {
    function_declaration: ["function_value_parameters", "function_body"],
    lambda_literal: ["lambda_parameters", -1],
  },
  returns: "return_expression",
};
