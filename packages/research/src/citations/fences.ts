/** The document with its code blocks blanked and every offset kept: what they hold is an example, not a claim. */
export function outsideFences(markdown: string): string {
  const lines = markdown.split("\n");
  let open: { mark: string; at: number } | undefined;
  for (const [at, line] of lines.entries()) {
    const [, mark, info] = /^\s*(`{3,}|~{3,}(?!~))([^`]*)$/.exec(line) ?? [];
    if (!mark) continue;
    if (!open) open = { mark, at };
    else if (mark.startsWith(open.mark) && !info?.trim()) {
      for (let inside = open.at; inside <= at; inside++) lines[inside] = " ".repeat(lines[inside]?.length ?? 0);
      open = undefined;
    }
  }
  return lines.join("\n");
}
