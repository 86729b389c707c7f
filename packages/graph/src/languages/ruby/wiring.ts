import type { WiringSyntax } from "../../facts/wiring/read/syntax";

export const rubySyntax: WiringSyntax = {
  calls: { call: { callee: "method", receiver: "receiver", arguments: "arguments", block: "block" } },
  members: { scope_resolution: ["scope", "name"] },
  names: "identifier constant instance_variable",
  strings: "string simple_symbol delimited_symbol bare_symbol bare_string",
  interpolations: "interpolation",
  joins: "chained_string",
  binaries: "binary",
  loops: "each",
  lists: "array symbol_array string_array",
  objects: "hash",
  pairs: { pair: ["key", "value"] },
  wrappers: {},
  conditionals: { conditional: ["consequence", "alternative"] },
  assignments: { assignment: ["left", "right"], operator_assignment: ["left", "right"] },
  functions: {
    method: ["parameters", "body"],
    singleton_method: ["parameters", "body"],
    block: ["parameters", "body"],
    do_block: ["parameters", "body"],
  },
  returns: "return",
  valuedBlocks: "body_statement block_body",
};
