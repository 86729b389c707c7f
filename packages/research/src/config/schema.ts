import * as z from "zod";

const languageServers = z.strictObject({
  enabled: z.boolean().optional().describe("Whether language servers on PATH are used. True by default"),
  timeoutSeconds: z.number().positive().optional().describe("How long to wait for a server's answer"),
  commands: z
    .record(z.string(), z.array(z.string()).min(1))
    .optional()
    .describe("For a language, the program and arguments that start its server"),
});

const research = z.strictObject({
  maxInputTokens: z.int().positive().optional().describe("The most evidence to give to synthesis"),
  concurrency: z.int().min(1).max(64).optional().describe("The most model calls at once"),
});

export const configSchema = z.strictObject({
  research: research.optional(),
  languageServers: languageServers.optional(),
});

/** The settings of `.cairn.json`. */
export type Config = z.output<typeof configSchema>;
