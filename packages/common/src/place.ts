/** Lines of a file. The path is root-relative with `/`; lines are 1-based and inclusive. */
export interface SourceRange {
  path: string;
  startLine: number;
  endLine: number;
}

/**
 * What follows a path to make it a place: `:3`, `:3-9`, a compiler's `:3:14`, or a code host's `#L3-L9`. Its first
 * group is the start line and its second the end line. Code that finds places in prose builds on it.
 */
export const linesPattern = String.raw`(?::L?|#L)(\d+)(?:[-–]L?(\d+)|:\d+)?`;

const wholePlace = new RegExp(`^(.+?)${linesPattern}$`, "s");

/** Splits `src/a.ts:3-9` into its parts. A path with no lines comes back alone. */
export function parsePlace(text: string): { path: string; startLine?: number; endLine?: number } {
  const [, path, start, end = start] = wholePlace.exec(text) ?? [];
  return path === undefined ? { path: text } : { path, startLine: Number(start), endLine: Number(end) };
}
