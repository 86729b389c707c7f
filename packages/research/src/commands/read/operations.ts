import * as z from "zod";
import { scopeFields, textField } from "../fields";
import { defineOperation } from "../operation";

const MAX_ITEMS = 200;

export const readInput = z
  .strictObject({
    targets: z
      .array(textField(""))
      .max(MAX_ITEMS)
      .default([])
      .describe(
        "Each is Name, Type.name, file, file:10-40, file:name, a folder, 'GET /url', 'A -> B', 'callers NAME', 'grep REGEX in:PATH', 'routes WORDS', 'history NAME' or a question",
      ),
    question: textField("A question in plain words, whose likeliest code is added").optional(),
    have: z.array(textField("")).max(MAX_ITEMS).optional().meta({
      description: "Leave out what you have: the id of an earlier reading, a file, or file:10-40",
      value: "ID",
    }),
    paths: scopeFields().paths,
    tokens: z.int().min(100).max(100_000).default(9000).describe("The most tokens of text to give"),
  })
  .refine(({ targets, question }) => targets.length > 0 || question !== undefined, "give targets or a question");

export const readOperations = {
  read: defineOperation({
    command: "read",
    summary: "Show whole functions for many names, routes, places or a question, with their flow and callers",
    group: "Ask",
    examples: [
      'read "how is a session signed?"',
      'read Session.save "POST /login" src/auth/token.ts:10-40',
      'read "handle_request -> Session.save" "grep SESSION_TTL" --have r1f3a91c07',
    ],
    input: readInput,
    positionals: ["targets"],
    load: async () => (await import("./read")).read,
  }),
};
