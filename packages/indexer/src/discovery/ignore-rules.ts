import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { decodeText } from "@x/chunker";
import ignore, { type Ignore } from "ignore";
import { configuredExcludesFile } from "../git/repository";

/** The ignore files in force in a folder, innermost first. `base` is the folder's path with its slash. */
export type IgnoreRules = readonly { base: string; rules: Ignore }[];

export const compileRules = (patterns: string | readonly string[]): Ignore =>
  ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);

export function withIgnoreFile(outer: IgnoreRules, file: string, base: string): IgnoreRules {
  try {
    const decoded = statSync(file).isFile() ? decodeText(readFileSync(file)) : undefined;
    return decoded ? [{ base, rules: compileRules(decoded.text) }, ...outer] : outer;
  } catch {
    // Git too reads on when an ignore file is absent or unreadable.
    return outer;
  }
}

export async function globalRules(root: string): Promise<IgnoreRules> {
  const fallback = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "ignore");
  return withIgnoreFile([], (await configuredExcludesFile(root)) ?? fallback, "");
}

/** A folder's path ends with a slash. */
export function isIgnored(layers: IgnoreRules, path: string): boolean {
  for (const { base, rules } of layers) {
    const { ignored, unignored } = rules.test(path.slice(base.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
