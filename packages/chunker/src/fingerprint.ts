import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { dependencies, devDependencies, version } from "../package.json";
import { limitsOf } from "./options";
import { unreadableGrammar } from "./parse/wasm";
import type { ChunkOptions, Grammar } from "./types";

/** Raise this when the same input starts to give other trees or chunks. */
const REVISION = 4;

/** Changes whenever stored chunks could differ: with the options, the grammars or the chunker itself. */
export function chunkerFingerprint(options: ChunkOptions = {}): string {
  const { grammars = [], extensions = {} } = options;
  const pinned = [REVISION, version, dependencies, devDependencies];
  const hash = createHash("sha256").update(
    JSON.stringify([pinned, limitsOf(options), Object.entries(extensions).sort()]),
  );
  for (const grammar of grammars) hash.update(JSON.stringify({ ...grammar, wasm: "" })).update(bytesOf(grammar));
  return hash.digest("hex").slice(0, 16);
}

function bytesOf(grammar: Grammar): Uint8Array {
  try {
    const bytes = readFileSync(grammar.wasm);
    return grammar.wasm.endsWith(".gz") ? gunzipSync(bytes) : bytes;
  } catch (cause) {
    throw unreadableGrammar(grammar, cause);
  }
}
