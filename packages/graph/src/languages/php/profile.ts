import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";
import type { GraphSymbol } from "../../types";

/** Twig and serialisers write a getter or a setter as its property. */
function propertyNames({ kind, name }: GraphSymbol): string[] {
  const property = kind === "method" ? /^(?:get|set|is|has)([A-Z].*)/.exec(name)?.[1] : undefined;
  return property ? [property.charAt(0).toLowerCase() + property.slice(1)] : [];
}

export const phpProfile: LanguageProfile = {
  names: ["php"],
  family: "php",
  // A `#` needs a space after it, because `#[` starts an attribute.
  comments: { ...slashComments, line: ["//", "# "] },
  overloads: "signatures",
  derivedNames: propertyNames,
  // Blade's blocks of code, and its directives, whose arguments may take several lines.
  codeInText:
    /@php\s[\s\S]{0,20000}?@endphp|@\w+ ?\((?:.*\).*|[\s\S]{0,4000}?\)\s*$)(?:(?<=[[,(])[\s\S]{0,4000}?\]\s*\))?/gm,
  testMarks: /^(Test\w*|DataProvider\w*|Depends\w*|Group|Covers\w+|Uses\w+|Requires\w+|(Before|After)(Class)?)$/,
  unnamedUses: [{ kind: "method", name: /^__(?!construct$)[a-z]/i, by: "the language calls its magic methods" }],
};
