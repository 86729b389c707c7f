import type { LanguageProfile } from "../../profile/profile";

export const pythonProfile: LanguageProfile = {
  names: ["python"],
  family: "python",
  comments: { line: ["#"], docQuotes: ['"""', "'''"] },
  overloads: "signatures",
  importLine: { pattern: "^\\s*(from|import)\\b", extensions: [".py"] },
};
