import fs from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

/** A cache only saves time, so a missing file or a read-only installation is no failure. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function save(folder: URL, name: string, build: string, data: Buffer): void {
  fs.mkdirSync(folder, { recursive: true });
  for (const old of fs.readdirSync(folder).filter((file) => !file.startsWith(build))) fs.rmSync(new URL(old, folder));
  const draft = new URL(`${name}.${process.pid}`, folder);
  fs.writeFileSync(draft, data, { flush: true });
  fs.renameSync(draft, new URL(name, folder));
}

/**
 * Loads a CommonJS bundle with the bytecode that V8 compiled when `command` last ran, which saves much of a
 * short run. The bytecode is kept in the package, as Python keeps its own, so only those who could alter the code can
 * alter it.
 */
export function loadCompiled<Exports>(bundle: URL, command: string): Exports {
  const { mtimeMs, size } = fs.statSync(bundle);
  const build = `${Math.round(mtimeMs)}-${size}-`;
  const name = `${build}${process.version}-${process.arch}-${command}`;
  const folder = new URL("../.bytecode/", bundle);
  const cachedData = attempt(() => fs.readFileSync(new URL(name, folder)));
  const source = `(function (module, exports, require, __filename) {${fs.readFileSync(bundle, "utf8")}\n})`;
  const filename = fileURLToPath(bundle);
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    process.once(
      "exit",
      (status) => status === 0 && attempt(() => save(folder, name, build, script.createCachedData())),
    );
  }
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, module.exports, createRequire(bundle), filename);
  return module.exports;
}
