/** Checks what a host passes in to build or change a graph, and copies it, so that later edits to it change nothing. */
import { CairnError, checkArgument, checkTask, isList, isRecord, messageOf, unknownOptions } from "@x/common";
import type { Framework } from "../facts/wiring/framework";
import { normalPath, normalRoot } from "./paths";
import type { HostEdge, SourceFile } from "./types";

const hostEdgeKinds = ["calls", "references", "imports", "implements"];
/** The fields of a framework, and of a rule, that hold a regular expression. */
const frameworkPatterns = ["files", "sign", "proof", "settings", "routers"];
const rulePatterns = [
  "declaration",
  "file",
  "receiver",
  "inClass",
  "heading",
  "argumentText",
  "bearerKind",
  "absolute",
];

const isText = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";

export const checkOneOf = (name: string, value: unknown, choices: readonly unknown[]) =>
  checkArgument(choices.includes(value), name, `one of ${choices.join(", ")}`, value);

export const checkWhole = (name: string, value: number, least: number) =>
  checkArgument(
    value >= least && (Number.isInteger(value) || value === Number.POSITIVE_INFINITY),
    name,
    `a whole number from ${least} up`,
    value,
  );

/** A misspelt option would give a graph that lacks something in silence, so it is refused. */
export function checkOptions(callee: string, options: object, known: readonly string[]): void {
  checkArgument(isRecord(options), `The options of ${callee}`, `an object with any of ${known.join(", ")}`, options);
  const [unknown] = unknownOptions(callee, options, known);
  if (unknown) throw new CairnError("invalid_input", unknown.message);
  checkTask(options);
}

export function checkedRoot(root: string | undefined): string | undefined {
  checkArgument(root === undefined || isText(root), "root", "the path of a folder", root);
  return root && normalRoot(root);
}

function checkedPath(name: string, written: string, root: string | undefined): string {
  const path = isText(written) && !written.includes("\0") ? normalPath(written, root) : ".";
  checkArgument(!/(^|\/)\.{0,2}$/.test(path), name, "the path of a file", written);
  return path;
}

export function checkedSources(name: string, sources: Iterable<SourceFile>, root: string | undefined): SourceFile[] {
  checkArgument(isList(sources), name, "an array of { path, text }", sources);
  return Array.from(sources, (source, at) => {
    checkArgument(isRecord(source), `${name}[${at}]`, "an object such as { path, text }", source);
    const path = checkedPath(`${name}[${at}].path`, source.path, root);
    checkArgument(typeof source.text === "string", `The text of ${path}`, "a string", source.text);
    return { path, text: source.text };
  });
}

export function checkedPaths(name: string, paths: Iterable<string>, root: string | undefined): string[] {
  checkArgument(isList(paths), name, "an array of paths", paths);
  return Array.from(paths, (path, at) => checkedPath(`${name}[${at}]`, path, root));
}

export function checkedEdges(edges: readonly HostEdge[]): HostEdge[] {
  checkArgument(isList(edges), "edges", "an array of { from, to }", edges);
  return Array.from(edges, (edge, at) => {
    const name = `edges[${at}]`;
    checkArgument(isRecord(edge), name, "an object such as { from, to }", edge);
    checkOptions(name, edge, ["from", "to", "kind", "via", "line"]);
    const { from, to, kind, via, line } = edge;
    checkArgument(isText(from), `${name}.from`, 'a symbol such as "cart.ts:checkout"', from);
    checkArgument(isText(to), `${name}.to`, 'a symbol such as "cart.ts:checkout"', to);
    if (kind !== undefined) checkOneOf(`${name}.kind`, kind, hostEdgeKinds);
    checkArgument(via === undefined || isText(via), `${name}.via`, "a string", via);
    checkArgument(line === undefined || (Number.isInteger(line) && line > 0), `${name}.line`, "a line number", line);
    return { from, to, kind, via, line };
  });
}

function checkPatterns(name: string, holder: object, fields: readonly string[]): void {
  for (const [field, pattern] of Object.entries(holder)) {
    if (!fields.includes(field) || pattern === undefined) continue;
    checkArgument(typeof pattern === "string", `${name}.${field}`, "a regular expression in a string", pattern);
    try {
      new RegExp(pattern);
    } catch (cause) {
      throw new CairnError("invalid_input", `${name}.${field}: ${messageOf(cause)}`, { value: pattern, cause });
    }
  }
}

export function checkedFrameworks(frameworks: readonly Framework[]): Framework[] {
  checkArgument(isList(frameworks), "frameworks", "an array", frameworks);
  return Array.from(frameworks, (framework, at) => {
    const name = `frameworks[${at}]`;
    checkArgument(isRecord(framework), name, "an object such as { name, languages, rules }", framework);
    const { languages, imports = [], rules, manifest } = framework;
    checkArgument(isText(framework.name), `${name}.name`, "a string", framework.name);
    for (const [field, list] of Object.entries({ languages, imports })) {
      checkArgument(Array.isArray(list) && list.every(isText), `${name}.${field}`, "an array of strings", list);
    }
    checkArgument(Array.isArray(rules), `${name}.rules`, "an array", rules);
    checkPatterns(name, framework, frameworkPatterns);
    checkPatterns(`${name}.manifest`, manifest ?? {}, ["file", "text"]);
    for (const [number, rule] of rules.entries()) {
      checkArgument(isText(rule?.is), `${name}.rules[${number}]`, 'an object with "is"', rule);
      checkPatterns(`${name}.rules[${number}]`, rule, rulePatterns);
    }
    return structuredClone(framework);
  });
}
