// npm runs this when it installs Cairn from a git URL, and also after every `npm install` in a checkout.
import { existsSync, realpathSync } from "node:fs";
import { sep } from "node:path";
import { build, root } from "./checkout.mjs";

const { INIT_CWD = root, npm_command, npm_config_global, _PACOTE_NO_PREPARE_ } = process.env;
const isGlobal = npm_config_global === "true";
const typedInCheckout = existsSync(INIT_CWD) && (realpathSync(INIT_CWD) + sep).startsWith(root + sep);

// npm prepares the clone with a second npm, which inherits --global and writes where the first is writing. What is
// left is a link to a deleted clone or, with --install-links, the outcome of a race.
if (isGlobal && _PACOTE_NO_PREPARE_) {
  console.error(`npm cannot install this globally straight from git. Use two steps:
  npm pack URL
  npm install --global ./cairn-monorepo-*.tgz`);
  process.exit(1);
}

// Installing a checkout's own dependencies has to work while its source does not compile.
const isOwnInstall = typedInCheckout && !isGlobal && ["install", "ci"].includes(npm_command);
if (!isOwnInstall) build();
