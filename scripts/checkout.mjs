// Brings a checkout to the point where it runs. This uses Node's own modules alone, since nothing may be installed yet.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = resolve(fileURLToPath(import.meta.url), "../..");

const stampFile = join(root, "node_modules/.cache/built.json");
const inputs = ["packages", "apps", "package-lock.json", "turbo.json", "tsup.base.ts", "tsconfig.base.json"];
const notInputs = /^(node_modules|dist|test|LICENSE|\..*|.*\.(md|tgz|wasm|LICENSE|generated\.ts))$/;

/** npm passes its flags to scripts as variables. These would redirect or silence an npm that runs inside one. */
const outerFlags =
  /^npm_config_(global|location|(global_|local_)?prefix|install_links|dry_run|json|loglevel|package_lock_only|workspaces?)$/i;

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const readIfPresent = (path) => (existsSync(path) ? readJson(path) : undefined);

/** Every package and app: its folder, relative to the root, and its package.json. */
export const workspaces = ["packages", "apps"]
  .flatMap((parent) => readdirSync(join(root, parent)).map((name) => `${parent}/${name}`))
  .filter((folder) => existsSync(join(root, folder, "package.json")))
  .map((folder) => ({ folder, manifest: readJson(join(root, folder, "package.json")) }));

export const published = workspaces.filter(({ manifest }) => !manifest.private);
const outputs = published.flatMap(({ folder }) => [`${folder}/dist`, `${folder}/grammars`]);

/** Runs a step in the root. Its output is shown only if it fails, and then this process ends. */
function step(announcement, command, args, options = {}) {
  console.error(announcement);
  const inherited = Object.entries(process.env).filter(([name]) => !outerFlags.test(name));
  const env = { ...Object.fromEntries(inherited), TURBO_TELEMETRY_DISABLED: "1" };
  const { status, output, error } = spawnSync(command, args, { cwd: root, env, maxBuffer: 1 << 28, ...options });
  if (status === 0) return;
  console.error(error?.message ?? output.join(""));
  process.exit(1);
}

export function npm(announcement, args) {
  const { npm_execpath: script } = process.env;
  if (script?.endsWith("npm-cli.js")) step(announcement, process.execPath, [script, ...args]);
  else step(announcement, "npm", args, { shell: process.platform === "win32" });
}

function isInstalled() {
  const present = readIfPresent(join(root, "node_modules/.package-lock.json"))?.packages ?? {};
  return Object.entries(readJson(join(root, "package-lock.json")).packages).every(
    ([path, { optional, version }]) =>
      optional || !path.includes("node_modules/") || (path in present && present[path].version === version),
  );
}

function install() {
  if (isInstalled()) return;
  // The grammars' install scripts look for native bindings, which Cairn does not use.
  const flags = ["--ignore-scripts", "--include=dev", "--include=optional", "--prefer-offline"];
  npm("Installing dependencies…", ["install", "--no-save", "--no-audit", "--no-fund", ...flags]);
}

/** Changes whenever a file under these paths does. It is much quicker than asking turbo. */
function fingerprint(paths, ignored) {
  const hash = createHash("sha256");
  const add = (path) => {
    if (ignored?.test(basename(path))) return;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(path)) add(join(path, name));
    else hash.update(`${path} ${stats?.size} ${stats?.mtimeMs}\n`);
  };
  for (const path of paths) add(join(root, path));
  return hash.digest("hex");
}

/** Installs and builds, if anything has changed. `forPacking` adds the types and licences that a tarball holds. */
export function build({ forPacking = false } = {}) {
  install();
  const stamp = readIfPresent(stampFile);
  const sources = fingerprint(inputs, notInputs);
  const isCurrent = stamp?.sources === sources && stamp.built === fingerprint(outputs);
  if (isCurrent && (stamp.forPacking || !forPacking)) return;
  for (const { folder } of forPacking ? published : []) {
    // Turbo restores files from its cache, but leaves those of an earlier build beside them.
    rmSync(join(root, folder, "dist"), { recursive: true, force: true });
    copyFileSync(join(root, "LICENSE"), join(root, folder, "LICENSE"));
  }
  const turbo = join(root, "node_modules/turbo/bin/turbo");
  const task = forPacking ? "build:types" : "build";
  step("Building…", process.execPath, [turbo, "run", task, "--output-logs=errors-only", "--no-update-notifier"]);
  mkdirSync(dirname(stampFile), { recursive: true });
  writeFileSync(stampFile, JSON.stringify({ sources, built: fingerprint(outputs), forPacking }));
}
