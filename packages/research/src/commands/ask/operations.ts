import * as z from "zod";
import { scopeFields, textField } from "../fields";
import { defineOperation } from "../operation";

const MAX_DEPTH = 5;
/** Room for a bug report with its logs. */
const MAX_QUESTION_LENGTH = 200 * 1024;
const questionTooLong = "is longer than 200 KB. Keep the description, the error and its stack trace";

const html = z
  .string()
  .optional()
  .meta({ description: "Also write the report as a self-contained page", value: "FILE" });

export const researchInput = z.strictObject({
  question: z
    .string()
    .max(MAX_QUESTION_LENGTH, questionTooLong)
    .regex(/\S/, "must not be empty")
    .describe("A question about the code, a bug report or a stack trace"),
  brief: z.boolean().default(false).describe("Answer in under 2,000 tokens, and keep the full report under an id"),
  llm: z.boolean().default(true).describe("Use the language models, if any are configured"),
  depth: z
    .int()
    .min(0)
    .max(MAX_DEPTH)
    .optional()
    .describe("How many rounds of reading follow the first search. By default it adapts"),
  paths: scopeFields().paths,
  html,
});

export const reportInput = z.strictObject({ id: textField("The id that research gave"), html });

export const researchOperations = {
  research: defineOperation({
    command: "research",
    summary: "Answer a question about the code with a cited report",
    group: "Ask",
    examples: [
      'research "how does session signing work?"',
      'research --brief "how do I add a new output format?"',
      'research --no-llm --path src/auth "where are tokens refreshed?"',
      "research - < crash.log",
    ],
    input: researchInput,
    positionals: ["question"],
    standardInput: "question",
    format: "markdown",
    load: async () => (await import("./research")).research,
  }),
  report: defineOperation({
    command: "report",
    summary: "Show the full report behind an earlier answer, if its code is unchanged",
    group: "Ask",
    examples: ["report f3a91c07be", "report f3a91c07be --html report.html"],
    input: reportInput,
    positionals: ["id"],
    format: "markdown",
    load: async () => (await import("./research")).report,
  }),
};
