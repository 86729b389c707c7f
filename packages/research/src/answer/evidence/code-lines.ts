import { commentLines } from "@x/graph/internal";

/** The lines that are neither comments nor mere punctuation. */
export function codeLines({ text, language }: { text: string; language: string }): string[] {
  const lines = text.split("\n");
  const isComment = commentLines(lines, language);
  return lines.filter((line, at) => !isComment[at] && /[\w\u00aa-\uffff]/.test(line));
}
