import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";

/** JavaScript and TypeScript, with JSX, as ES modules, CommonJS or plain scripts. */
export const javascriptProfile: LanguageProfile = {
  names: ["javascript", "typescript", "tsx"],
  family: "js",
  comments: slashComments,
  overloads: "signatures",
};
