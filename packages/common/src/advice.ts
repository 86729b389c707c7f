/**
 * A next step, as data. The same step is a flag on the command line, an argument over MCP and an option in the
 * library, so a library says what to do and each app chooses the words.
 */
export interface Advice {
  /** What the step achieves, as words that can follow "To": `try again`, `see the other 12`. */
  purpose: string;
  /** The operation to run, by the words of its command: `doctor`, `memory list`. Absent for the one that is running. */
  operation?: string;
  /** The input field to set, by its name in the operation's schema: `maxNodes`. */
  option?: string;
  /** What to set the option to or, with no option, the operation's argument. A number that is left out is raised. */
  value?: string | number | boolean;
}

/** Turns advice into one sentence, or into nothing when the reader has no way to follow it. */
export type Wording = (advice: Advice) => string | undefined;

/** A message, followed by its advice in an app's own words. */
export const withAdvice = ({ message, advice }: { message: string; advice?: Advice }, wording: Wording): string =>
  [message, advice && wording(advice)].filter(Boolean).join(" ");
