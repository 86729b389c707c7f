import { dirname, join, resolve } from "node:path";
import { CairnError, type Notice } from "@x/common";
import { realPath, within } from "@x/files/disk";
import { type Environment, PROJECT_FILE, readJsonObject, userFolder } from "./files";
import { fromAssignments, fromEnvironment, mergeLayers, resolvePaths } from "./layers";
import { type JsonObject, parseConfig } from "./parse";
import { modelSettings, withDefaultProvider } from "./roles";
import type { Config } from "./schema";
import { harmlessPart, masked, recordDecision, riskySettings, type Setting, storedDecision } from "./trust";

export interface LoadOptions {
  root: string;
  cwd: string;
  env: Environment;
  /** The strongest layers: a host's settings, and a command line's `block.key=value`. */
  config?: Config;
  assignments?: readonly string[];
  /** A host's own decision, which replaces the stored one. */
  trusted?: boolean;
  /** Asks the user about risky settings that they have not yet decided on. */
  askTrust?(file: string, settings: readonly Setting[]): Promise<boolean>;
}

export interface LoadedConfig {
  config: Config;
  env: Environment;
  /** The files that were read, weakest first. */
  files: string[];
  /** The repository's settings that need trust, whether or not they have it. */
  risky: Setting[];
  trusted: boolean;
  notices: Notice[];
}

/** Reads a file in the repository. A link that leads out of it is refused, since a clone can hold any link. */
export function readProjectJson(root: string, name: string): JsonObject | undefined {
  const path = join(root, name);
  if (within(root, realPath(path)) !== undefined) return readJsonObject(path);
  const message = `${path} is a link to a file outside the repository. Remove it, and name that file in CAIRN_CONFIG.`;
  throw new CairnError("invalid_config", message, { value: path });
}

async function isTrusted({ root, env, trusted, askTrust }: LoadOptions, risky: Setting[]): Promise<boolean> {
  if (trusted !== undefined) return trusted;
  const decision = storedDecision(root, risky, env);
  if (decision || !askTrust || risky.length === 0) return decision === "trusted";
  const agreed = await askTrust(join(root, PROJECT_FILE), risky.map(masked));
  recordDecision(root, risky, agreed ? "trusted" : "declined", env);
  return agreed;
}

function untrustedNotice(risky: readonly Setting[]): Notice {
  const names = [...new Set(risky.map(({ key }) => (/^(indexing|chunking)\./.test(key) ? key : key.split(".")[0])))];
  return {
    code: "untrusted_settings",
    message: `This repository is not trusted, so these settings in ${PROJECT_FILE} are ignored: ${names.join(", ")}. Read them first.`,
    advice: { purpose: "apply them", operation: "trust" },
  };
}

/** Merges the user's file, the repository's, the environment and the caller's settings, in rising strength. */
export async function loadConfig(options: LoadOptions): Promise<LoadedConfig> {
  const { root, cwd, env } = options;
  const notices: Notice[] = [];
  const layer = (data: JsonObject | undefined, source: string): Config => {
    const { config, ignored } = parseConfig(data ?? {}, source);
    if (ignored.length > 0) {
      notices.push({
        code: "unknown_settings",
        message: `${source}: unknown keys are ignored: ${ignored.join(", ")}.`,
      });
    }
    return config;
  };

  const userFile = env.CAIRN_CONFIG ? resolve(env.CAIRN_CONFIG) : join(userFolder(env), "config.json");
  const projectFile = join(root, PROJECT_FILE);
  const userData = readJsonObject(userFile);
  if (env.CAIRN_CONFIG && !userData) {
    notices.push({ code: "missing_config_file", message: `CAIRN_CONFIG names ${userFile}, which does not exist.` });
  }
  const projectData = readProjectJson(root, PROJECT_FILE);
  const project = layer(projectData, projectFile);
  const risky = riskySettings(project);
  const trusted = await isTrusted(options, risky);
  if (!trusted && risky.length > 0) notices.push(untrustedNotice(risky));

  const fromFiles = [
    resolvePaths(layer(userData, userFile), dirname(userFile)),
    trusted ? resolvePaths(project, root) : harmlessPart(project),
  ];
  const overrides = [
    layer(fromEnvironment(env), "The CAIRN_* variables"),
    layer(options.config, "The config option"),
    layer(fromAssignments(options.assignments ?? []), "The command line"),
  ].map((each) => resolvePaths(each, cwd));
  const config = withDefaultProvider(mergeLayers([...fromFiles, ...overrides]), fromFiles);
  if ((config.llm?.model ?? config.llm?.synthesis_model) && !modelSettings(config, "synthesis")) {
    const message = "The llm settings name a model but no provider, so they are not used. Set llm.provider.";
    notices.push({ code: "model_without_provider", message });
  }
  const files = [userData && userFile, projectData && projectFile].filter((file) => file !== undefined);
  return { config, env, files, risky, trusted, notices };
}
