// Copies the pinned grammars and their licences into grammars/, so that the published package needs no install script.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const target = join(root, "grammars");
const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const unused = new Set(["tree-sitter-php_only.wasm"]);

rmSync(target, { recursive: true, force: true });
mkdirSync(target);
for (const name of Object.keys(devDependencies).filter((dependency) => dependency.includes("tree-sitter-"))) {
  const source = dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
  for (const file of readdirSync(source).filter((entry) => entry.endsWith(".wasm") && !unused.has(entry))) {
    copyFileSync(join(source, file), join(target, file));
  }
  copyFileSync(join(source, "LICENSE"), join(target, `${basename(name)}.LICENSE`));
}
