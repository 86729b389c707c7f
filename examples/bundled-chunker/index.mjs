// Bundles the chunker and its Python grammar into one file, which runs where nothing is installed.
// Usage: node examples/bundled-chunker/index.mjs [OUTPUT], and then: node outline.cjs FILE.py
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [outfile = "outline.cjs"] = process.argv.slice(2);

await build({
  entryPoints: [fileURLToPath(new URL("outline.mjs", import.meta.url))],
  outfile,
  bundle: true,
  platform: "node",
  // With no target, esbuild decodes the bytes with a method that only the newest Node has.
  target: "node20",
  format: outfile.endsWith(".mjs") ? "esm" : "cjs",
  loader: { ".gz": "binary" },
  minify: true,
  logLevel: "error",
});
console.log(`Wrote ${outfile}, ${Math.round(statSync(outfile).size / 1000)} kB. Run: node ${outfile} FILE.py`);
