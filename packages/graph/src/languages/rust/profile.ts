import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";

export const rustProfile: LanguageProfile = {
  names: ["rust"],
  family: "rust",
  comments: slashComments,
  overloads: "arguments",
  inlineTests: true,
  foundByName: "functions",
  namesInStrings: /(?<!\{)\{([A-Z_][A-Z\d_]*)[:}]/g,
  testMarks: /^(test|bench|rstest|test_case|should_panic|ignore)$/,
  unnamedUses: [{ kind: "function", name: /^main$/, by: "the program starts here", cause: "outside" }],
};
