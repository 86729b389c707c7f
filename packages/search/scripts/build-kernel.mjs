// Assembles the scan kernel into a module that tsup bundles, so that there is no file to find at run time.
import { readFile, writeFile } from "node:fs/promises";
import loadWabt from "wabt";

const folder = new URL("../src/vectors/", import.meta.url);
const wabt = await loadWabt();
const kernel = wabt.parseWat("scan.wat", await readFile(new URL("scan.wat", folder), "utf8"), { simd: true });
kernel.validate();
const base64 = Buffer.from(kernel.toBinary({}).buffer).toString("base64");
await writeFile(
  new URL("scan.generated.ts", folder),
  `// Built from scan.wat by scripts/build-kernel.mjs.\nexport const scanWasm = "${base64}";\n`,
);
