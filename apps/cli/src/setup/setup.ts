import { existsSync, lstatSync } from "node:fs";
import { delimiter, join } from "node:path";
import { CairnError, type Notice, notify, type TaskOptions } from "@x/common";
import { expandHome, realPath, within } from "@x/files/disk";
import type { Outcome } from "@x/research";
import { shellWord } from "../commands/wording";
import { type Client, clients, type Launch } from "./clients";
import { type SetupInput, setupInput } from "./command";
import { openTextFile } from "./edit-file";
import { instructionFile, withInstructions, withoutInstructions } from "./instructions";

const COMPETING_AGENT = ".claude/agents/code-expert.md";

interface Setup {
  file: string;
  /** What a new file would hold. */
  snippet: string;
  state: "shown" | "written" | "present";
  instructions?: { file: string; state: "written" | "present" | "removed" | "absent" };
}

/** The command is `cairn` when that name leads to this program, which suits a shared file, and otherwise its path. */
function program(): Launch {
  const script = realPath(process.argv[1] ?? "");
  // npm puts a project's own programs on PATH only while it runs a script.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const onPath = folders.some((folder) => realPath(join(folder, "cairn")) === script);
  return onPath ? { command: "cairn", args: [] } : { command: process.execPath, args: [script] };
}

/** A cloned repository could hold a link that leads to any of the user's files. */
function openFile(root: string, file: string) {
  if (file.startsWith("~")) return openTextFile(realPath(expandHome(file)));
  const path = realPath(join(root, file));
  if (within(root, path) !== undefined) return openTextFile(path);
  throw new CairnError("invalid_input", `${file} leads outside the repository. Change it by hand.`);
}

function connect(root: string, { files, merge }: Client, write: boolean): Setup {
  const file = files.find((each) => existsSync(join(root, each))) ?? files[0];
  const { command, args } = program();
  const server = { launch: { command, args: [...args, "mcp"] }, root, file };
  const snippet = merge("", { ...server, eol: "\n" }) ?? "";
  if (!write) return { file, snippet, state: "shown" };
  const settings = openFile(root, file);
  const merged = merge(settings.text, { ...server, eol: settings.eol });
  if (merged !== undefined) settings.write(merged);
  return { file, snippet, state: merged === undefined ? "present" : "written" };
}

function instruct(root: string, client: Client, action: "add" | "remove"): Setup["instructions"] {
  const file = instructionFile(root, client);
  const { text, eol, write, remove } = openFile(root, file);
  const { command, args } = program();
  const commandLine = [command, ...args].map(shellWord).join(" ");
  const changed =
    action === "add" ? withInstructions(text, commandLine, { file, eol }) : withoutInstructions(text, file);
  if (changed === text) return { file, state: action === "add" ? "present" : "absent" };
  if (changed === "" && !lstatSync(join(root, file)).isSymbolicLink()) remove();
  else write(changed);
  return { file, state: action === "add" ? "written" : "removed" };
}

function render({ file, snippet, state, instructions }: Setup, { client }: SetupInput): string {
  const ofSettings = {
    written: `Added Cairn to ${file}. Restart the agent to load it.`,
    present: `${file} already has a server named cairn, which was left as it is.`,
    shown: instructions ? "" : `Add this to ${file}, or run \`cairn setup ${client} --write\`:\n\n${snippet}`,
  };
  const ofInstructions = {
    written: `Wrote a block about Cairn in ${instructions?.file}.`,
    present: `${instructions?.file} already has the block about Cairn.`,
    removed: `Removed the block about Cairn from ${instructions?.file}.`,
    absent: `${instructions?.file} has no block about Cairn.`,
  };
  const hint = `Agents use Cairn more when their instructions name it: \`cairn setup ${client} --instructions add\`.`;
  const second = instructions ? ofInstructions[instructions.state] : state === "written" && hint;
  return [ofSettings[state], second].filter(Boolean).join("\n");
}

export function setup(given: unknown, options: TaskOptions & { root: string }): Outcome {
  const parsed = setupInput.safeParse(given);
  if (!parsed.success) {
    const { client, instructions } = setupInput.shape;
    const [field, { options: choices }] =
      parsed.error.issues[0]?.path[0] === "client" ? ["client", client] : ["instructions", instructions.unwrap()];
    throw new CairnError("invalid_input", `${field} must be one of ${choices.join(", ")}.`, { cause: parsed.error });
  }
  const input = parsed.data;
  const { root } = options;
  const client = clients[input.client];
  const details: Notice[] = client.caveat ? [{ code: "client_caveat", message: client.caveat }] : [];
  if (existsSync(join(root, COMPETING_AGENT))) {
    const message = `${COMPETING_AGENT} competes with the code_research tool for the same questions. Consider removing it.`;
    details.push({ code: "competing_agent", message });
  }
  for (const notice of details) notify(options, notice);
  const done = {
    ...connect(root, client, input.write),
    instructions: input.instructions && instruct(root, client, input.instructions),
  };
  const notices = details.map(({ message }) => message);
  const result = { ...done, notices, ...(details.length > 0 && { noticeDetails: details }) };
  return { result, notices, failed: false, render: () => render(done, input) };
}
