import type { LanguageProfile } from "../../profile/profile";

export const rubyProfile: LanguageProfile = {
  names: ["ruby"],
  family: "ruby",
  comments: { line: ["#"], block: ["=begin", "=end"] },
  overloads: "signatures",
  // Templates and strings are read with no grammar, which finds `paid` in `paid?` and `cart` in `@cart`.
  derivedNames: ({ name }) => (/^@|\w[?!=]$/.test(name) ? [name.replace(/^@+|[?!=]$/g, "")] : []),
  unnamedUses: [
    { kind: "method", name: /^[^\p{L}_]/u, by: "the language calls it for an operator" },
    {
      kind: "method",
      name: /^(?:method_missing|respond_to_missing\?|const_missing)$/,
      by: "the language calls it for a name that is not defined",
    },
    {
      kind: "method",
      name: /^(?:included|extended|prepended|inherited|method_added|initialize_(?:copy|dup|clone))$/,
      by: "the language calls it as a hook",
      cause: "outside",
    },
    {
      kind: "method",
      name: /^(?:to_(?:s|str|a|ary|h|hash|int|io|path|proc|json)|inspect|hash|eql\?|each|call|coerce|succ|deconstruct(?:_keys)?|marshal_(?:dump|load))$/,
      by: "the language and its libraries call it on any object that has it",
    },
  ],
};
