import { CairnError } from "@x/common";
import type * as z from "zod";

/** Edits that turn `a` into `b`, where swapping two neighbours is one edit. */
function editDistance(a: string, b: string): number {
  const width = b.length + 1;
  const table = new Uint16Array((a.length + 1) * width);
  const at = (i: number, j: number) => table[i * width + j] ?? 0;
  for (let i = 0; i <= a.length; i += 1) {
    for (let j = 0; j <= b.length; j += 1) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const change = swapped ? at(i - 2, j - 2) + 1 : at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      table[i * width + j] = i === 0 || j === 0 ? i + j : Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, change);
    }
  }
  return at(a.length, b.length);
}

/** The choice that `word` is probably a slip for. Case, `_` and `-` do not count. */
export function closest(word: string, choices: readonly string[]): string | undefined {
  const plain = (text: string) => text.toLowerCase().replace(/[-_\s]/g, "");
  const typed = plain(word);
  const allowed = typed.length < 6 ? 1 : 2;
  return choices
    .filter((choice) => Math.abs(plain(choice).length - typed.length) <= allowed)
    .map((choice) => ({ choice, distance: editDistance(typed, plain(choice)) }))
    .filter(({ distance }) => distance <= allowed)
    .sort((a, b) => a.distance - b.distance)[0]?.choice;
}

/** One sentence on what is wrong with a field. It never repeats the value, which could be a key. */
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
  throw new CairnError("invalid_input", parsed.error.issues.map(describeIssue).join(" "));
}
