import * as z from "zod";
import { pageFields, textField } from "../fields";
import { defineOperation } from "../operation";

export const historyInput = z.strictObject({
  target: textField("A symbol, a file, a folder, or lines as file:10-40"),
  ...pageFields(20),
});

export const historyOperations = {
  history: defineOperation({
    command: "history",
    summary: "List the commits that changed a symbol or a path, and the files that change with it",
    group: "Navigate",
    examples: ["history Session.save", "history src/auth/token.ts", "history src/auth/token.ts:10-40"],
    input: historyInput,
    positionals: ["target"],
    load: async () => (await import("./history")).history,
  }),
};
