// The shipped grammars whose languages get their symbols and calls from this data alone, with no resolver.
import type { Grammar } from "../types";

const bash: Grammar = {
  language: "bash",
  wasm: "tree-sitter-bash.wasm",
  extensions: [".sh", ".bash", ".zsh", ".ksh"],
  units: { function_definition: "function" },
  bindings: ["variable_assignment"],
  wrappers: ["declaration_command"],
  importCalls: ["source", "."],
  calls: ["command"],
};

const swift: Grammar = {
  language: "swift",
  wasm: "tree-sitter-swift.wasm",
  extensions: [".swift"],
  units: {
    function_declaration: "function",
    protocol_function_declaration: "method",
    init_declaration: "method",
    class_declaration: "class",
    protocol_declaration: "type",
    typealias_declaration: "type",
  },
  bindings: ["property_declaration", "protocol_property_declaration", "enum_entry"],
  imports: ["import_declaration"],
  calls: ["call_expression"],
};

const scala: Grammar = {
  language: "scala",
  wasm: "tree-sitter-scala.wasm",
  extensions: [".scala", ".sc", ".sbt"],
  units: {
    function_definition: "function",
    function_declaration: "function",
    class_definition: "class",
    object_definition: "class",
    package_object: "module",
    trait_definition: "type",
    enum_definition: "type",
    type_definition: "type",
  },
  bindings: ["val_definition", "var_definition", "val_declaration", "given_definition", "simple_enum_case"],
  groups: ["package_clause", "template_body", "extension_definition", "enum_case_definitions"],
  imports: ["import_declaration"],
  calls: ["call_expression", "instance_expression"],
};

const dart: Grammar = {
  language: "dart",
  wasm: "tree-sitter-dart.wasm",
  extensions: [".dart"],
  units: {
    function_signature: "function",
    getter_signature: "function",
    setter_signature: "function",
    constructor_signature: "method",
    constant_constructor_signature: "method",
    factory_constructor_signature: "method",
    class_definition: "class",
    mixin_declaration: "class",
    extension_declaration: "class",
    enum_declaration: "type",
    type_alias: "type",
  },
  bindings: ["initialized_identifier", "static_final_declaration", "enum_constant"],
  wrappers: ["method_signature", "declaration", "initialized_identifier_list", "static_final_declaration_list"],
  prefixes: ["annotation"],
  suffixes: ["function_body"],
  imports: ["import_specification"],
  calls: ["argument_part", "new_expression", "const_object_expression"],
};

const elixir: Grammar = {
  language: "elixir",
  wasm: "tree-sitter-elixir.wasm",
  extensions: [".ex", ".exs"],
  units: {},
  definers: {
    def: "function",
    defp: "function",
    defmacro: "function",
    defmacrop: "function",
    defguard: "function",
    defdelegate: "function",
    defmodule: "module",
    defprotocol: "type",
    defimpl: "class",
  },
  // Module attributes such as `@doc` and `@spec` describe the definition after them.
  prefixes: ["unary_operator"],
  importCalls: ["alias", "import", "require", "use"],
  calls: ["call"],
};

const lua: Grammar = {
  language: "lua",
  wasm: "tree-sitter-lua.wasm",
  extensions: [".lua"],
  units: { function_declaration: "function", function_definition: "function" },
  bindings: ["assignment_statement", "field"],
  wrappers: ["variable_declaration"],
  importCalls: ["require"],
  calls: ["function_call"],
};

const objectiveC: Grammar = {
  language: "objc",
  wasm: "tree-sitter-objc.wasm",
  extensions: [".mm"],
  units: {
    function_definition: "function",
    preproc_function_def: "function",
    method_definition: "method",
    method_declaration: "method",
    class_interface: "class",
    class_implementation: "class",
    protocol_declaration: "type",
    struct_specifier: "type",
    enum_specifier: "type",
    type_definition: "type",
  },
  bindings: ["declaration"],
  wrappers: ["implementation_definition"],
  groups: [
    "class_interface",
    "class_implementation",
    "protocol_declaration",
    "qualified_protocol_interface_declaration",
    "preproc_if",
    "preproc_ifdef",
    "preproc_else",
    "preproc_elif",
  ],
  imports: ["preproc_include"],
  calls: ["call_expression", "message_expression"],
};

const zig: Grammar = {
  language: "zig",
  wasm: "tree-sitter-zig.wasm",
  extensions: [".zig"],
  units: {
    function_declaration: "function",
    struct_declaration: "class",
    union_declaration: "type",
    enum_declaration: "type",
    opaque_declaration: "type",
    error_set_declaration: "type",
  },
  bindings: ["variable_declaration", "container_field"],
  groups: ["struct_declaration", "union_declaration", "enum_declaration", "opaque_declaration"],
  importCalls: ["@import"],
  calls: ["call_expression"],
};

export const symbolGrammars = [bash, swift, scala, dart, elixir, lua, objectiveC, zig];
