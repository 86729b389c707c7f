// Compiling the bundle is a large part of a short run, so its bytecode is kept in the user's cache folder. Node does
// that itself from version 22.8. On Node 20 the code below does, which takes a search from 725 ms of CPU to 538 ms.
import fs from "node:fs";
import nodeModule from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { cacheFolder } from "@x/files/disk";

/** A cache only saves time, so a missing file or a read-only home folder is no failure. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Bytecode is run without being checked, so a file that another user wrote is ignored. */
function readOwn(path: string): Buffer | undefined {
  const { uid } = fs.statSync(path);
  return uid === (process.getuid?.() ?? uid) ? fs.readFileSync(path) : undefined;
}

/** Saves bytecode, and removes that of earlier builds. It is flushed, because V8 would not notice a damaged file. */
function save(path: string, build: string, data: Buffer): void {
  const folder = dirname(path);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const old of fs.readdirSync(folder).filter((file) => !file.startsWith(build))) fs.rmSync(join(folder, old));
  const draft = `${path}.${process.pid}`;
  fs.writeFileSync(draft, data, { flush: true, mode: 0o600 });
  fs.renameSync(draft, path);
}

/** A file is the processor time of the run that saved it, as a 64-bit float, and then the bytecode. */
const headerBytes = 8;
/** Only the functions that ran are saved. A run this many times longer, as when it updates the index, has run more. */
const saveAgainFrom = 1.3;

function saveAtExit(script: Script, path: string, build: string, earlierTime: number): void {
  process.once("exit", (status) => {
    const { user, system } = process.cpuUsage();
    if (status !== 0 || user + system < earlierTime * saveAgainFrom) return;
    const header = Buffer.alloc(headerBytes);
    header.writeDoubleLE(user + system);
    attempt(() => save(path, build, Buffer.concat([header, script.createCachedData()])));
  });
}

/** Loads a CommonJS bundle with the bytecode of an earlier run. Each command calls other functions, so it has its own. */
export function loadCompiled<Exports>(bundle: string, command: string): Exports {
  const require = nodeModule.createRequire(bundle);
  const cache = attempt(() => join(cacheFolder(), "bytecode"));
  if (!cache) return require(bundle);
  const { enableCompileCache } = nodeModule as { enableCompileCache?: (folder: string) => unknown };
  if (enableCompileCache) {
    enableCompileCache(cache);
    return require(bundle);
  }

  const { ctimeMs, size } = fs.statSync(bundle);
  const build = `${Math.round(ctimeMs)}-${size}-`;
  const installation = bundle.replace(/\W+/g, "-").slice(-100);
  const path = join(cache, installation, `${build}${process.version}-${process.arch}-${command}`);
  const saved = attempt(() => readOwn(path));
  const cachedData = saved && saved.length > headerBytes ? saved.subarray(headerBytes) : undefined;
  const source = `(function (module, exports, require, __filename) {${fs.readFileSync(bundle, "utf8")}\n})`;
  const script = new Script(source, { filename: bundle, cachedData });
  saveAtExit(script, path, build, saved && cachedData && !script.cachedDataRejected ? saved.readDoubleLE() : 0);
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, module.exports, require, bundle);
  return module.exports;
}
