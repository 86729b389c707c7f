import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";

export const javaProfile: LanguageProfile = {
  names: ["java"],
  family: "java",
  comments: slashComments,
  overloads: "inherited",
  importLine: { pattern: "^\\s*import\\b", extensions: [".java"] },
};
