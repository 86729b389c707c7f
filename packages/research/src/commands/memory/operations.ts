import * as z from "zod";
import { noteKinds } from "../../memory/kinds";
import { pageFields, textField } from "../fields";
import { defineOperation } from "../operation";

export const addInput = z.strictObject({
  text: textField("The note, in Markdown. A path:line in it is cited"),
  kind: z.enum(noteKinds).default("learning").describe("What the note records"),
  citations: z
    .array(z.string())
    .max(50)
    .optional()
    .meta({ description: "Code that it rests on: path:line-line, a file or a symbol", flag: "cite", value: "PLACE" }),
});

export const listInput = z.strictObject({
  query: textField("Only those with these words, in their text or the files and symbols that they cite").optional(),
  kind: z
    .enum([...noteKinds, "finding"])
    .optional()
    .describe("Only this kind"),
  path: z.string().optional().describe("Only those that cite this file or folder"),
  stale: z.boolean().default(false).describe("Only those whose code has changed"),
  ...pageFields(30),
});

export const forgetInput = z.strictObject({ id: textField("The id of a note or finding") });

export const verifyInput = z.strictObject({
  files: z.array(z.string()).min(1).max(1000).describe("Markdown files: saved reports, notes or any docs"),
  strict: z.boolean().default(false).describe("Fail also when cited code has only moved"),
  fix: z.boolean().default(false).describe("Rewrite citations of moved code, and add hashes to those that have none"),
});

export const memoryOperations = {
  memoryAdd: defineOperation({
    command: "memory add",
    summary: "Save a note that turns stale when the code it cites changes",
    group: "Remember",
    examples: ['memory add "Keys rotate oldest first" --kind pitfall --cite src/auth/keys.ts:40-52'],
    input: addInput,
    positionals: ["text"],
    load: async () => (await import("./add")).add,
  }),
  memoryList: defineOperation({
    command: "memory list",
    summary: "List notes and findings, and whether each still holds",
    group: "Remember",
    examples: ["memory list", "memory list --path src/auth", "memory list --stale"],
    input: listInput,
    positionals: ["query"],
    load: async () => (await import("./list")).list,
  }),
  memoryForget: defineOperation({
    command: "memory forget",
    summary: "Delete a note or a finding",
    group: "Remember",
    examples: ["memory forget 3fa9c1d2"],
    input: forgetInput,
    positionals: ["id"],
    load: async () => (await import("./forget")).forget,
  }),
  verify: defineOperation({
    command: "verify",
    summary: "Check a document's citations against the code, and fail if they have drifted",
    group: "Remember",
    examples: ["verify docs/sessions.md", "verify --fix docs/*.md"],
    input: verifyInput,
    positionals: ["files"],
    load: async () => (await import("./verify")).verify,
  }),
};
