import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";
import type { GraphSymbol } from "../../types";

/** Templates and Kotlin write a getter or a setter as its property, and generators give a field both. */
function beanNames({ kind, name }: GraphSymbol): string[] {
  if (kind === "field") return ["get", "set", "is"].map((verb) => verb + name.charAt(0).toUpperCase() + name.slice(1));
  const property = kind === "method" ? /^(?:get|set|is)([A-Z].*)/.exec(name)?.[1] : undefined;
  return property ? [property.charAt(0).toLowerCase() + property.slice(1)] : [];
}

export const javaProfile: LanguageProfile = {
  names: ["java"],
  family: "java",
  comments: slashComments,
  overloads: "inherited",
  bareMembers: true,
  derivedNames: beanNames,
  testMarks: /^(\w*Test|Test\w+|(Before|After)\w*|Ignore|Disabled|DisplayName|\w+Source)$/,
  unnamedUses: [
    { kind: "method", name: /^(readObject|writeObject|readResolve|writeReplace)$/, by: "serialisation calls it" },
    { kind: "method", name: /^main$/, by: "the program starts here", cause: "outside" },
  ],
};
