// Settings come in layers: files, environment variables and the caller. This builds the layers and merges them.
import { resolve } from "node:path";
import { CairnError } from "@x/common";
import { expandHome } from "@x/files/disk";
import type { Environment } from "./files";
import { isObject, type JsonObject } from "./parse";
import { blocks, type Config } from "./schema";

/** A list or an object is written as JSON. Anything else stays text, which is read as its key requires. */
function fromText(text: string): unknown {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** Settings from assignments such as `llm.provider=ollama`. */
export function fromAssignments(assignments: readonly string[]): JsonObject {
  const layer = new Map<string, JsonObject>();
  for (const assignment of assignments) {
    const [, block, key, text] = /^([\w-]+)\.([\w-]+)=(.*)$/s.exec(assignment) ?? [];
    if (!block || !key || text === undefined) {
      throw new CairnError("invalid_input", "Write a setting as block.key=value, such as llm.provider=ollama.");
    }
    layer.set(block, { ...layer.get(block), [key]: fromText(text) });
  }
  return Object.fromEntries(layer);
}

/** Every key has a variable: `llm.base_url` is `CAIRN_LLM_BASE_URL`. */
export function fromEnvironment(env: Environment): JsonObject {
  const keys = Object.entries(blocks).flatMap(([name, { shape }]) => Object.keys(shape).map((key) => `${name}.${key}`));
  return fromAssignments(
    keys.flatMap((key) => {
      const text = env[`CAIRN_${key.replace(".", "_").toUpperCase()}`];
      return text ? [`${key}=${text}`] : [];
    }),
  );
}

/** Makes paths that start with `./`, `../` or `~/` absolute, from the folder that the layer was written in. */
export function resolvePaths(config: Config, folder: string): Config {
  const absolute = (path: string) => (/^\.\.?[/\\]/.test(path) ? resolve(folder, path) : expandHome(path));
  const resolved = structuredClone(config);
  for (const block of [resolved.embedding, resolved.rerank]) {
    if (!block?.model) continue;
    const local = [undefined, "model2vec", "onnx"].includes(block.provider);
    if (local) block.model = absolute(block.model);
  }
  for (const key of ["command", "utility_command", "synthesis_command"] as const) {
    const command = resolved.llm?.[key];
    if (resolved.llm && command) resolved.llm[key] = [command].flat().map(absolute);
  }
  for (const grammar of resolved.chunking?.grammars ?? []) grammar.wasm = resolve(folder, absolute(grammar.wasm));
  return resolved;
}

/** A key, model or address belongs to the service that it was written for, and never follows a change of service. */
function mergeBlock(weak: JsonObject, strong: JsonObject): JsonObject {
  const changed = Object.keys(strong).filter((key) => strong[key] !== undefined && strong[key] !== weak[key]);
  if (changed.includes("provider") && weak.provider !== undefined) return strong;
  const staleRoles = changed.flatMap((key) => (key in weak ? (/^(.+_)provider$/.exec(key)?.[1] ?? []) : []));
  const redirected = changed.some((key) => key.endsWith("base_url"));
  const kept = Object.entries(weak).filter(
    ([key]) => !staleRoles.some((role) => key.startsWith(role)) && !(redirected && key.endsWith("api_key")),
  );
  const merged = { ...Object.fromEntries(kept), ...Object.fromEntries(changed.map((key) => [key, strong[key]])) };
  // The last matching pattern wins, so in this order a repository's `!` cannot bring back what the user left out.
  const excludes = [strong.exclude, weak.exclude].filter(Array.isArray);
  return { ...strong, ...merged, ...(excludes.length > 0 && { exclude: excludes.flat() }) };
}

/** Merges layers key by key, weakest first. */
export function mergeLayers(layers: readonly Config[]): Config {
  const merged: JsonObject = {};
  for (const [name, block] of layers.flatMap((layer) => Object.entries(layer))) {
    const weak = merged[name];
    if (isObject(block)) merged[name] = isObject(weak) ? mergeBlock(weak, block) : block;
  }
  return merged;
}
