import { CairnError } from "@x/common";
import type { Command } from "@x/research";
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

/** Describes `cairn mcp`, which `startServer` runs. */
export const serveCommand: Command = {
  command: "mcp",
  summary: "Serve coding agents over the Model Context Protocol",
  group: "Maintain",
  examples: ["mcp", "mcp --http --port 7433"],
  input: serveInput,
};

/** The server's own options, with their defaults. Those of the codebase are checked when it is opened. */
export function parseServerOptions(options: unknown): z.output<typeof serveInput> {
  const parsed = z.object(serveInput.shape).safeParse(options);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join(".") || "options"}: ${message}.`);
  throw new CairnError("invalid_input", problems.join(" "), { cause: parsed.error });
}
