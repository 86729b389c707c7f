import { escapeLineBreaks } from "@x/common";

/** The fields of results that hold a file's name, or something made from one, such as a module's name. */
const namingField = /(path|file|folder|name|module)s?$|^(from|to|label)$/i;

/**
 * A copy of a result for rendering as text. A file's name may hold a line feed, and could then forge a line of the
 * answer, such as "Coverage complete.". The result itself keeps the true names, since JSON escapes them.
 */
export function withPrintableNames<Value>(value: Value, field = ""): Value {
  if (typeof value === "string") return (namingField.test(field) ? escapeLineBreaks(value) : value) as Value;
  if (Array.isArray(value)) return value.map((item) => withPrintableNames(item, field)) as Value;
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withPrintableNames(item, key)])) as Value;
}
