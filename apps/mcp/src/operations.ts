import { defineOperation } from "@x/research/internal";
import * as z from "zod";

export const setupInput = z.strictObject({
  client: z.enum(["claude", "codex", "cursor", "vscode"]).describe("The coding agent"),
  write: z.boolean().default(false).describe("Merge it into the project's file, keeping what is there"),
});

export const setupOperation = defineOperation({
  command: "setup",
  summary: "Show or write the settings that connect a coding agent",
  group: "Maintain",
  examples: ["setup claude", "setup vscode --write"],
  input: setupInput,
  positionals: ["client"],
  load: async () => (await import("./setup/setup")).setup,
});
