import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Notice } from "@x/common";
import { PROJECT_FILE } from "./files";
import { isObject, type JsonObject } from "./parse";
import { blocks, CONFIG_VERSION } from "./schema";

export const CHUNKHOUND_FILE = ".chunkhound.json";

/** The blocks whose keys mean the same in both tools. ChunkHound's `include` narrows where ours widens. */
const shared = { llm: blocks.llm, embedding: blocks.embedding, indexing: blocks.indexing.pick({ exclude: true }) };

/** Points out ChunkHound's settings in a repository that has none for Cairn. */
export function chunkHoundNotice(root: string): Notice | undefined {
  if (!existsSync(join(root, CHUNKHOUND_FILE)) || existsSync(join(root, PROJECT_FILE))) return undefined;
  const advice = { purpose: "use its settings", operation: "config import" };
  return { code: "chunkhound_settings", message: `Found ${CHUNKHOUND_FILE}.`, advice };
}

function renameProvider(embedding: JsonObject): void {
  if (embedding.provider === "voyageai") embedding.provider = "voyage";
  embedding.provider ??= "openai";
}

/** Translates ChunkHound's settings. API keys are left behind, because `.cairn.json` is meant to be committed. */
export function fromChunkHound(data: JsonObject): { settings: JsonObject; leftOut: string[]; variables: string[] } {
  const settings: JsonObject = { version: CONFIG_VERSION };
  const leftOut = Object.keys(data).filter((name) => !Object.hasOwn(shared, name));
  const variables: string[] = [];
  for (const [name, { shape }] of Object.entries(shared)) {
    const block = data[name];
    if (!isObject(block)) continue;
    const kept: JsonObject = {};
    for (const [key, value] of Object.entries(block)) {
      if (!Object.hasOwn(shape, key)) leftOut.push(`${name}.${key}`);
      else if (key.endsWith("api_key")) variables.push(`CAIRN_${name}_${key}`.toUpperCase());
      else kept[key] = value;
    }
    if (name === "embedding") renameProvider(kept);
    if (name === "llm" && !kept.utility_provider && !kept.synthesis_provider) kept.provider ??= "openai";
    if (Object.keys(kept).length > 0) settings[name] = kept;
  }
  return { settings, leftOut, variables };
}
