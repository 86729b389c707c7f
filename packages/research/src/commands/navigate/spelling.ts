import type { OperationContext } from "../context";

/** A symbol as the user wrote it, with the file of a `file:line` or `file:name` made root-relative. */
export function spelt(context: OperationContext, symbol: string): string {
  const [, file, rest = ""] = /^((?:[A-Za-z]:)?[^:]*\.\w+)(:.+|#L\d+)?$/.exec(symbol.trim()) ?? [];
  const isPath = file !== undefined && (rest !== "" || /[\\/]/.test(file));
  return isPath ? context.path(file) + rest.replace(/^#L/, ":") : symbol;
}
