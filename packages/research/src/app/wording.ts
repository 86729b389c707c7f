// Advice travels as data up to the session, which puts it into the words of the app that is being served.
import { CairnError, type TaskOptions, type Wording, withAdvice } from "@x/common";
import { operations } from "../commands/list";

/** The options of `openCodebase` that stand for the command line's global flags. */
const openingOptions: Record<string, string> = {
  root: "root",
  database: "config.database.url",
  repository: "config.database.repository",
};

/** Words advice for a program that calls `openCodebase`: it names methods and their options. */
export const libraryWording: Wording = ({ purpose, operation, option, value }) => {
  const literal = JSON.stringify(value);
  if (operation === undefined) {
    if (option === undefined) return value === undefined ? undefined : `To ${purpose}, call again with ${literal}.`;
    if (option in openingOptions) return `To ${purpose}, give \`${openingOptions[option]}\` to \`openCodebase\`.`;
    return `To ${purpose}, ${value === undefined ? `change \`${option}\`` : `pass \`${option}: ${literal}\``}.`;
  }
  const found = Object.entries(operations).find(([, { command }]) => command === operation);
  if (!found) return undefined;
  const [method, { positionals }] = found;
  const field = option ?? (value === undefined ? undefined : positionals?.[0]);
  const input = field === undefined ? "" : `{ ${field}${value === undefined ? "" : `: ${literal}`} }`;
  return `To ${purpose}, call \`codebase.${method}(${input})\`.`;
};

/** An error whose message ends with its advice. It is a copy, because several calls may share one failure. */
export function wordedError(error: unknown, wording: Wording): unknown {
  if (!(error instanceof CairnError) || !error.advice) return error;
  const worded = new CairnError(error.code, withAdvice(error, wording), error);
  worded.stack = error.stack?.replace(error.message, () => worded.message);
  return worded;
}

/** Runs some work, and words the advice of its failure. */
export async function withWordedErrors<Result>(wording: Wording, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw wordedError(error, wording);
  }
}

/** A listener that passes events on, with the message of each notice ending in its advice. */
export const wordedListener = (listener: TaskOptions["onEvent"], wording: Wording): TaskOptions["onEvent"] =>
  listener &&
  ((event) => listener(event.type === "notice" ? { ...event, message: withAdvice(event, wording) } : event));
