import * as z from "zod";
import { textField } from "../fields";
import { defineOperation } from "../operation";

export const explainInput = z.strictObject({
  from: textField("The symbol to start at: name, Type.name, file:name or file:line"),
  to: textField("The symbol to reach"),
  llm: z.boolean().default(true).describe("Have the synthesis model narrate each hop, if one is configured"),
  depth: z.int().min(1).max(100).optional().describe("The most hops to follow"),
  maxNodes: z.int().min(1).max(1_000_000).optional().describe("The most symbols to visit"),
  gaps: z.int().min(0).max(10_000).optional().describe("The most unsettled sites to list"),
});

export const explainOperations = {
  explain: defineOperation({
    command: "explain",
    summary: "Show how a call of one symbol leads to another, hop by hop",
    group: "Ask",
    examples: ["explain handleRequest Session.save"],
    input: explainInput,
    positionals: ["from", "to"],
    format: "markdown",
    load: async () => (await import("./explain")).explain,
  }),
};
