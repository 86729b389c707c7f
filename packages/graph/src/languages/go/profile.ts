import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";

export const goProfile: LanguageProfile = {
  names: ["go"],
  family: "go",
  comments: slashComments,
  overloads: "arguments",
  importsFolders: true,
};
