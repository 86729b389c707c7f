import type { LineRange } from "./spans";

/** A notebook as its reader sees it, on the lines of the `.ipynb` file. */
export interface NotebookView {
  /** The source of the cells, unescaped. Every other line is empty. */
  text: string;
  cells: LineRange[];
}

/** A string of a cell's source, and the line of the file that it is on. */
interface SourceString {
  cell: number;
  line: number;
  value: string;
}

/** Gives `undefined` if the text is not a notebook. */
export function viewNotebook(text: string): NotebookView | undefined {
  if (!isNotebook(text)) return undefined;
  const lines = text.split("\n").map(() => "");
  const cells: LineRange[] = [];
  let cell = 0;
  for (const source of sourceStrings(text)) {
    // Source lines that share a line of the file have to share it in the view, or later line numbers would shift.
    const value = source.value.trimEnd().replace(/[\r\n]+/g, " ");
    const before = lines[source.line - 1];
    lines[source.line - 1] = before ? `${before} ${value}` : value;
    const open = cells.at(-1);
    if (open && (source.cell === cell || open.last === source.line)) open.last = source.line;
    else cells.push({ first: source.line, last: source.line });
    cell = source.cell;
  }
  return { text: lines.join("\n"), cells };
}

function isNotebook(text: string): boolean {
  try {
    const notebook = JSON.parse(text);
    return Array.isArray(notebook?.cells ?? notebook?.worksheets);
  } catch {
    return false;
  }
}

/** Scans valid JSON for the strings under `cells[].source`, since `JSON.parse` keeps no positions. */
function* sourceStrings(json: string): Generator<SourceString> {
  /** For each open object its current key, and `[` for each open array. */
  const path: string[] = [];
  const isSource = (depth: number) =>
    path[depth - 3] === "cells" &&
    (depth === 3 || (depth === 5 && path[0] === "worksheets")) &&
    /^(?:source|input)$/.test(path[depth - 1] ?? "");
  let line = 1;
  let cell = 0;
  let expectsKey = false;
  for (let at = 0; at < json.length; at += 1) {
    const char = json[at];
    if (char === "\n") line += 1;
    else if (char === "{" || char === "[") path.push(char);
    else if (char === "}" || char === "]") path.pop();
    if (char === "{") cell += 1;
    if (char === "{" || char === ",") expectsKey = path.at(-1) !== "[";
    if (char !== '"') continue;
    const start = at;
    for (at += 1; json[at] !== '"'; at += 1) if (json[at] === "\\") at += 1;
    const literal = json.slice(start, at + 1);
    if (expectsKey) path[path.length - 1] = literal.slice(1, -1).replace("[", "");
    else if (isSource(path.length - (path.at(-1) === "[" ? 1 : 0))) yield { cell, line, value: JSON.parse(literal) };
    expectsKey = false;
  }
}
