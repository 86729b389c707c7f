import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";

/** JavaScript and TypeScript, with JSX, as ES modules, CommonJS or plain scripts, and the components built on them. */
export const javascriptProfile: LanguageProfile = {
  names: ["javascript", "typescript", "tsx", "vue", "svelte", "angular"],
  family: "js",
  comments: slashComments,
  overloads: "signatures",
  modulesAreValues: true,
  fitsByShape: true,
  runsInPages: true,
  defaultExport:
    /^(?:export default (?:async |abstract )?(?:function\*? |class )?|module\.exports = (?:function |class )?)([\w$]+)/m,
  unnamedUses: [
    {
      kind: "method",
      name: /^(toString|valueOf|toJSON|then)$|Symbol\./,
      by: "the language calls it to convert, await or iterate",
    },
  ],
};
