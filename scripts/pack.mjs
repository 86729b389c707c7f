// Writes one tarball for each published package. Usage: npm run pack -- [FOLDER], by default tarballs/ in the root.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, npm, published, root } from "./checkout.mjs";

const [named] = process.argv.slice(2);
const { INIT_CWD = "." } = process.env;
const folder = named ? resolve(INIT_CWD, named) : join(root, "tarballs");

build({ forPacking: true });
mkdirSync(folder, { recursive: true });
// So that `tarballs/*.tgz` never names two versions of a package.
if (!named) for (const name of readdirSync(folder).filter((file) => file.endsWith(".tgz"))) rmSync(join(folder, name));
const packages = published.map(({ manifest }) => `--workspace=${manifest.name}`);
npm(`Packing into ${folder}…`, ["pack", "--ignore-scripts", "--pack-destination", folder, ...packages]);
