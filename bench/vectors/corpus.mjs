import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { chunkFile, decodeText } from "@x/chunker";

async function* chunksUnder(root) {
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    const path = relative(root, file).split(sep).join("/");
    if (!entry.isFile() || /(^|\/)\./.test(path) || statSync(file).size > 1e6) continue;
    const decoded = decodeText(readFileSync(file));
    if (decoded) yield* (await chunkFile({ path, text: decoded.text })).chunks;
  }
}

/** One float32 vector for each distinct chunk text under `root`, file by file. `cache` saves making them again. */
export async function chunkVectors(root, embedder, cache) {
  if (!existsSync(cache)) {
    const texts = new Set();
    for await (const chunk of chunksUnder(root)) texts.add(chunk.text);
    const vectors = [];
    for (const text of texts) vectors.push(...(await embedder.embed([text], { kind: "document" })));
    writeFileSync(cache, Buffer.concat(vectors.map((v) => new Uint8Array(v.buffer, v.byteOffset, v.byteLength))));
  }
  const [{ length: width }] = await embedder.embed(["width"], { kind: "document" });
  const all = new Float32Array(new Uint8Array(readFileSync(cache)).buffer);
  const vectors = Array.from({ length: all.length / width }, (_, at) => all.subarray(at * width, (at + 1) * width));
  return vectors.filter((vector) => vector.some(Boolean));
}

/** The queries of the search suite in the eval folder. */
export function suiteQueries(evalFolder) {
  const folder = join(evalFolder, "search");
  return readdirSync(folder)
    .flatMap((file) => readFileSync(join(folder, file), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line).query);
}
