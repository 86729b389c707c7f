// npm runs this when it installs Cairn from a git URL, and also after every `npm install` in a checkout.
import { existsSync, realpathSync } from "node:fs";
import { sep } from "node:path";
import { build, root } from "./checkout.mjs";

const { INIT_CWD = root, npm_command, npm_config_global, npm_config_install_links, _PACOTE_NO_PREPARE_ } = process.env;
const isGlobal = npm_config_global === "true";
const typedInCheckout = existsSync(INIT_CWD) && (realpathSync(INIT_CWD) + sep).startsWith(root + sep);

// Without that flag, npm reports success and leaves a link to a temporary clone that it has deleted.
if (isGlobal && _PACOTE_NO_PREPARE_ && npm_config_install_links !== "true") {
  console.error("A global install from git needs one more flag: npm install --global --install-links URL");
  process.exit(1);
}

// Installing a checkout's own dependencies has to work while its source does not compile.
const isOwnInstall = typedInCheckout && !isGlobal && ["install", "ci"].includes(npm_command);
if (!isOwnInstall) build();
