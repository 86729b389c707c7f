import { fileURLToPath } from "node:url";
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
  const shipped = choose(shippedGrammars);
  return choose(grammars) ?? (shipped && { ...shipped, wasm: shippedPath(shipped.wasm) });
}

function shippedPath(file: string): string {
  // The build puts this module in dist/, one level nearer to the package's root than its source is.
  const root = import.meta.url.endsWith(".ts") ? "../.." : "..";
  return fileURLToPath(new URL(`${root}/grammars/${file}.gz`, import.meta.url));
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
