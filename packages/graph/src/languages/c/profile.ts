import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";

/** C and C++, which share headers. */
export const cProfile: LanguageProfile = {
  names: ["c", "cpp"],
  family: "c",
  comments: slashComments,
  overloads: "arguments",
  bareMembers: true,
  foundByName: "functions",
  unnamedUses: [
    { kind: "method", name: /^operator\b/, by: "the language calls it for an operator or a conversion" },
    { kind: "function", name: /^operator\b/, by: "the language calls it for an operator" },
    { kind: "method", name: /^~/, by: "the language calls it when an object's life ends" },
    { kind: "constructor", name: /./, by: "the language calls it to copy, to convert, or to make a field" },
    { kind: "method", name: /^(begin|end)$/, by: "a range-based for loop calls it" },
    { kind: "function", name: /^(w?main|WinMain|DllMain)$/, by: "the program starts here", cause: "outside" },
  ],
};
