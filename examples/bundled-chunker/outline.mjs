// The program that is bundled. The bundler turns each WASM file that it imports into bytes, so it needs no other file.
import { readFileSync } from "node:fs";
import { chunkFile } from "@x/chunker";
import python from "@x/chunker/grammars/tree-sitter-python.wasm.gz";
import runtime from "@x/chunker/grammars/web-tree-sitter.wasm.gz";

const bundled = { "web-tree-sitter.wasm.gz": runtime, "tree-sitter-python.wasm.gz": python };

async function printOutline(path) {
  const text = readFileSync(path, "utf8");
  const { chunks } = await chunkFile({ path, text, maxTokens: 256, wasm: (file) => bundled[file] });
  for (const { startLine, endLine, kind, signature, hash } of chunks) {
    console.log(`${startLine}-${endLine}\t${hash.slice(0, 8)}\t${signature ?? kind}`);
  }
}

printOutline(process.argv[2]);
