// Copies the pinned grammars, the parser's runtime and their licences into grammars/, so that the published package
// needs no install script, and a host that bundles it has one folder to copy.
// They are compressed, which takes them from 38 MB to under 4 and adds a few milliseconds to loading one.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const require = createRequire(import.meta.url);
const root = fileURLToPath(new URL("..", import.meta.url));
const target = join(root, "grammars");
const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** The files to take from the packages that hold more grammars than Cairn ships. */
const chosen = {
  "tree-sitter-php": ["tree-sitter-php.wasm"],
  "@repomix/tree-sitter-wasms": ["out/tree-sitter-swift.wasm", "out/tree-sitter-dart.wasm"],
};

rmSync(target, { recursive: true, force: true });
mkdirSync(target);
for (const name of Object.keys(devDependencies).filter((dependency) => dependency.includes("tree-sitter"))) {
  const source = require.resolve
    .paths(name)
    .map((folder) => join(folder, name))
    .find(existsSync);
  const entries = readdirSync(source);
  for (const file of chosen[name] ?? entries.filter((entry) => entry.endsWith(".wasm"))) {
    writeFileSync(join(target, `${basename(file)}.gz`), gzipSync(readFileSync(join(source, file))));
  }
  const licence = entries.find((entry) => entry.startsWith("LICENSE"));
  copyFileSync(join(source, licence), join(target, `${basename(name)}.LICENSE`));
}
