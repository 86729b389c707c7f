import { slashComments } from "../../profile/comments";
import type { LanguageProfile } from "../../profile/profile";

export const csharpProfile: LanguageProfile = {
  names: ["csharp"],
  family: "csharp",
  comments: slashComments,
  overloads: "inherited",
  bareMembers: true,
  // `[Audit]` names the class `AuditAttribute`.
  derivedNames: ({ kind, name }) =>
    kind === "class" && /.Attribute$/.test(name) ? [name.replace(/Attribute$/, "")] : [],
  testMarks: /^(Fact|Theory|\w+Data|Test\w*|DataTestMethod|DataRow|(OneTime)?(SetUp|TearDown)|Trait|Category|Ignore)$/,
  unnamedUses: [
    { kind: "method", name: /^Main$/, by: "the program starts here", cause: "outside" },
    { kind: "method", name: /^(static |~)/, by: "the runtime calls it", cause: "outside" },
    { kind: "method", name: /^operator/, by: "the language calls it for an operator or a conversion" },
    { kind: "method", name: /^this\[\]$/, by: "the language calls it for an index" },
    {
      kind: "method",
      name: /^(Deconstruct|Dispose(Async)?|Get(Async)?Enumerator|MoveNext(Async)?|Current|GetAwaiter|GetResult)$/,
      by: "the language calls it for a statement or a pattern",
    },
  ],
};
