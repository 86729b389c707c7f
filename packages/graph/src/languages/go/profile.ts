import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";

export const goProfile: LanguageProfile = {
  names: ["go"],
  family: "go",
  comments: slashComments,
  overloads: "arguments",
  importsFolders: true,
  foundByName: "members",
  unnamedUses: [
    {
      kind: "method",
      name: /^(String|GoString|Format|Error|Unwrap|Is|As|ServeHTTP|RoundTrip|Len|Less|Swap|Push|Pop|Read|Write|Close|Seek|Flush|ReadFrom|WriteTo|WriteHeader|Scan|Value|LogValue|(Unm|M)arshal[A-Z]\w*)$/,
      by: "it may satisfy an interface of the standard library",
    },
    {
      kind: "method",
      name: /^\p{Lu}/u,
      by: "nothing here calls it, and an exported method may satisfy an interface of a dependency",
      cause: "outside",
      whenUnused: true,
    },
    { kind: "function", name: /^(main|init)$/, by: "the runtime calls it at the start", cause: "outside" },
  ],
};
