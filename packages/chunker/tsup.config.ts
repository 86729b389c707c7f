import { library } from "../../tsup.base";
import { portableRuntime, webPlatform } from "./scripts/plugins.mjs";

export default [
  library(["src/index.ts", "src/internal.ts"], { esbuildPlugins: [portableRuntime], clean: ["!browser.js"] }),
  library([], {
    entry: { browser: "src/index.ts" },
    platform: "browser",
    splitting: false,
    dts: false,
    clean: false,
    esbuildPlugins: [portableRuntime, webPlatform],
    esbuildOptions: (options) => Object.assign(options, { legalComments: "eof" }),
  }),
];
