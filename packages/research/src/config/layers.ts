import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { CairnError } from "@x/common";
import type * as z from "zod";
import type { Environment } from "./files";
import { isObject, type JsonObject } from "./parse";
import { blocks, type Config } from "./schema";

const fields = (): [block: string, key: string, schema: z.ZodType][] =>
  Object.entries(blocks).flatMap(([block, { shape }]) =>
    Object.entries<z.ZodType>(shape).map(([key, schema]): [string, string, z.ZodType] => [block, key, schema]),
  );

/** Text from a flag or a variable: a list when it looks like one, else itself where text fits, else JSON. */
function fromText(text: string, schema: z.ZodType | undefined): unknown {
  if (!text.startsWith("[") && schema?.safeParse(text).success) return text;
  try {
    return JSON.parse(text);
  } catch {
    return schema?.safeParse([text]).success ? [text] : text;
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
    const schema = fields().find((field) => field[0] === block && field[1] === key)?.[2];
    layer.set(block, { ...layer.get(block), [key]: fromText(text, schema) });
  }
  return Object.fromEntries(layer);
}

/** Every key has a variable: `llm.base_url` is `CAIRN_LLM_BASE_URL`. */
export const fromEnvironment = (env: Environment): JsonObject =>
  fromAssignments(
    fields().flatMap(([block, key]) => {
      const text = env[`CAIRN_${block}_${key}`.toUpperCase()];
      return text ? [`${block}.${key}=${text}`] : [];
    }),
  );

/** Makes paths that start with `./`, `../` or `~/` absolute, from the folder that the layer was written in. */
export function anchorPaths(config: Config, folder: string): Config {
  const anchor = (path: string) =>
    /^~[/\\]/.test(path) ? join(homedir(), path.slice(2)) : /^\.\.?[/\\]/.test(path) ? resolve(folder, path) : path;
  const anchored = structuredClone(config);
  for (const block of [anchored.embedding, anchored.rerank]) {
    if (!block?.model) continue;
    const local = [undefined, "model2vec", "onnx"].includes(block.provider);
    if (local) block.model = anchor(block.model);
  }
  for (const key of ["command", "utility_command", "synthesis_command"] as const) {
    const command = anchored.llm?.[key];
    if (anchored.llm && command) anchored.llm[key] = [command].flat().map(anchor);
  }
  for (const grammar of anchored.chunking?.grammars ?? []) grammar.wasm = resolve(folder, anchor(grammar.wasm));
  return anchored;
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
  // No layer can bring back what a weaker one chose to leave out.
  const excludes = [weak.exclude, strong.exclude].filter(Array.isArray);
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
