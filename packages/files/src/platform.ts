// What differs between operating systems. Each rule takes the platform as a value, so any machine can test them all.
import { posix, win32 } from "node:path";

export type Platform = NodeJS.Platform;
export type Environment = Record<string, string | undefined>;

export const pathsOf = (platform: Platform) => (platform === "win32" ? win32 : posix);

/** `path` relative to `root` with `/`, or undefined when it lies outside. Both are absolute. */
export function relativeInside(root: string, path: string, platform: Platform): string | undefined {
  const { relative, isAbsolute, sep } = pathsOf(platform);
  const steps = relative(root, path);
  return steps === ".." || steps.startsWith(`..${sep}`) || isAbsolute(steps) ? undefined : steps.replaceAll(sep, "/");
}

/** Two spellings name the same file when their keys are equal, on the platform's default file system. */
export function pathKey(path: string, platform: Platform): string {
  if (platform === "darwin") return path.normalize("NFC").toLowerCase();
  return platform === "win32" ? path.toLowerCase() : path;
}

/** The platform's place for caches. */
export function cacheHome(platform: Platform, env: Environment, home: string): string {
  const { join } = pathsOf(platform);
  if (env.XDG_CACHE_HOME) return env.XDG_CACHE_HOME;
  return platform === "darwin" ? join(home, "Library", "Caches") : env.LOCALAPPDATA || join(home, ".cache");
}

/** The platform's place for settings. */
export function configHome(platform: Platform, env: Environment, home: string): string {
  const { join, isAbsolute } = pathsOf(platform);
  if (env.XDG_CONFIG_HOME && isAbsolute(env.XDG_CONFIG_HOME)) return env.XDG_CONFIG_HOME;
  if (platform === "win32") return env.APPDATA ?? join(home, "AppData", "Roaming");
  return join(home, platform === "darwin" ? "Library/Application Support" : ".config");
}

/** Whether a failed rename may pass by itself. Windows refuses one while a reader or a virus scanner has the file open. */
export const isRenameBlocked = (errorCode: string | undefined, platform: Platform): boolean =>
  platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(errorCode ?? "");
