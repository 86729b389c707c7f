import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "tsup";
import { library } from "../../tsup.base";
import { describeCommands } from "./src/commands/describe";

// Node takes longer to find and link the hundreds of files of zod and kysely than to answer a search. So Cairn's own
// packages, and every library that is not in `dependencies`, are bundled, and split at each `import()`. The indexer's
// worker and the chunker's grammars are put where those packages look for them: `dist/worker.js` and `grammars/`.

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

export default library([], {
  entry: { index: "src/index.ts", worker: "../../packages/indexer/dist/worker.js" },
  dts: { entry: "src/index.ts" },
  noExternal: [/^@x\//, /^zod/],
  define: { COMMANDS: JSON.stringify(describeCommands()) },
  // Bundled CommonJS libraries require Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
  esbuildPlugins: [noteBundledLibraries],
  esbuildOptions(options) {
    options.mainFields = ["module", "main"];
  },
  async onSuccess() {
    rmSync("grammars", { recursive: true, force: true });
    cpSync("../../packages/chunker/grammars", "grammars", { recursive: true });
    writeFileSync("dist/THIRD-PARTY-LICENCES.txt", [...bundled].sort().map(licenceOf).join("\n\n"));
  },
});
