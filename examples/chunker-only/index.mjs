// Prints the outline of a file, using @x/chunker and nothing else.
// Usage: node examples/chunker-only/index.mjs [FILE]
import { readFileSync } from "node:fs";
import { chunkFile, decodeText } from "@x/chunker";

const path = process.argv[2] ?? process.argv[1];
const decoded = decodeText(readFileSync(path));
if (!decoded) {
  console.error(`${path} is a binary file.`);
  process.exit(2);
}

const { language, imports, chunks, diagnostics } = await chunkFile({ path, text: decoded.text });
console.log(`${language}, imports: ${imports.join(", ") || "none"}`);
for (const { startLine, endLine, kind, signature, symbol, definitions } of chunks) {
  console.log(`${startLine}-${endLine}\t${kind}\t${signature ?? symbol ?? definitions.join(", ")}`);
}
for (const { startLine, endLine, message } of diagnostics) console.error(`${startLine}-${endLine}\t${message}`);
