// The block about Cairn in a project's instruction file. An agent's helpers read that file, and never see what an MCP
// server says of itself, so the block names a command that they can run too.
import { statSync } from "node:fs";
import { join } from "node:path";
import { CairnError } from "@x/common";
import type { Client } from "./clients";
import { openTextFile } from "./edit-file";

const START = "<!-- cairn:start -->";
const END = "<!-- cairn:end -->";
const marker = /^<!-- cairn:(start|end) -->[ \t]*\r?$/gm;
/** A block, with the blank line that was put before it. */
const block = /((?<=\n)\r?\n)?^<!-- cairn:start -->[ \t]*\r?\n[\s\S]*?^<!-- cairn:end -->[ \t]*(?:\r?\n|$)/gm;

const blockLines = (program: string): string[] => [
  START,
  "## Reading this code",
  "",
  `Before grep or opening files, use Cairn's \`read_code\` tool, or run \`${program} read "your question"\`.`,
  `Then ask for all that you still need at once: \`${program} read Type.method "POST /url" src/file:10-40 "grep REGEX"\`.`,
  "It gives whole functions with line numbers, the calls between them, their callers, and what to read next.",
  `Before changing a function, run \`${program} impact NAME\` to see what depends on it.`,
  END,
];

/** The file that a client reads. Claude Code's may only import the one that other agents read. */
export function instructionFile(root: string, { instructions }: Client): string {
  const { files = [], fresh = "AGENTS.md" } = instructions ?? {};
  const file = files.find((each) => statSync(join(root, each), { throwIfNoEntry: false })?.isFile()) ?? fresh;
  if (fresh !== "CLAUDE.md") return file;
  const { text } = openTextFile(join(root, file));
  return /^@(\.\.?\/)?AGENTS\.md\s*$/m.test(text) && !text.includes(START) ? "AGENTS.md" : file;
}

/** With one marker gone, nobody can tell which lines are the user's own. */
function checkMarkers(text: string, file: string): void {
  const order = [...text.matchAll(marker)].map(([, which]) => which).join("");
  if (/^(startend)*$/.test(order)) return;
  throw new CairnError("invalid_config", `${file} has ${START} or ${END} without the other. Mend that by hand.`);
}

/** The text with the block at its end, or in place of an earlier one. */
export function withInstructions(text: string, program: string, { file, eol }: { file: string; eol: string }): string {
  checkMarkers(text, file);
  const fresh = blockLines(program).join(eol) + eol;
  if (text.search(block) < 0) return text === "" ? fresh : `${text}${text.endsWith("\n") ? "" : eol}${eol}${fresh}`;
  let count = 0;
  return text.replace(block, (_, blank = "") => (count++ === 0 ? blank + fresh : ""));
}

export function withoutInstructions(text: string, file: string): string {
  checkMarkers(text, file);
  return text.replace(block, "");
}
