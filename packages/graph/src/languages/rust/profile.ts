import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";

export const rustProfile: LanguageProfile = {
  names: ["rust"],
  family: "rust",
  comments: slashComments,
  overloads: "arguments",
  inlineTests: true,
};
