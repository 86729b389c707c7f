import type { LanguageProfile } from "../../profile/profile";

export const pythonProfile: LanguageProfile = {
  names: ["python"],
  family: "python",
  comments: { line: ["#"], docQuotes: ['"""', "'''"] },
  overloads: "signatures",
  modulesAreValues: true,
  // Django writes a lookup as `weight__gt`, and gives a model's field these companions.
  nameSeparator: "__",
  derivedNames: ({ kind, name }) => (kind === "field" ? [`${name}_id`, `get_${name}_display`] : []),
  testMarks: /^(parametrize|skip\w*|xfail|usefixtures|filterwarnings|patch|override_settings)$/,
  unnamedUses: [
    { kind: "method", name: /^__(?!init__)\w+__$/, by: "the language calls its special methods" },
    { kind: "function", name: /^__(getattr|dir)__$/, by: "the language calls it for the module's attributes" },
  ],
};
