import { existsSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { linesPattern } from "@x/common";
import { type Outcome, renderTerminal } from "@x/research";
import wrapAnsi from "wrap-ansi";
import type { Style } from "./style";

const MAX_WIDTH = 110;
const PLACE = new RegExp(String.raw`(?<![\p{L}\p{N}_./@+-])([\p{L}\p{N}_./@+-]+)${linesPattern}`, "gu");

export interface TerminalOptions {
  root: string;
  columns: number;
  style: Style;
}

/** Draws an answer for a terminal. A document is styled and wrapped; text, already neutralised, only gains links. */
export function decorate(
  answer: NonNullable<Outcome["document"]> | string,
  { root, columns, style }: TerminalOptions,
): string {
  const link = (label: string, path: string, line: number | string) => {
    const file = join(root, path);
    return !path.split("/").includes("..") && existsSync(file) ? style.link(style.blue(label), file, `${line}`) : label;
  };
  const linkPlaces = (text: string) => text.replace(PLACE, link);
  if (typeof answer === "string") return linkPlaces(answer);
  const width = Math.min(columns || MAX_WIDTH, MAX_WIDTH);
  const wrap = (text: string, indent: number) => wrapAnsi(text, Math.max(1, width - indent)).split("\n");
  const widthOf = (text: string) => [...stripVTControlCharacters(text)].length;
  const opensLinks = style.link("", root, "1") !== "";
  const { bold, dim, cyan: code } = style;
  return renderTerminal(answer, { bold, dim, code, link, linkPlaces, opensLinks, widthOf, wrap });
}
