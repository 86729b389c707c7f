/** Comment syntax for the languages that have no graph, and so no profile. */
import { type CommentSyntax, hashComments, slashComments } from "./comments";

const byLanguages: Record<string, CommentSyntax> = {
  "swift objc scala groovy dart zig protobuf css json": slashComments,
  "bash perl yaml toml make cmake dockerfile graphql": hashComments,
  terraform: { ...slashComments, line: ["//", "# "] },
  elixir: { line: ["#"], docQuotes: ['"""'] },
  powershell: { line: ["#"], block: ["<#", "#>"] },
  ini: { line: ["#", ";"] },
  sql: { ...slashComments, line: ["--"] },
  lua: { line: ["--"], block: ["--[[", "]]"] },
  haskell: { line: ["--"], block: ["{-", "-}"] },
  "html xml markdown": { line: [], block: ["<!--", "-->"] },
};

/** A `#` needs a space after it here, so that `#include` and `#[test]` stay code. */
const commonSyntax: CommentSyntax = { line: ["//", "# ", "#:"], block: ["/*", "*/"], docQuotes: ['"""', "'''"] };

export const otherCommentSyntax = (language = ""): CommentSyntax =>
  Object.entries(byLanguages).find(([names]) => names.split(" ").includes(language))?.[1] ?? commonSyntax;
