import { parse } from "jsonc-parser";
import type { FactsBuilder } from "../../facts/builder";
import { baseNameOf } from "../../resolve/paths";
import { isRecord, stringsIn } from "../settings";
import { publishPage } from "./globals";

/** The scope in which a `package.json` is found by the name that it gives. */
export const packagesScope = "js@packages";

export interface PackageSettings {
  /** `source`, `types`, `module` and `main`, those that are given. */
  entries: string[];
  exports?: unknown;
  imports?: unknown;
  /** The dependencies of every kind. The value is empty, unless it is another package's name or a path that stands in. */
  dependencies: Record<string, string>;
}

export interface CompilerSettings {
  /** What it extends, and for a file that only lists projects, those. */
  parents: string[];
  references: string[];
  baseUrl?: string;
  paths?: Record<string, unknown>;
  moduleSuffixes?: string[];
  outDir?: string;
  rootDir?: string;
}

const textOf = (value: unknown) => (typeof value === "string" ? value : undefined);

function dependenciesIn(json: Record<string, unknown>): Record<string, string> {
  const tables = [json.peerDependencies, json.optionalDependencies, json.devDependencies, json.dependencies];
  const standIn = /^(?:(?:workspace|npm):(@?[a-z][^@]*)@|(?:workspace|file|link|portal):(\.\.?\/.*))/;
  return Object.fromEntries(
    tables
      .filter(isRecord)
      .flatMap(Object.entries)
      .map(([name, range]) => {
        const [, renamed, path] = standIn.exec(textOf(range) ?? "") ?? [];
        return [name, renamed ?? path ?? ""];
      }),
  );
}

export function readManifest(facts: FactsBuilder, text: string): void {
  publishPage(facts, text);
  const name = baseNameOf(facts.path);
  const isPackage = name === "package.json";
  if (
    !isPackage &&
    !(name.endsWith(".json") && text.includes('"compilerOptions"')) &&
    !/^[tj]sconfig.*\.json$/.test(name)
  )
    return;
  const json: unknown = parse(text, [], { allowTrailingComma: true });
  if (!isRecord(json)) return;
  if (isPackage) {
    const entries = stringsIn([json.source, json.module, json.main, json.types, json.typings]);
    facts.outline.settings = {
      entries,
      exports: json.exports,
      imports: json.imports,
      dependencies: dependenciesIn(json),
    } satisfies PackageSettings;
    if (typeof json.name === "string") facts.publish(facts.file, [packagesScope, json.name]);
    return;
  }
  const options = isRecord(json.compilerOptions) ? json.compilerOptions : {};
  const references = Array.isArray(json.references) ? json.references : [];
  facts.outline.settings = {
    parents: stringsIn(json.extends),
    references: stringsIn(references.map((reference) => (isRecord(reference) ? reference.path : undefined))),
    baseUrl: textOf(options.baseUrl),
    paths: isRecord(options.paths) ? options.paths : undefined,
    moduleSuffixes: options.moduleSuffixes === undefined ? undefined : stringsIn(options.moduleSuffixes),
    outDir: textOf(options.outDir),
    rootDir: textOf(options.rootDir),
  } satisfies CompilerSettings;
}
