import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { CairnError } from "@x/common";
import { realPath, replaceFile, within } from "@x/files/disk";
import { type Implementation, readSettingsText } from "@x/research/internal";
import type * as z from "zod";
import type { setupInput } from "../operations";
import { clients, type Launch } from "./clients";

const COMPETING_AGENT = ".claude/agents/code-expert.md";

export interface Setup {
  file: string;
  /** What a new file would hold. */
  snippet: string;
  state: "shown" | "written" | "present";
}

/** The command is `cairn` when that name leads to this program, which suits a shared file, and otherwise its path. */
function launch(): Launch {
  const script = realPath(process.argv[1] ?? "");
  // npm puts a project's own programs on PATH only while it runs a script.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const onPath = folders.some((folder) => realPath(join(folder, "cairn")) === script);
  return onPath ? { command: "cairn", args: ["mcp"] } : { command: process.execPath, args: [script, "mcp"] };
}

export const setup: Implementation<z.output<typeof setupInput>, Setup> = {
  run({ root, notice }, { client, write }) {
    const { file, merge, caveat } = clients[client];
    if (caveat) notice({ code: "client_caveat", message: caveat });
    if (existsSync(join(root, COMPETING_AGENT))) {
      const message = `${COMPETING_AGENT} competes with the code_research tool for the same questions. Consider removing it.`;
      notice({ code: "competing_agent", message });
    }
    const server = launch();
    const snippet = merge("", server, file) ?? "";
    if (!write) return { file, snippet, state: "shown" };

    const path = realPath(join(root, file));
    if (within(root, path) === undefined) {
      throw new CairnError("invalid_input", `${file} leads outside the repository. Add the settings to it by hand.`);
    }
    const before = readSettingsText(path);
    const after = merge(before ?? "", server, file);
    if (after === undefined) return { file, snippet, state: "present" };
    const hadCrLf = before !== undefined && readFileSync(path).includes("\r");
    replaceFile(path, hadCrLf ? after.replaceAll("\n", "\r\n") : after);
    return { file, snippet, state: "written" };
  },
  render({ file, snippet, state }, { client }) {
    if (state === "written") return `Added Cairn to ${file}. Restart the agent to load it.`;
    if (state === "present") return `${file} already has a server named cairn, which was left as it is.`;
    return `Add this to ${file}, or run \`cairn setup ${client} --write\`:\n\n${snippet}`;
  },
};
