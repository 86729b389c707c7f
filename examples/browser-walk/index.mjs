// Builds a page that runs the graph's breadth-first search in a browser. It needs no server.
// Usage: node examples/browser-walk/index.mjs [OUTPUT FOLDER]
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const [folder = "walk-page"] = process.argv.slice(2);
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

await build({ entryPoints: [beside("page.mjs")], outdir: folder, bundle: true, platform: "browser", minify: true });
copyFileSync(beside("page.html"), join(folder, "page.html"));
console.log(`Open ${pathToFileURL(join(folder, "page.html"))}`);
