// The two esbuild plugins that make the built chunker work in a host's bundle and in a browser.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * web-tree-sitter's loader reads `import.meta.url` and imports Node's modules, so it crashes in a CommonJS bundle and
 * does not build for a browser. The chunker hands it every file as bytes, so it is inlined with those parts switched off.
 */
const SWITCHED_OFF = [
  ["if (ENVIRONMENT_IS_NODE) {", "if (false) {"],
  ["if (globalThis.process?.versions.node) {", "if (false) {"],
  ["import.meta.url", '""'],
  // No grammar holds JavaScript to evaluate, and a direct eval would keep a bundler from shortening any name.
  ["= eval(func)", "= (0, eval)(func)"],
];

export const portableRuntime = {
  name: "portable-runtime",
  setup: (build) =>
    build.onLoad({ filter: /web-tree-sitter\.js$/ }, ({ path }) => {
      let contents = readFileSync(path, "utf8");
      for (const [before, after] of SWITCHED_OFF) {
        if (!contents.includes(before))
          throw new Error(`${path} no longer has "${before}". Update ${import.meta.url}.`);
        contents = contents.replaceAll(before, after);
      }
      return { contents };
    }),
};

export const webPlatform = {
  name: "web-platform",
  setup: (build) =>
    build.onResolve({ filter: /\/platform\/node$/ }, ({ resolveDir, path }) => ({
      path: join(resolveDir, path, "../web.ts"),
    })),
};
