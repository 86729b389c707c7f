import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { decodeText } from "@x/chunker";
import { CairnError, codeOf, messageOf } from "@x/common";
import { configHome } from "@x/files/platform";
import { type JsonObject, parseJsonObject } from "./parse";

export const PROJECT_FILE = ".cairn.json";
const MAX_BYTES = 2 ** 20;

export type Environment = Record<string, string | undefined>;

/** Cairn's folder in the platform's place for settings. */
export const userFolder = (env: Environment): string => join(configHome(process.platform, env, homedir()), "cairn");

/** The text of a file of settings, in any usual encoding, or undefined when there is no such file. */
export function readSettingsText(path: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > MAX_BYTES) throw new Error("it is larger than 1 MB");
    const decoded = decodeText(readFileSync(path));
    if (!decoded) throw new Error("it is not text");
    return decoded.text;
  } catch (cause) {
    if (codeOf(cause) === "ENOENT" || codeOf(cause) === "ENOTDIR") return undefined;
    const message = `Cannot read ${path}: ${messageOf(cause)}. Mend or remove it.`;
    throw new CairnError("invalid_config", message, { value: path, cause });
  }
}

export function readJsonObject(path: string): JsonObject | undefined {
  const text = readSettingsText(path);
  return text === undefined ? undefined : parseJsonObject(text, path);
}
