import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";
import { javaProfile } from "../java/profile";

const operators =
  /^((plus|minus|times|div|rem)(Assign)?|unary(Plus|Minus)|not|inc|dec|range(To|Until)|contains|[gs]et(Value)?|provideDelegate|invoke|compareTo|equals|iterator|next|hasNext|component\d+)$/;

export const kotlinProfile: LanguageProfile = {
  names: ["kotlin"],
  family: "java",
  comments: slashComments,
  overloads: "inherited",
  bareMembers: true,
  derivedNames: javaProfile.derivedNames,
  namesInStrings: /\$\{?(\w+)/g,
  testMarks: javaProfile.testMarks,
  unnamedUses: (["method", "function"] as const).flatMap((kind) => [
    { kind, name: operators, by: "the language calls it for an operator, a loop or a delegated property" },
    { kind, name: /^main$/, by: "the program starts here", cause: "outside" as const },
  ]),
};
