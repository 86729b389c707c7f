// Where each coding agent keeps its MCP servers, and how to add Cairn to that file without disturbing the rest.
import { CairnError } from "@x/common";
import { applyEdits, modify, type ParseError, parse as parseJson } from "jsonc-parser";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import type { SetupInput } from "./command";
import { variablesToForward } from "./variables";

const NAME = "cairn";

/** How a client starts the server. */
export interface Launch {
  command: string;
  args: string[];
}

interface Target {
  launch: Launch;
  root: string;
  file: string;
  eol: string;
}

export interface Client {
  /** From the root, or from `~`. The first that exists is changed, and if none does the first is made. */
  files: [string, ...string[]];
  /** Adds the server to the file's text, or gives undefined when it has one named `cairn` already. */
  merge(text: string, target: Target): string | undefined;
  /** The files of instructions that it may read, if not just AGENTS.md. The first that exists is changed, or else `fresh` is made. */
  instructions?: { files: string[]; fresh: string };
  /** What the user must know for the file to take effect. */
  caveat?: string;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The object under some keys of a JSON file that may have comments. It is empty if the file lacks them. */
function objectAt(text: string, keys: readonly string[], file: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const whole: unknown = parseJson(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const line = errors[0] && text.slice(0, errors[0].offset).split("\n").length;
  if (line) throw new CairnError("invalid_config", `${file}:${line}: this is not JSON. Mend that line.`);
  const found = keys.reduce((outer, key) => (isObject(outer) ? (outer[key] ?? {}) : outer), whole);
  if (isObject(found)) return found;
  throw new CairnError("invalid_config", `${file} must hold an object under "${keys.join(".")}". Mend it first.`);
}

function mergeJson(text: string, keys: readonly string[], entry: object, { file, eol }: Target): string | undefined {
  if (NAME in objectAt(text, keys, file)) return undefined;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol };
  const base = text.trim() ? text : `{}${eol}`;
  return applyEdits(base, modify(base, [...keys, NAME], entry, { formattingOptions }));
}

/** Appends a table, so that every comment stays, and checks that the result still parses. */
function mergeToml(text: string, entry: object, { file, eol }: Target): string | undefined {
  const serversIn = (toml: string) => {
    try {
      return { ...Object(parseToml(toml).mcp_servers) };
    } catch (cause) {
      const message = `${file} cannot take another [mcp_servers] table as it is. Add the one that \`cairn setup codex\` shows by hand.`;
      throw new CairnError("invalid_config", message, { value: file, cause });
    }
  };
  if (NAME in serversIn(text)) return undefined;
  const table = `${stringifyToml({ mcp_servers: { [NAME]: entry } }).trim()}\n`.replaceAll("\n", eol);
  const merged = text.trim() ? text.trimEnd() + eol + eol + table : table;
  serversIn(merged);
  return merged;
}

/** Editors may start a server anywhere, so it is told the folder. */
const inFolder = ({ command, args }: Launch, folder = `\${workspaceFolder}`): Launch => ({
  command,
  args: [...args.slice(0, -1), "-C", folder, ...args.slice(-1)],
});

/** OpenCode 2 lists servers under `mcp.servers`, and still reads those that version 1 has directly under `mcp`. */
function mergeOpenCode(text: string, target: Target): string | undefined {
  const { command, args } = target.launch;
  const block = objectAt(text, ["mcp"], target.file);
  if (NAME in block) return undefined;
  const keys = "servers" in block ? ["mcp", "servers"] : ["mcp"];
  return mergeJson(text, keys, { type: "local", command: [command, ...args] }, target);
}

export const clients: Record<SetupInput["client"], Client> = {
  claude: {
    files: [".mcp.json"],
    merge: (text, target) => mergeJson(text, ["mcpServers"], target.launch, target),
    instructions: { files: ["CLAUDE.md", ".claude/CLAUDE.md"], fresh: "CLAUDE.md" },
  },
  codex: {
    files: [".codex/config.toml"],
    merge: (text, target) => mergeToml(text, { ...target.launch, env_vars: variablesToForward() }, target),
    caveat: "Codex reads this file only in projects that you have told it to trust.",
  },
  cursor: {
    files: [".cursor/mcp.json"],
    merge: (text, target) => mergeJson(text, ["mcpServers"], inFolder(target.launch), target),
  },
  gemini: {
    files: [".gemini/settings.json"],
    merge: (text, target) => mergeJson(text, ["mcpServers"], target.launch, target),
    instructions: { files: [], fresh: "GEMINI.md" },
    caveat:
      "Gemini CLI hides variables that hold keys from its servers. If Cairn needs one, name it under env in this entry.",
  },
  opencode: {
    files: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
    merge: mergeOpenCode,
  },
  vscode: {
    files: [".vscode/mcp.json"],
    merge: (text, target) => mergeJson(text, ["servers"], { type: "stdio", ...inFolder(target.launch) }, target),
  },
  windsurf: {
    files: ["~/.codeium/windsurf/mcp_config.json"],
    merge: (text, target) => mergeJson(text, ["mcpServers"], inFolder(target.launch, target.root), target),
    caveat:
      "Windsurf has one file for all projects, so this entry names this project's folder. Change it to serve another.",
  },
  zed: {
    files: [".zed/settings.json"],
    merge: (text, target) => mergeJson(text, ["context_servers"], { ...target.launch, env: {} }, target),
    instructions: {
      files: [
        ".rules",
        ".cursorrules",
        ".windsurfrules",
        ".clinerules",
        ".github/copilot-instructions.md",
        "AGENT.md",
        "AGENTS.md",
        "CLAUDE.md",
        "GEMINI.md",
      ],
      fresh: "AGENTS.md",
    },
  },
};
