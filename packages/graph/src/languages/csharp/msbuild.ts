/**
 * Reads project files, and says which project a source file belongs to and what that project can see.
 *
 * MSBuild is not run. Cairn assumes a Release build for the newest framework that a project targets, and understands
 * conditions that compare `TargetFramework` or `Configuration` with a value. Any other condition is taken to fail.
 */
import { holds, isModernSymbol } from "@x/chunker/internal";
import type { FactsBuilder } from "../../facts/builder";
import type { Declaration, Outline } from "../../facts/model";
import { folderOf, foldersAround, joinPath } from "../../resolve/paths";
import type { World } from "../../resolve/world";

/** The scopes in which a project file, and the properties that all projects below a folder share, are found by folder. */
const [projectsScope, propertiesScope] = ["csharp@projects", "csharp@properties"];

interface ProjectSettings {
  framework: string;
  symbols: string[];
  /** The folders of the projects that it references. */
  references: string[];
  usings: string[];
}

/** What resolution needs to know of a source file. */
export interface SourceSettings {
  /** The symbols that its own `#define` lines set. */
  defined: string[];
  /** For each declaration inside an `#if`, by id, the condition under which it is compiled. */
  conditions: Record<number, string>;
}

export const sourceSettings = (file: Outline) => file.settings as SourceSettings;

/** `net8.0` is newer than `netstandard2.0`, which is newer than `net48`. */
function rankOf(framework: string): number {
  const [, family, version] = /^net(standard|coreapp)?(\d+\.\d+)/.exec(framework) ?? [];
  return version ? Number(version) + (family === "standard" ? 0 : 10) : 0;
}

function applies(attributes: string, framework: string): boolean {
  const condition = /Condition\s*=\s*"([^"]*)"/.exec(attributes)?.[1];
  if (!condition) return true;
  const values: Record<string, string> = { TargetFramework: framework, Configuration: "Release", Platform: "AnyCPU" };
  const expression = condition
    .replace(/\$\((\w+)\)/g, (_, name: string) => (Object.hasOwn(values, name) ? (values[name] ?? "") : ""))
    .replace(/'([^']*)'\s*([=!])=\s*'([^']*)'/g, (_, left: string, sign: string, right: string) =>
      String((left.toLowerCase() === right.toLowerCase()) === (sign === "=")),
    )
    .replace(/\band\b/gi, "&&")
    .replace(/\bor\b/gi, "||");
  return holds(expression, (word) => word === "true");
}

export function readManifest(facts: FactsBuilder, written: string): void {
  const isProject = facts.path.endsWith(".csproj");
  if (!isProject && facts.file.name !== "Directory.Build.props") return;
  const text = written.replace(/<!--[\s\S]*?(?:-->|$)/g, "");
  const folder = folderOf(facts.path);
  const frameworks = [...text.matchAll(/<TargetFrameworks?\b[^<>]*>([^<]*)/g)].flatMap(([, list = ""]) =>
    list.split(";"),
  );
  const [framework = ""] = frameworks
    .map((name) => name.trim())
    .filter((name) => name.startsWith("net"))
    .sort((a, b) => rankOf(b) - rankOf(a));
  const settings: ProjectSettings = { framework, symbols: [], references: [], usings: [] };
  let groupApplies = true;
  for (const [, tag, attributes = "", content = ""] of text.matchAll(/<(\w+)\b((?:[^<>"]|"[^"]*")*)>([^<]*)/g)) {
    const included = /Include\s*=\s*"([^"]*)"/.exec(attributes)?.[1];
    if (tag === "PropertyGroup" || tag === "ItemGroup") groupApplies = applies(attributes, framework);
    else if (tag === "ProjectReference" && included) {
      settings.references.push(
        folderOf(joinPath(folder, included.replaceAll("\\", "/").replace("$(MSBuildThisFileDirectory)", ""))),
      );
    } else if (groupApplies && applies(attributes, framework)) {
      if (tag === "DefineConstants")
        settings.symbols.push(...content.split(/[;,\s]+/).filter((name) => /^\w+$/.test(name)));
      if (tag === "Using" && included && !/\b(?:Alias|Static)\s*=/.test(attributes)) settings.usings.push(included);
    }
  }
  facts.outline.settings = settings;
  facts.publish(facts.file, [isProject ? projectsScope : propertiesScope, folder]);
}

export interface Project extends ProjectSettings {
  /** Undefined for a file that has no project file in any folder around it. */
  folder: string | undefined;
}

/** The project in the nearest folder around a path, together with the nearest shared properties. */
function projectAround(world: World, path: string): Project {
  const nearest = (scope: string) => {
    for (const folder of foldersAround(path)) {
      const found = world.catalogue.get(scope, folder);
      if (found.length > 0) return { folder, all: found.map(({ file }) => file.settings as ProjectSettings) };
    }
    return undefined;
  };
  const project = nearest(projectsScope);
  const all = [...(project?.all ?? []), ...(nearest(propertiesScope)?.all ?? [])];
  return {
    folder: project?.folder,
    framework: all.find(({ framework }) => framework)?.framework ?? "",
    symbols: all.flatMap(({ symbols }) => symbols),
    references: all.flatMap(({ references }) => references),
    usings: all.flatMap(({ usings }) => usings),
  };
}

const noProject: Project = { folder: undefined, framework: "", symbols: [], references: [], usings: [] };

export const projectOf = (world: World, file: Outline): Project =>
  world.cached(file, "project", () => projectAround(world, file.path), noProject);

/** The same for all the files that see the same projects. */
export function projectKeyOf(world: World, file: Outline): string {
  const { folder, references } = projectOf(world, file);
  return JSON.stringify([folder, references]);
}

/** The folders of a file's project, and of all the projects that it references, directly or not. */
export function reachableProjects(world: World, file: Outline): ReadonlySet<string | undefined> {
  const { folder, references } = projectOf(world, file);
  const collect = () => {
    const reached = new Set([folder, ...references]);
    for (const next of reached) {
      if (next === undefined) continue;
      for (const further of projectAround(world, joinPath(next, "project")).references) reached.add(further);
    }
    return reached;
  };
  const shared = () => world.cached(reachableProjects, projectKeyOf(world, file), collect, new Set());
  return world.cached(file, "reachable projects", shared, new Set());
}

/** Whether the SDK defines a symbol, such as `NET6_0_OR_GREATER`, when it builds for a framework. */
function isFrameworkSymbol(name: string, framework: string): boolean {
  const own = /^(net(?:standard|coreapp)?)([\d.]+)/.exec(framework);
  if (!own) return name.startsWith("NET") && isModernSymbol(name);
  const [, prefix = "", version = ""] = own;
  const family = prefix === "netstandard" ? "NETSTANDARD" : version.includes(".") ? "NETCOREAPP" : "NETFRAMEWORK";
  if (name === family || (name === "NET" && prefix === "net" && family === "NETCOREAPP")) return true;
  if (name === `${prefix.toUpperCase()}${version.replace(".", "_")}`) return true;
  const [, kind, least] = /^(NET[A-Z]*)(\d+(?:_\d)?)_OR_GREATER$/.exec(name) ?? [];
  if (!least) return false;
  if (!least.includes("_")) return family === "NETFRAMEWORK" && least <= version;
  return (kind === "NET" ? "NETCOREAPP" : kind) === family && Number(least.replace("_", ".")) <= Number(version);
}

/** Whether a declaration stands in an arm of an `#if` that its project's build does not take. */
export function isLeftOut(world: World, { id, file }: Declaration): boolean {
  const { conditions, defined } = sourceSettings(file);
  const condition = conditions[id];
  if (!condition) return false;
  const { folder, framework, symbols } = projectOf(world, file);
  const isSet = (name: string) =>
    folder === undefined
      ? isModernSymbol(name)
      : /^(?:true|RELEASE|TRACE)$/.test(name) || symbols.includes(name) || isFrameworkSymbol(name, framework);
  return !holds(condition, (name) => defined.includes(name) || isSet(name));
}
