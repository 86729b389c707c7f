/** Finds the occurrences in a file that has no graph. A file that is not known to be anything else is read as code. */
import { roleOf } from "@x/files/roles";
import { otherCommentSyntax } from "../../profile/other-comments";
import type { Occurrence } from "./model";
import { Scanner } from "./scanner";

const proseLanguages = new Set(["markdown", "rst", "css", "csv"]);
const configLanguages = new Set(
  "json yaml toml ini xml make cmake dockerfile bash powershell terraform sql".split(" "),
);
const inertName =
  /\.(?:pot?|xliff?|xlf|arb|strings|resx|svg|lock|sum|snap|har|jsonl|ndjson|tsv|map|log|patch|diff|pem|crt|adoc|mdc|tex|\d)$|(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.mod|\.[\w.-]*(?:ignore|attributes|mailmap|editorconfig))$/;
const translation = /(?:^|\/)(?:_?locales?|i18n|l10n|translations?|langs?)\/|(?:^|\/)messages[\w-]*\.properties$/i;
const templateName =
  /\.(?:x?html?|vue|svelte|astro|jspx?|erb|ejs|hbs|handlebars|mustache|twig|liquid|njk|jinja2?|j2|tmpl|tpl|gohtml|gotmpl|ftlh?|vm|cshtml|razor|heex|eex|fxml|xaml)$/i;
const configName =
  /\.(?:conf|config|env|ac|am|m4|in|service|pro|prisma|bat|cmd)$|(?:^|\/)(?:Procfile|\.[^/]+)$|META-INF\//;
/** Plain text, and notes such as `LICENSE`. */
const plainName = /\.te?xt$|(?:^|\/)[^./]+$|(?:^|\/)(?:LICEN[CS]E|COPYING|README)[^/]*$/;

export function occurrencesInText(path: string, language: string, text: string): Occurrence[] {
  if (inertName.test(path)) return [];
  // A notebook's code is inside JSON strings. Blanking their quotes and escapes leaves every line where it was.
  const scanner = new Scanner(language === "notebook" ? text.replace(/\\.|"/g, " ") : text);
  const comments = otherCommentSyntax(language);
  const isText = language === "text";
  const readTemplateMarks = () => {
    for (const { 0: part, index } of text.matchAll(/\{\{.{0,2000}?\}\}|\{%.{0,2000}?%\}|#\{.{0,2000}?\}/g)) {
      scanner.code(index, index + part.length, "template");
    }
  };
  if (/\.html?$/i.test(path) && roleOf(path) === "docs") {
    // A page of documentation is prose, and generated ones can outweigh the code many times.
    readTemplateMarks();
  } else if (templateName.test(path)) {
    // Astro's script stands between two rules at the top.
    const scriptEnd = text.startsWith("---") ? Math.max(0, text.indexOf("\n---", 3)) : 0;
    scanner.code(0, scriptEnd, "script", comments);
    scanner.template(scriptEnd, text.length);
  } else if (path.endsWith(".mdx")) {
    for (const { 0: line, index } of text.matchAll(/^```[\s\S]*?^```|^(?:import|export) .*/gm)) {
      if (!line.startsWith("`")) scanner.code(index, index + line.length, "script");
    }
  } else if (configLanguages.has(language) || (isText && configName.test(path))) {
    if (!translation.test(path)) scanner.config(comments);
    // A workflow's plain words, as in `contents: write`, are GitHub's. It reaches our code by paths and dotted names.
    if (path.startsWith(".github/")) return scanner.found.filter(({ qualifier }) => qualifier !== "");
    readTemplateMarks();
  } else if (isText && plainName.test(path)) {
    if (roleOf(path) !== "docs") readTemplateMarks();
  } else if (!proseLanguages.has(language)) {
    scanner.code(0, scanner.text.length, "foreign", comments);
  }
  return scanner.found;
}
