import { defineOperation, type Operation } from "@x/research/internal";
import * as z from "zod";

export const serveInput = z.strictObject({
  http: z.boolean().default(false).describe("Serve Streamable HTTP, and not stdio"),
  host: z.string().default("127.0.0.1").describe("The address to listen on. Any but loopback needs CAIRN_MCP_TOKEN"),
  port: z.int().min(0).max(65_535).default(7433).describe("The port to listen on; 0 picks a free one"),
  allowedHosts: z
    .array(z.string())
    .optional()
    .meta({ description: "Another host name that clients may use for this server", flag: "allow-host", value: "NAME" }),
  wait: z
    .number()
    .positive()
    .max(86_400)
    .default(45)
    .meta({ description: "How long a call may take before the client is told to call again", value: "SECONDS" }),
});

export const setupInput = z.strictObject({
  client: z.enum(["claude", "codex", "cursor", "vscode"]).describe("The coding agent"),
  write: z.boolean().default(false).describe("Merge it into the project's file, keeping what is there"),
});

/** `cairn mcp` is described like an operation, but `startServer` runs it: it opens its own session, and has no result. */
export const serveCommand = {
  command: "mcp",
  summary: "Serve coding agents over the Model Context Protocol",
  group: "Maintain",
  examples: ["mcp", "mcp --http --port 7433"],
  input: serveInput,
} satisfies Omit<Operation, "load">;

export const setupOperation = defineOperation({
  command: "setup",
  summary: "Show or write the settings that connect a coding agent",
  group: "Maintain",
  examples: ["setup claude", "setup vscode --write"],
  input: setupInput,
  positionals: ["client"],
  load: async () => (await import("./setup/setup")).setup,
});
