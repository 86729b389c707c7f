// Checks what a host passes to the public API, so that a wrong type is a coded error which names the field, and not a
// TypeError from deep inside. Unlike `checkArgument`, no message repeats a value, since settings hold keys.
import { CairnError, isRecord } from "@x/common";

/** What a field must be, as words and as a test. */
type Kind = readonly [description: string, test: (value: unknown) => boolean];

export const kinds = {
  string: ["a string", (value) => typeof value === "string"],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  amount: ["a number, 0 or more", (value) => typeof value === "number" && value >= 0],
  function: ["a function", (value) => typeof value === "function"],
  object: ["an object", isRecord],
  objects: ["an array of objects", (value) => Array.isArray(value) && value.every(isRecord)],
  strings: ["an array of strings", (value) => Array.isArray(value) && value.every((each) => typeof each === "string")],
  signal: ["an AbortSignal", (value) => value instanceof AbortSignal],
} satisfies Record<string, Kind>;

export const hasMethod = (name: string): Kind => [
  `an object with the method ${name}`,
  (value) => isRecord(value) && typeof Object(value)[name] === "function",
];

/** A field that is not listed may hold anything, and one that is not required may be absent or null. */
export function checkFields(
  name: string,
  given: unknown,
  fields: Record<string, Kind>,
  required: readonly string[] = [],
): void {
  if (!isRecord(given)) {
    const example = Object.keys(fields).slice(0, 2).join(", ");
    throw new CairnError("invalid_input", `${name} must be an object, such as { ${example} }.`, { value: name });
  }
  for (const [field, [description, test]] of Object.entries(fields)) {
    const value: unknown = Object(given)[field];
    if (value == null ? !required.includes(field) : test(value)) continue;
    throw new CairnError("invalid_input", `${name}.${field} must be ${description}.`, { value: `${name}.${field}` });
  }
}
