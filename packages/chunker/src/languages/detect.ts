import { memoize } from "@x/common";
import type { ChunkOptions, Grammar } from "../types";
import { shippedGrammars } from "./grammars";

/** The extensions and file names that no grammar lists. */
const OTHER_FILES: Record<string, string> = {
  markdown: ".md .markdown .mdx",
  notebook: ".ipynb",
  rst: ".rst",
  json: ".json .jsonc .json5 .jsonl",
  yaml: ".yaml .yml",
  toml: ".toml",
  ini: ".ini .cfg .properties",
  xml: ".xml .xsd .svg .csproj .plist",
  html: ".html .htm",
  css: ".css .scss .sass .less",
  sql: ".sql",
  csv: ".csv .tsv",
  graphql: ".graphql .gql",
  protobuf: ".proto",
  terraform: ".tf .tfvars .hcl",
  make: ".mk makefile gnumakefile makefile.am",
  cmake: ".cmake cmakelists.txt",
  dockerfile: ".dockerfile dockerfile containerfile",
  groovy: ".groovy .gradle jenkinsfile",
  perl: ".pl .pm",
  haskell: ".hs",
  powershell: ".ps1",
  vue: ".vue",
  svelte: ".svelte",
  ruby: "gemfile rakefile",
  bash: ".bashrc .zshrc",
};

const INTERPRETERS: [RegExp, string][] = [
  [/\bpython/, "python"],
  [/\b(?:node|deno|bun)\b/, "javascript"],
  [/\b(?:ba|z|k|da)?sh\b/, "bash"],
  [/\bruby\b/, "ruby"],
  [/\bphp\b/, "php"],
  [/\bperl\b/, "perl"],
  [/\blua/, "lua"],
];

const CPP_ONLY =
  /^[ \t]*(?:namespace(?: [\w:]+)?\s*\{|template ?<|class \w[\w ]*(?:[:{;]|\n\{)|struct [\w ]+:[ \w]|(?:public|private|protected):|using [\w ]+[=:;]|enum class |virtual |# *include <[a-z_]+>)|^[^\n/*"]{0,200}\w::[\w~]/m;

/** MATLAB also uses `.m`, and C also uses `.h`. */
const OBJECTIVE_C = /^[ \t]*(?:@(?:interface|implementation|protocol|import)\b|#import\b)/m;

/** What editors and code fences call some languages, as an extension of each. */
const OTHER_NAMES = new Map(
  Object.entries({
    "c++": "cpp",
    "c#": "cs",
    golang: "go",
    shell: "sh",
    shellscript: "sh",
    "objective-c": "mm",
    javascriptreact: "jsx",
    typescriptreact: "tsx",
  }),
);

const loadKnownFiles = memoize(listKnownFiles);

/** The language of a file, by its name. The text decides for `.h` and `.m` files, and for scripts with a `#!` line. */
export function languageOf(path: string, text = "", { extensions = {}, grammars = [] }: ChunkOptions = {}): string {
  const name = fileNameOf(path);
  const [mapped] = Object.entries(extensions)
    .filter(([pattern]) => matches(name, pattern))
    .sort(([a], [b]) => b.length - a.length);
  const chosen = mapped?.[1] ?? grammars.find((grammar) => lists(grammar, name))?.language;
  if (chosen) return chosen;
  if (/\.[hm]$/.test(name) && OBJECTIVE_C.test(text)) return "objc";
  if (name.endsWith(".h") && CPP_ONLY.test(text)) return "cpp";
  const knownFiles = loadKnownFiles();
  return knownFiles.get(name) ?? knownFiles.get(name.slice(Math.max(0, name.lastIndexOf(".")))) ?? byInterpreter(text);
}

/** A language can have several grammars, as TypeScript does, and then the extension chooses. */
export function grammarOf(path: string, language: string, { grammars = [] }: ChunkOptions): Grammar | undefined {
  const choose = (all: Grammar[]) => {
    const candidates = all.filter((grammar) => grammar.language === language);
    return candidates.find((grammar) => lists(grammar, fileNameOf(path))) ?? candidates[0];
  };
  return choose(grammars) ?? choose(shippedGrammars);
}

/** The language that a host means by a name or an extension. With an extension, `path` stands for such a file. */
export function languageNamed(name: string, options: ChunkOptions): { language: string; path?: string } | undefined {
  const wanted = String(name).toLowerCase().replace(/^\./, "");
  if (/^(text|txt|plaintext)$/.test(wanted)) return { language: "text" };
  const known = [...(options.grammars ?? []).map(({ language }) => language), ...loadKnownFiles().values()];
  const named = known.find((language) => language.toLowerCase() === wanted);
  if (named) return { language: named };
  const path = `file.${OTHER_NAMES.get(wanted) ?? wanted}`;
  const language = languageOf(path, "", options);
  return language === "text" ? undefined : { language, path };
}

const fileNameOf = (path: string) =>
  path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1).toLowerCase();

const lists = (grammar: Grammar, name: string) => grammar.extensions?.some((pattern) => matches(name, pattern));

function matches(name: string, pattern: string): boolean {
  const wanted = pattern.toLowerCase().replace(/^\*?\./, "");
  return name === wanted || name.endsWith(`.${wanted}`);
}

function listKnownFiles(): Map<string, string> {
  return new Map([
    ...shippedGrammars.flatMap(({ language, extensions = [] }) => extensions.map((name) => [name, language] as const)),
    ...Object.entries(OTHER_FILES).flatMap(([language, names]) =>
      names.split(" ").map((name) => [name, language] as const),
    ),
  ]);
}

function byInterpreter(text: string): string {
  const line = /^#!.{0,200}/.exec(text)?.[0];
  return (line && INTERPRETERS.find(([pattern]) => pattern.test(line))?.[1]) || "text";
}
