// A cloned repository's settings could run a program or send code elsewhere, so they apply only once the user agrees.
// The decision is stored with a hash of those settings, and lapses when any of them changes.
import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "@x/common";
import { replaceFile } from "@x/files/disk";
import { type Environment, userFolder } from "./files";
import { isObject, type JsonObject } from "./parse";
import type { Config } from "./schema";

const TRUST_VERSION = 1;

/** One setting, as `llm.provider` and its value. */
export interface Setting {
  key: string;
  value: unknown;
}

export type TrustDecision = "trusted" | "declined";

/** What is harmless is listed, so that a key that is added later needs trust until someone decides otherwise. */
function isHarmless({ key, value }: Setting): boolean {
  if (key === "embedding.provider") return value === "none";
  if (key === "language_servers.enabled") return value === false;
  if (key === "chunking.grammars") return false;
  return /^(chunking|research)\.|^indexing\.(exclude|max_file_bytes|vector_index)$|^language_servers\.timeout$/.test(
    key,
  );
}

export const settingsOf = (config: Config): Setting[] =>
  Object.entries(config)
    .flatMap(([name, block]) =>
      isObject(block) ? Object.entries(block).map(([key, value]) => ({ key: `${name}.${key}`, value })) : [],
    )
    .sort((a, b) => compareText(a.key, b.key));

/** The settings that could run a program, load code, read beyond the repository or send anything anywhere. */
export const riskySettings = (config: Config): Setting[] => settingsOf(config).filter((each) => !isHarmless(each));

export function harmlessPart(config: Config): Config {
  const part: Record<string, JsonObject> = {};
  for (const { key, value } of settingsOf(config).filter(isHarmless)) {
    const [block = "", name = ""] = key.split(".");
    part[block] = { ...part[block], [name]: value };
  }
  return part;
}

/** Makes a setting safe to show, by hiding a key, and the password and query string of an address. */
export function masked({ key, value }: Setting): Setting {
  if (key.endsWith("api_key")) return { key, value: "(hidden)" };
  if (!key.endsWith("url") || typeof value !== "string") return { key, value };
  if (!URL.canParse(value)) return { key, value: "(hidden)" };
  const { protocol, host, pathname, search } = new URL(value);
  return { key, value: `${protocol}//${host}${pathname}${search && "?(hidden)"}` };
}

export const describeSettings = (settings: readonly Setting[]): string =>
  settings.map(({ key, value }) => `  ${key} = ${JSON.stringify(value)}`).join("\n");

const digest = (text: string): string => createHash("sha256").update(text).digest("hex");

/** Each root has its own file, outside the repository, so that neither a clone nor a race can alter a decision. */
const recordPath = (root: string, env: Environment) => join(userFolder(env), "trust", `${digest(root)}.json`);

/** What the user decided about exactly these settings in this root. A record that cannot be read is no decision. */
export function storedDecision(root: string, risky: readonly Setting[], env: Environment): TrustDecision | undefined {
  try {
    const record = JSON.parse(readFileSync(recordPath(root, env), "utf8"));
    return record.version === TRUST_VERSION && record.settings === digest(JSON.stringify(risky))
      ? record.decision
      : undefined;
  } catch {
    return undefined;
  }
}

export function recordDecision(root: string, risky: readonly Setting[], decision: TrustDecision, env: Environment) {
  const record = { version: TRUST_VERSION, root, settings: digest(JSON.stringify(risky)), decision };
  replaceFile(recordPath(root, env), `${JSON.stringify(record, null, 2)}\n`);
}

export const forgetDecision = (root: string, env: Environment): void => rmSync(recordPath(root, env), { force: true });
