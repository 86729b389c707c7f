import * as z from "zod";
import { pageFields, scopeFields, textField } from "../fields";
import { defineOperation } from "../operation";

export const searchInput = z.strictObject({
  query: textField("Words, an identifier, or with regex a pattern"),
  regex: z.boolean().default(false).describe("Match a regular expression, with one hit for each line"),
  lexical: z.boolean().default(false).describe("Rank by keywords alone"),
  semantic: z.boolean().default(false).describe("Rank by vectors alone"),
  multiHop: z.boolean().default(false).describe("Also follow the best hits to the code that is like them"),
  ...scopeFields(),
  ...pageFields(10),
  limit: pageFields(10).limit.unwrap().optional().describe("The most hits to return: 10, or 100 lines with regex"),
});

export const similarInput = z.strictObject({
  place: textField("A file and a line in it, as path:line"),
  ...scopeFields(),
  ...pageFields(10),
});

export const searchOperations = {
  search: defineOperation({
    command: "search",
    summary: "Find code by meaning and keywords, or by a pattern",
    group: "Ask",
    examples: ['search "retry with backoff"', "search --regex 'def \\w+_session' --path src"],
    input: searchInput,
    positionals: ["query"],
    load: async () => (await import("./search")).search,
  }),
  similar: defineOperation({
    command: "similar",
    summary: "Find code that is like the code at a line",
    group: "Ask",
    examples: ["similar src/auth/session.ts:45"],
    input: similarInput,
    positionals: ["place"],
    load: async () => (await import("./search")).similar,
  }),
  exportChunks: defineOperation({
    command: "export chunks",
    summary: "Print every chunk as a line of JSON",
    group: "Maintain",
    examples: ["export chunks > chunks.jsonl"],
    input: z.strictObject({ text: z.boolean().default(false).describe("Include each chunk's text") }),
    format: "rows",
    load: async () => (await import("./export-chunks")).exportChunks,
  }),
};
