import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { library } from "../../tsup.base";

// The build of jsonc-parser that Node loads breaks in a host's bundle, because it hides its `require` calls. So its
// ES module build is inlined here, with its licence.
export default library(["src/index.ts", "src/browser.ts", "src/internal.ts"], {
  esbuildOptions: (options) => Object.assign(options, { mainFields: ["module", "main"] }),
  async onSuccess() {
    copyFileSync(createRequire(import.meta.url).resolve("jsonc-parser/LICENSE.md"), "dist/jsonc-parser.LICENSE");
  },
});
