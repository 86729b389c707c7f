// Checks on what a host passes to a library. Types do not protect a caller in plain JavaScript, or data read from a file.
import { CairnError } from "./errors";
import type { Notice, TaskOptions } from "./events";
import { clip, editDistance } from "./text";

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(clip(value, 40));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  const name = value.constructor?.name ?? "Object";
  return `${/^[AEIO]/.test(name) ? "an" : "a"} ${name === "Object" ? "object" : name}`;
}

/** Throws unless `isValid`. The message reads "`name` must be `expected`, but it is …". */
export function checkArgument(isValid: unknown, name: string, expected: string, value: unknown): asserts isValid {
  if (isValid) return;
  throw new CairnError("invalid_input", `${name} must be ${expected}, but it is ${describe(value)}.`, { value });
}

/** An object that can hold named options, so not an array. */
export const isRecord = (value: unknown): boolean =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** An array, a set, a generator or the like. A string is not one, since it would be read letter by letter. */
export const isList = (value: unknown): boolean =>
  typeof value === "object" && value !== null && Symbol.iterator in value;

/** Checks the options that every long call takes. A common slip is to pass the controller in place of its signal. */
export function checkTask(task: TaskOptions): void {
  checkArgument(isRecord(task), "The options", "an object such as { signal }", task);
  const { signal, onEvent } = task;
  checkArgument(!signal || typeof signal.throwIfAborted === "function", "signal", "an AbortSignal", signal);
  checkArgument(!onEvent || typeof onEvent === "function", "onEvent", "a function", onEvent);
}

/** A notice for each option that is set and not known, with the known one that it may be a slip for. */
export function unknownOptions(callee: string, options: object, known: readonly string[]): Notice[] {
  const plain = (name: string) => name.toLowerCase().replace(/[-_]/g, "");
  return Object.entries(options)
    .filter(([name, value]) => value !== undefined && !known.includes(name))
    .map(([name]) => {
      const meant = known.find((each) => name.length > 4 && editDistance(plain(each), plain(name), 2) <= 2);
      const hint = meant ? `Did you mean "${meant}"?` : `It takes ${known.join(", ")}.`;
      return { code: "unknown_option", message: `${callee} has no option "${name}". ${hint}` };
    });
}
