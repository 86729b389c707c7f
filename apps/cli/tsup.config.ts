import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "tsup";
import { library } from "../../tsup.base";
import { bundleLibraries } from "./bundle-libraries.mjs";
import { describeCommands } from "./src/commands/describe";

// Node takes longer to find and compile the hundreds of files of zod and kysely than to answer a search. So Cairn's
// own packages, and every library that is not in `dependencies`, are bundled. The indexer's worker and the chunker's
// grammars are put where those packages look for them: `dist/worker.js` and `grammars/`.

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

function licenceOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[sc]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
}

const bundled = new Set<string>();

const noteBundledLibraries: Plugin = {
  name: "note-bundled-libraries",
  setup: (build) =>
    build.onEnd(({ metafile }) => {
      for (const input of Object.keys(metafile?.inputs ?? {})) {
        const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0];
        if (folder) bundled.add(folder);
      }
    }),
};

const shared = { noExternal: [/^@x\//, /^zod/], minifyWhitespace: true, minifySyntax: true };
/** Short lines keep the code that Node prints with a crash readable. */
const esbuild = { mainFields: ["module", "main"], lineLimit: 200 };

/**
 * `index` parses the command line and prints help. `run` is all the rest, as one script whose bytecode can be kept;
 * its modules behind `import()` still start lazily.
 */
const command = library(["src/index.ts", "src/run.ts"], {
  ...shared,
  format: "cjs",
  dts: { entry: "src/index.ts" },
  clean: ["!*.js"],
  define: { COMMANDS: JSON.stringify(describeCommands()), "import.meta.url": "moduleUrl" },
  banner: { js: '"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
  esbuildPlugins: [noteBundledLibraries, bundleLibraries([noteBundledLibraries])],
  esbuildOptions: (options) => Object.assign(options, esbuild, { supported: { "dynamic-import": false } }),
  async onSuccess() {
    rmSync("grammars", { recursive: true, force: true });
    cpSync("../../packages/chunker/grammars", "grammars", { recursive: true });
    writeFileSync("dist/THIRD-PARTY-LICENCES.txt", [...bundled].sort().map(licenceOf).join("\n\n"));
  },
});

const worker = library(["../../packages/indexer/dist/worker.js"], {
  ...shared,
  dts: false,
  clean: ["!*.cjs", "!*.txt", "!*.wasm"],
  esbuildOptions: (options) => Object.assign(options, esbuild),
});

export default [command, worker];
