// `npm start -- ARGUMENTS` is `cairn ARGUMENTS`, from a checkout that may not be installed or built yet.
import { fileURLToPath } from "node:url";
import { build } from "./checkout.mjs";

build();
// npm runs scripts in the root, but the user's paths start from where they typed the command.
const { INIT_CWD = "." } = process.env;
process.chdir(INIT_CWD);
// `cairn setup` writes this path into an agent's settings.
const bin = new URL("../apps/cli/bin/cairn.js", import.meta.url);
process.argv[1] = fileURLToPath(bin);
await import(bin);
