// Compares the static embedder's own WordPiece with @huggingface/tokenizers behind a per-word cache, in CPU time.
//   node bench/tokenizer.mjs TOKENIZER_JSON CODE_FOLDER
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const CHUNK_LENGTH = 660;
const SOURCE_FILE = /\.(ts|tsx|js|py|go|rs|java|c|h|cc|cpp|md)$/;
const COLD_RUNS = 5;

const [tokenizerPath, codeFolder, coldName, ourBundle] = process.argv.slice(2);

const loaders = {
  ours: async (bundle) => (await import(pathToFileURL(bundle))).loadTokenizer(tokenizerPath, 512),
  async library() {
    const { Tokenizer } = await import("@huggingface/tokenizers");
    const tokenizer = new Tokenizer(JSON.parse(readFileSync(tokenizerPath, "utf8")), {});
    const unknown = tokenizer.token_to_id("[UNK]");
    const cache = new Map();
    return (text) => {
      const ids = [];
      for (const word of text.match(/[\w\x80-\uffff]+|\S/g) ?? []) {
        if (!cache.has(word)) cache.set(word, tokenizer.encode(word, { add_special_tokens: false }).ids);
        for (const id of cache.get(word)) if (id !== unknown) ids.push(id);
      }
      return ids;
    };
  },
};

async function cpuMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}

function readChunks() {
  return readdirSync(codeFolder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && SOURCE_FILE.test(entry.name))
    .flatMap((entry) => {
      const bytes = readFileSync(join(entry.parentPath, entry.name));
      const chunkAt = (_, index) => bytes.toString("utf8", index * CHUNK_LENGTH, (index + 1) * CHUNK_LENGTH);
      return Array.from({ length: bytes.length / CHUNK_LENGTH }, chunkAt);
    });
}

if (coldName) {
  console.log(await cpuMs(async () => (await loaders[coldName](ourBundle))("how are failed requests retried")));
} else {
  // The package does not export its tokenizer, so it is bundled from source.
  const scratch = mkdtempSync(join(tmpdir(), "cairn-tokenizer-"));
  const bundle = join(scratch, "tokenizer.mjs");
  const source = fileURLToPath(new URL("../packages/providers/src/model2vec/tokenizer.ts", import.meta.url));
  const { build } = await import("esbuild");
  await build({
    entryPoints: [source],
    outfile: bundle,
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["@huggingface/*"],
  });
  const chunks = readChunks();
  for (const [name, load] of Object.entries(loaders)) {
    const args = [fileURLToPath(import.meta.url), tokenizerPath, codeFolder, name, bundle];
    const cold = Array.from({ length: COLD_RUNS }, () => Number(execFileSync(process.execPath, args)));
    const tokenize = await load(bundle);
    const bulk = await cpuMs(() => chunks.forEach(tokenize));
    const median = cold.sort((a, b) => a - b)[COLD_RUNS >> 1];
    console.log(
      `${name}: load and one query ${median} ms (median of ${COLD_RUNS}); ${chunks.length} chunks ${bulk} ms`,
    );
  }
  rmSync(scratch, { recursive: true });
}
