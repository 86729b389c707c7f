import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { keysFromBlob } from "../pack";
import type { Space } from "../spaces";
import { Graph } from "./graph";
import type { NativeIndex } from "./library";

/** A saved graph is `hnsw-1-SPACE-CHECKSUM.graph` and `.keys`. The 1 is the format's version. */
const stemOf = (space: Space) => `hnsw-1-${space.id}-`;

async function checksumOf(graphFile: string, keys: Uint8Array): Promise<number> {
  let sum = crc32(keys);
  for await (const block of createReadStream(graphFile, { highWaterMark: 2 ** 20 })) sum = crc32(block, sum);
  return sum;
}

/** Undefined when there is no intact graph. The addon trusts what it reads, so the checksum comes first. */
export async function loadGraph(folder: string, space: Space, index: NativeIndex): Promise<Graph | undefined> {
  try {
    const name = (await readdir(folder)).find((file) => file.startsWith(stemOf(space)) && file.endsWith(".keys"));
    if (!name) return undefined;
    const keys = await readFile(join(folder, name));
    const graphFile = join(folder, name.replace(/keys$/, "graph"));
    if (name !== `${stemOf(space)}${await checksumOf(graphFile, keys)}.keys`) return undefined;
    await index.readIndex(graphFile);
    return new Graph(index, Array.from(keysFromBlob(keys)));
  } catch {
    // Another process may have replaced the files meanwhile. They are only a cache.
    return undefined;
  }
}

/** Saves the graph, and deletes every other. */
export async function saveGraph(folder: string, space: Space, graph: Graph): Promise<void> {
  await mkdir(folder, { recursive: true });
  const draft = join(folder, `hnsw-draft-${randomUUID()}`);
  await graph.index.writeIndex(draft);
  const keys = new Uint8Array(Float64Array.from(graph.keys).buffer);
  const stem = `${stemOf(space)}${await checksumOf(draft, keys)}.`;
  await rename(draft, join(folder, `${stem}graph`));
  await writeFile(join(folder, `${stem}keys`), keys);
  const others = (await readdir(folder)).filter((file) => file.startsWith("hnsw-") && !file.startsWith(stem));
  for (const file of others) await rm(join(folder, file), { force: true });
}
