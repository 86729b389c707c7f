// Keeps a search index of a folder's files in search.db. Each run stores only what has changed, and then searches.
// Usage: node examples/saved-search/index.mjs ["QUERY"] [FOLDER]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chunkFile } from "@x/chunker";
import { openDocumentIndex } from "@x/search";

const [query = "read the settings", folder = "."] = process.argv.slice(2);

function* filesIn(parent = "") {
  for (const entry of readdirSync(join(folder, parent), { withFileTypes: true })) {
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    if (entry.isDirectory()) yield* filesIn(`${parent}${entry.name}/`);
    else if (entry.isFile() && /\.(md|py|[cm]?[jt]s)$/.test(entry.name)) yield parent + entry.name;
  }
}

const paths = new Set(filesIn());
const documents = [];
for (const path of paths) {
  const text = readFileSync(join(folder, path), "utf8");
  // A path and a text are enough. Chunks that follow the syntax rank better, and metadata comes back with each hit.
  documents.push({ ...(await chunkFile({ path, text })), metadata: { isProse: path.endsWith(".md") } });
}

const index = await openDocumentIndex({ file: "search.db" });
try {
  const { added, updated, unchanged } = await index.add(documents);
  const known = (await index.documents()).map(({ path }) => path);
  const { removed } = await index.remove(known.filter((path) => !paths.has(path)));
  console.log(`${added} added, ${updated} updated, ${unchanged} unchanged, ${removed} removed`);

  const { hits } = await index.search(query, { limit: 5 });
  for (const { path, startLine, symbol = "", metadata } of hits) {
    console.log(`${path}:${startLine}\t${metadata.isProse ? "prose" : "code"}\t${symbol}`);
  }
} finally {
  await index.close();
}
