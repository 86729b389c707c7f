const lineComment = /^\s*(\/\/|\*(\s|$)|#(\s|:|$))/;
const blockOpening = /^\s*\/\*/;

/** Which lines are comments or doc strings. A guess that serves any language, and only steers choices. */
export function proseLines(lines: readonly string[]): boolean[] {
  // A piece of a long unit may start inside a block comment.
  const closing = lines.findIndex((line) => /\*\/\s*$/.test(line));
  let inBlock = closing >= 0 && !lines.slice(0, closing + 1).some((line) => line.includes("/*"));
  let inDocString = false;
  return lines.map((line) => {
    inBlock ||= blockOpening.test(line);
    const quotes = line.match(/"""|'''/g)?.length ?? 0;
    const prose = inBlock || inDocString || quotes > 0 || lineComment.test(line);
    if (line.includes("*/")) inBlock = false;
    if (quotes % 2 === 1) inDocString = !inDocString;
    return prose;
  });
}

/** The lines that are neither prose nor mere punctuation. */
export function codeLines(text: string): string[] {
  const lines = text.split("\n");
  const prose = proseLines(lines);
  return lines.filter((line, at) => !prose[at] && /[\w\u00aa-\uffff]/.test(line));
}
