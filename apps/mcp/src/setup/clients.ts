// Where each coding agent keeps its MCP servers, and how to add Cairn to that file without disturbing the rest.
import { CairnError } from "@x/common";
import { isObject, parseJsonObject } from "@x/research/internal";
import { applyEdits, modify } from "jsonc-parser";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import { variablesToForward } from "./variables";

const NAME = "cairn";

/** How a client starts the server. */
export interface Launch {
  command: string;
  args: string[];
}

interface Client {
  /** The project-level file, from the root. */
  file: string;
  /** Adds the server to the file's text, or gives undefined when it has one named `cairn` already. */
  merge(text: string, launch: Launch, file: string): string | undefined;
  /** What the user must know for the file to take effect. */
  caveat?: string;
}

function mergeJson(key: string, text: string, entry: object, file: string): string | undefined {
  const servers = parseJsonObject(text, file)[key] ?? {};
  if (!isObject(servers)) throw new CairnError("invalid_config", `${file}: "${key}" must be an object. Mend it first.`);
  if (NAME in servers) return undefined;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: "\n" };
  const base = text.trim() ? text : "{}\n";
  return applyEdits(base, modify(base, [key, NAME], entry, { formattingOptions }));
}

/** Appends a table, so that every comment stays, and checks that the result still parses. */
function mergeToml(text: string, entry: object, file: string): string | undefined {
  const serversIn = (toml: string) => {
    try {
      return { ...Object(parseToml(toml).mcp_servers) };
    } catch (cause) {
      const message = `${file} cannot take another [mcp_servers] table as it is. Add the one that \`cairn setup codex\` shows by hand.`;
      throw new CairnError("invalid_config", message, { value: file, cause });
    }
  };
  if (NAME in serversIn(text)) return undefined;
  const merged = `${text.trim() ? `${text.trimEnd()}\n\n` : ""}${stringifyToml({ mcp_servers: { [NAME]: entry } }).trim()}\n`;
  serversIn(merged);
  return merged;
}

/** Editors may start a server anywhere, so they are asked to name the folder. */
const inWorkspace = ({ command, args }: Launch): Launch => ({
  command,
  args: [...args.slice(0, -1), "-C", `\${workspaceFolder}`, ...args.slice(-1)],
});

export const clients: Record<"claude" | "codex" | "cursor" | "vscode", Client> = {
  claude: { file: ".mcp.json", merge: (text, launch, file) => mergeJson("mcpServers", text, launch, file) },
  codex: {
    file: ".codex/config.toml",
    merge: (text, launch, file) => mergeToml(text, { ...launch, env_vars: variablesToForward() }, file),
    caveat: "Codex reads this file only in projects that you have told it to trust.",
  },
  cursor: {
    file: ".cursor/mcp.json",
    merge: (text, launch, file) => mergeJson("mcpServers", text, inWorkspace(launch), file),
  },
  vscode: {
    file: ".vscode/mcp.json",
    merge: (text, launch, file) => mergeJson("servers", text, { type: "stdio", ...inWorkspace(launch) }, file),
  },
};
