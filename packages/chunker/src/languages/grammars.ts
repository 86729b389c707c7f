import type { Grammar } from "../types";
import { symbolGrammars } from "./symbol-grammars";

const javascript: Grammar = {
  language: "javascript",
  wasm: "tree-sitter-javascript.wasm",
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  units: {
    function_declaration: "function",
    generator_function_declaration: "function",
    function_expression: "function",
    generator_function: "function",
    arrow_function: "function",
    method_definition: "method",
    class_declaration: "class",
    class: "class",
  },
  bindings: ["variable_declarator", "assignment_expression", "pair", "field_definition", "public_field_definition"],
  wrappers: [
    "export_statement",
    "lexical_declaration",
    "variable_declaration",
    "expression_statement",
    "ambient_declaration",
  ],
  prefixes: ["decorator"],
  imports: ["import_statement", "export_statement"],
  importCalls: ["require", "import"],
};

const typescript: Grammar = {
  ...javascript,
  language: "typescript",
  wasm: "tree-sitter-typescript.wasm",
  extensions: [".ts", ".mts", ".cts"],
  units: {
    ...javascript.units,
    function_signature: "function",
    method_signature: "method",
    abstract_method_signature: "method",
    abstract_class_declaration: "class",
    interface_declaration: "type",
    type_alias_declaration: "type",
    enum_declaration: "type",
    internal_module: "module",
    module: "module",
  },
};

const c: Grammar = {
  language: "c",
  wasm: "tree-sitter-c.wasm",
  extensions: [".c", ".h"],
  units: {
    function_definition: "function",
    preproc_function_def: "function",
    preproc_def: "block",
    struct_specifier: "type",
    union_specifier: "type",
    enum_specifier: "type",
    type_definition: "type",
  },
  bindings: ["declaration", "field_declaration", "enumerator"],
  groups: [
    "preproc_if",
    "preproc_ifdef",
    "preproc_else",
    "preproc_elif",
    "preproc_elifdef",
    "linkage_specification",
    "declaration_list",
  ],
  imports: ["preproc_include"],
};

const cpp: Grammar = {
  ...c,
  language: "cpp",
  wasm: "tree-sitter-cpp.wasm",
  extensions: [
    ".cc",
    ".cpp",
    ".cxx",
    ".c++",
    ".hh",
    ".hpp",
    ".hxx",
    ".h++",
    ".ipp",
    ".tpp",
    ".inl",
    ".cu",
    ".cuh",
    ".ino",
  ],
  units: {
    ...c.units,
    class_specifier: "class",
    struct_specifier: "class",
    alias_declaration: "type",
    concept_definition: "type",
    namespace_definition: "module",
  },
  wrappers: ["template_declaration"],
  namespaces: ["namespace_definition"],
};

const rust: Grammar = {
  language: "rust",
  wasm: "tree-sitter-rust.wasm",
  extensions: [".rs"],
  units: {
    function_item: "function",
    function_signature_item: "function",
    macro_definition: "function",
    impl_item: "class",
    trait_item: "type",
    struct_item: "type",
    enum_item: "type",
    union_item: "type",
    type_item: "type",
    mod_item: "module",
  },
  bindings: ["const_item", "static_item", "enum_variant"],
  groups: ["foreign_mod_item", "declaration_list"],
  prefixes: ["attribute_item"],
  extenders: ["impl_item"],
  imports: ["use_declaration", "extern_crate_declaration"],
};

const python: Grammar = {
  language: "python",
  wasm: "tree-sitter-python.wasm",
  extensions: [".py", ".pyi", ".pyw"],
  units: { function_definition: "function", lambda: "function", class_definition: "class" },
  bindings: ["assignment", "type_alias_statement"],
  wrappers: ["decorated_definition", "expression_statement"],
  groups: ["if_statement", "elif_clause", "else_clause", "try_statement", "except_clause", "block"],
  docstrings: true,
  imports: ["import_statement", "import_from_statement"],
};

const go: Grammar = {
  language: "go",
  wasm: "tree-sitter-go.wasm",
  extensions: [".go"],
  units: {
    function_declaration: "function",
    func_literal: "function",
    method_declaration: "method",
    method_elem: "method",
    type_spec: "type",
    type_alias: "type",
  },
  bindings: ["const_spec", "var_spec"],
  wrappers: ["type_declaration", "const_declaration", "var_declaration", "var_spec_list"],
  imports: ["import_spec"],
};

const java: Grammar = {
  language: "java",
  wasm: "tree-sitter-java.wasm",
  extensions: [".java"],
  units: {
    method_declaration: "method",
    constructor_declaration: "method",
    compact_constructor_declaration: "method",
    class_declaration: "class",
    record_declaration: "class",
    interface_declaration: "type",
    enum_declaration: "type",
    annotation_type_declaration: "type",
  },
  bindings: ["field_declaration", "constant_declaration", "enum_constant"],
  groups: ["enum_body_declarations"],
  imports: ["import_declaration"],
};

const csharp: Grammar = {
  language: "csharp",
  wasm: "tree-sitter-c_sharp.wasm",
  extensions: [".cs", ".csx"],
  units: {
    method_declaration: "method",
    constructor_declaration: "method",
    destructor_declaration: "method",
    local_function_statement: "function",
    property_declaration: "block",
    class_declaration: "class",
    struct_declaration: "class",
    record_declaration: "class",
    interface_declaration: "type",
    enum_declaration: "type",
    delegate_declaration: "type",
    namespace_declaration: "module",
  },
  bindings: ["variable_declarator", "enum_member_declaration"],
  wrappers: ["global_statement", "field_declaration", "variable_declaration"],
  groups: ["preproc_if", "preproc_else", "preproc_elif"],
  namespaces: ["namespace_declaration"],
  imports: ["using_directive"],
};

const ruby: Grammar = {
  language: "ruby",
  wasm: "tree-sitter-ruby.wasm",
  extensions: [".rb", ".rake", ".gemspec", ".ru"],
  units: { method: "function", singleton_method: "method", lambda: "function", class: "class", module: "module" },
  bindings: ["assignment"],
  groups: ["singleton_class", "body_statement"],
  importCalls: ["require", "require_relative", "load"],
};

const php: Grammar = {
  language: "php",
  wasm: "tree-sitter-php.wasm",
  extensions: [".php", ".phtml"],
  units: {
    function_definition: "function",
    anonymous_function: "function",
    arrow_function: "function",
    method_declaration: "method",
    class_declaration: "class",
    trait_declaration: "class",
    interface_declaration: "type",
    enum_declaration: "type",
    namespace_definition: "module",
  },
  namespaces: ["namespace_definition"],
  bindings: ["assignment_expression", "const_element"],
  wrappers: ["expression_statement", "const_declaration"],
  groups: ["if_statement", "compound_statement"],
  imports: [
    "namespace_use_clause",
    "require_expression",
    "require_once_expression",
    "include_expression",
    "include_once_expression",
  ],
};

const kotlin: Grammar = {
  language: "kotlin",
  wasm: "tree-sitter-kotlin.wasm",
  extensions: [".kt", ".kts"],
  units: {
    function_declaration: "function",
    class_declaration: "class",
    object_declaration: "class",
    type_alias: "type",
  },
  bindings: ["variable_declaration"],
  wrappers: ["property_declaration"],
  groups: ["companion_object", "class_body"],
  imports: ["import"],
};

const tsx: Grammar = { ...typescript, wasm: "tree-sitter-tsx.wasm", extensions: [".tsx"] };

/** The shipped grammars, in the form that a host uses for its own. Here `wasm` names a compressed file in `grammars/`. */
export const shippedGrammars = [
  rust,
  python,
  javascript,
  typescript,
  tsx,
  c,
  cpp,
  go,
  java,
  csharp,
  ruby,
  php,
  kotlin,
  ...symbolGrammars,
];
