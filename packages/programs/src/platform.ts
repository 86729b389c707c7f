// How each operating system names, finds and stops a program.
import { type Environment, type Platform, pathsOf } from "@x/files/platform";

/** Windows ignores the case of a variable's name, and usually spells this one `Path`. */
export const isPathVariable = (name: string, platform: Platform): boolean =>
  (platform === "win32" ? name.toUpperCase() : name) === "PATH";

/** The absolute folders on PATH. An empty or relative entry means the working folder, which may be a clone. */
export function absoluteFoldersOnPath(env: Environment, platform: Platform): string[] {
  const { delimiter, isAbsolute } = pathsOf(platform);
  const [, value = ""] = Object.entries(env).find(([name]) => isPathVariable(name, platform)) ?? [];
  return (platform === "win32" ? value.replaceAll('"', "") : value).split(delimiter).filter(isAbsolute);
}

/** The names that a program's file may have. On Windows, npm's file with no extension is a script for Unix shells. */
export function executableNames(program: string, platform: Platform): string[] {
  if (platform !== "win32" || /\.(exe|com|cmd|bat)$/i.test(program)) return [program];
  return [".exe", ".com", ".cmd", ".bat"].map((extension) => program + extension);
}

/** The command that stops a process with its children. Elsewhere than on Windows, a signal to its group does that. */
export function stopCommand(pid: number, env: Environment, platform: Platform): [string, ...string[]] | undefined {
  if (platform !== "win32") return undefined;
  const taskkill = pathsOf(platform).join(env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  return [taskkill, "/pid", String(pid), "/t", "/f"];
}
