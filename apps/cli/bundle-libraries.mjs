// An esbuild plugin that ships large libraries as bundles of their own, beside the command's.
//
// Installed from the registry, these libraries take 90 MB, mostly source maps, types and second copies. Put into the
// command's one bundle, they would have to be read at every start. So each group becomes one file, such as
// `dist/models.cjs`, and an import of `ai` becomes `require("./models.cjs")["ai"]()`. A library still starts only when
// it is first imported, and those of a group share one copy of what they depend on.
import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const GROUPS = {
  models: /^(ai$|@ai-sdk\/)/,
  mcp: /^@modelcontextprotocol\//,
  page: /^(lowlight|@dagrejs\/dagre)$/,
  tokens: /^tiktoken$/,
};

/** `plugins` also take part in the build of each group. */
export function bundleLibraries(plugins = []) {
  return {
    name: "bundle-libraries",
    setup(build) {
      const { outdir, absWorkingDir = process.cwd(), external, mainFields, target, lineLimit } = build.initialOptions;
      const folder = join(absWorkingDir, outdir);
      const imported = new Map(Object.keys(GROUPS).map((group) => [group, new Set()]));

      for (const [group, filter] of Object.entries(GROUPS)) {
        build.onResolve({ filter }, ({ path }) => {
          imported.get(group).add(path);
          return { path, namespace: "library", pluginData: group };
        });
      }
      build.onLoad({ filter: /./, namespace: "library" }, ({ path, pluginData: group }) => ({
        contents: `module.exports = require("./${group}.cjs")["${path}"]();`,
      }));
      build.onResolve({ filter: /./, namespace: "library" }, ({ path }) => ({ path, external: true }));

      build.onEnd(async () => {
        for (const [group, names] of imported) {
          const loaders = [...names].sort().map((name) => `exports["${name}"] = () => require("${name}");`);
          await build.esbuild.build({
            stdin: { contents: loaders.join("\n"), resolveDir: absWorkingDir },
            outfile: join(folder, `${group}.cjs`),
            bundle: true,
            platform: "node",
            format: "cjs",
            minifyWhitespace: true,
            metafile: true,
            logLevel: "error",
            supported: { "dynamic-import": false },
            external,
            mainFields,
            target,
            lineLimit,
            plugins,
          });
        }
        // tiktoken looks for its WASM beside the file that its code is in.
        const tiktoken = dirname(createRequire(join(folder, "index.cjs")).resolve("tiktoken"));
        copyFileSync(join(tiktoken, "tiktoken_bg.wasm"), join(folder, "tiktoken_bg.wasm"));
      });
    },
  };
}
