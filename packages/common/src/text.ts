/** `12,345`, in every locale, and without the time that `Intl` takes to load. */
export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The first `limit` names, and how many more of `total` there are. */
export function someOf(names: readonly string[], limit: number, total = names.length): string {
  const shown = names.slice(0, limit);
  return shown.join(", ") + (total > shown.length ? ` and ${formatCount(total - shown.length)} more` : "");
}

/** At most `length` UTF-16 units, ending in an ellipsis if any were cut, and never in half a character. */
export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;

/** A pattern that matches the text literally, in JavaScript and in RE2. */
export const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Insertions, deletions, replacements and swaps of neighbours. Gives up once there are more than `most`. */
export function editDistance(a: string, b: string, most: number): number {
  if (Math.abs(a.length - b.length) > most) return Number.POSITIVE_INFINITY;
  let beforeLast: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const swapped = a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1];
      const replace = (last[column - 1] ?? 0) + (a[row - 1] === b[column - 1] ? 0 : 1);
      const swap = swapped ? (beforeLast[column - 2] ?? 0) + 1 : replace;
      current.push(Math.min(replace, swap, (last[column] ?? 0) + 1, (current[column - 1] ?? 0) + 1));
    }
    if (Math.min(...current) > most) return Number.POSITIVE_INFINITY;
    [beforeLast, last] = [last, current];
  }
  return last[b.length] ?? 0;
}

/** A line end at the very end starts no further line. */
export function countLines(text: string): number {
  let lines = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines += 1;
  return lines;
}

/** The lines that `countLines` counts, without their ends. */
export const splitLines = (text: string): string[] => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));

/** Writes line breaks as escapes, so that a file's name cannot start a line of its own in an answer. */
export const escapeLineBreaks = (text: string): string =>
  text
    .replaceAll("\n", "\\n")
    .replace(/[\v\f\r\u0085\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
