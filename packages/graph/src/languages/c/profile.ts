import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";

/** C and C++, which share headers. */
export const cProfile: LanguageProfile = {
  names: ["c", "cpp"],
  family: "c",
  comments: slashComments,
  overloads: "arguments",
  importLine: { pattern: "^\\s*#\\s*include\\b", extensions: [".h", ".hh", ".hpp"] },
};
