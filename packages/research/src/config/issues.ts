// Turns zod's validation issues into messages for people, for settings and for an operation's input alike.
import { CairnError, editDistance } from "@x/common";
import type * as z from "zod";

/** Finds the choice that `word` is probably a misspelling of. Case, `_` and `-` do not count. */
export function closest(word: string, choices: readonly string[]): string | undefined {
  const plain = (text: string) => text.toLowerCase().replace(/[-_\s]/g, "");
  const typed = plain(word);
  const allowed = typed.length < 6 ? 1 : 2;
  return choices
    .map((choice) => ({ choice, distance: editDistance(typed, plain(choice), allowed) }))
    .filter(({ distance }) => distance <= allowed)
    .sort((a, b) => a.distance - b.distance)[0]?.choice;
}

/** Says in one sentence what is wrong with a field. It never repeats the value, which could be a key. */
export function describeIssue(issue: z.core.$ZodIssue): string {
  const field = issue.path.join(".") || "input";
  if (issue.code === "invalid_type" && issue.input === undefined) return `${field} is required.`;
  if (issue.code !== "invalid_value") {
    const problem = issue.message.replace(/^Invalid input: /, "");
    return `${field}: ${problem.charAt(0).toLowerCase()}${problem.slice(1)}.`;
  }
  const choices = issue.values.map(String);
  const meant = typeof issue.input === "string" ? closest(issue.input, choices) : undefined;
  return `${field} must be one of ${choices.join(", ")}.${meant ? ` Did you mean "${meant}"?` : ""}`;
}

export function parseInput<Schema extends z.ZodObject>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input ?? {}, { reportInput: true });
  if (parsed.success) return parsed.data;
  throw new CairnError("invalid_input", parsed.error.issues.map(describeIssue).join(" "), { cause: parsed.error });
}
