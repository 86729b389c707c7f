import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Style } from "./style";

const MAX_WIDTH = 110;
const PLACE = /(?<![\p{L}\p{N}_./@+-])([\p{L}\p{N}_./@+-]+):(\d+)(?:-\d+)?/gu;
const INLINE = /(`+)(.+?)\1(?!`)|\*\*(.+?)\*\*|\\([!-/:-@[-`{-~])/g;

export interface Look {
  /** Whether the text is Markdown. Other text only has its citations linked. */
  markdown: boolean;
  root: string;
  columns: number;
  style: Style;
}

/** Links each `path:line` that names a file under the root. */
function linkPlaces(text: string, { root, style }: Look): string {
  return text.replace(PLACE, (place, path: string, line: string) => {
    const file = join(root, path);
    return !path.split("/").includes("..") && existsSync(file) ? style.link(style.blue(place), file, line) : place;
  });
}

/** A word of a paragraph: how it is drawn, and how many columns that takes. */
type Word = { drawn: string; width: number };

function wordsOf(text: string, look: Look): Word[] {
  const words: Word[] = [{ drawn: "", width: 0 }];
  const add = (run: string, paint = (plain: string) => plain) => {
    for (const [at, piece] of run.split(" ").entries()) {
      const word = (at === 0 && words.pop()) || { drawn: "", width: 0 };
      const linked = linkPlaces(piece, look);
      words.push({
        drawn: word.drawn + (piece && linked === piece ? paint(piece) : linked),
        width: word.width + piece.length,
      });
    }
  };
  const addMarkup = (run: string, paint = (plain: string) => plain) => {
    let end = 0;
    for (const { 0: whole, 2: code, 3: strong, 4: literal = "", index } of run.matchAll(INLINE)) {
      add(run.slice(end, index), paint);
      if (code) add(code.trim(), (plain) => paint(look.style.cyan(plain)));
      else if (strong) addMarkup(strong, look.style.bold);
      else add(literal, paint);
      end = index + whole.length;
    }
    add(run.slice(end), paint);
  };
  addMarkup(text);
  return words.filter(({ width }) => width > 0);
}

function wrap(words: readonly Word[], lead: string, columns: number): string {
  let text = lead;
  let used = lead.length;
  for (const [at, { drawn, width }] of words.entries()) {
    const fits = used + 1 + width <= columns;
    if (at > 0) text += fits ? " " : `\n${" ".repeat(lead.length)}`;
    text += drawn;
    used = at > 0 && fits ? used + 1 + width : lead.length + width;
  }
  return text;
}

function drawLine(line: string, look: Look): string {
  const columns = Math.min(look.columns || MAX_WIDTH, MAX_WIDTH);
  const heading = /^#{1,6} +(.*)/.exec(line)?.[1];
  if (heading !== undefined) return look.style.bold(wrap(wordsOf(heading, look), "", columns));
  if (line.startsWith("|")) return linkPlaces(line, look);
  const lead = /^ *(?:[-*>] +|\d+\. +)?/.exec(line)?.[0] ?? "";
  return wrap(wordsOf(line.slice(lead.length), look), lead.replace(/[-*]/, "•").replace(">", "│"), columns);
}

/** Draws text, already neutralised, for a terminal. Of Markdown it knows what reports use. */
export function decorate(text: string, look: Look): string {
  if (!look.markdown) return linkPlaces(text, look);
  let fence: string | undefined;
  return text
    .split("\n")
    .flatMap((line) => {
      const mark = /^ *(`{3,}|~{3,})/.exec(line)?.[1];
      if (fence === undefined && mark === undefined) return drawLine(line, look);
      if (fence !== undefined && !(mark?.startsWith(fence) && line.trim() === mark)) {
        return `  ${look.style.dim("│")} ${line}`;
      }
      fence = fence === undefined ? mark : undefined;
      return [];
    })
    .join("\n");
}
