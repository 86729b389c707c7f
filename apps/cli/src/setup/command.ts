import type { Command } from "@x/research";
import * as z from "zod";

export const setupInput = z.strictObject({
  client: z
    .enum(["claude", "codex", "cursor", "gemini", "opencode", "vscode", "windsurf", "zed"])
    .describe("The coding agent"),
  write: z.boolean().default(false).describe("Merge it into the agent's file, keeping what is there"),
  instructions: z.enum(["add", "remove"]).optional().meta({
    description: "Add or remove a short block about Cairn in the agent's instructions, such as AGENTS.md or CLAUDE.md",
    value: "ACTION",
  }),
});

export type SetupInput = z.output<typeof setupInput>;

export const setupCommand: Command = {
  command: "setup",
  summary: "Show or write the settings that connect a coding agent",
  group: "Maintain",
  examples: ["setup claude", "setup vscode --write", "setup codex --write --instructions add"],
  input: setupInput,
  positionals: ["client"],
};
