import { CairnError } from "@x/common";
import { matchOutsideCodeBlocks } from "./markdown";
import type { Pin } from "./pin";
import { appendPins, version } from "./pin-format";

const commentPattern = /^<!-- cairn-citations (\d+)[ \t]*\n((?:(?![ \t]*-->|<!--)[^\n]*\n)*)[ \t]*-->[ \t]*$/gm;
const openingPattern = /^ {0,3}<!-- *cairn-citations +\d/gm;
const entryPattern =
  /^(\d{1,9})(?:-(\d{1,9}))?=([0-9a-f]{12})(?:,(?:([^,+]+)\+(\d{1,9})(?:@(\d{1,9})\/(\d{1,9}))?)?(?:,([^,]+))?)?$/;

/** The comment that ends a document always counts, even if the text before it left a code block open. */
function commentsIn(markdown: string): RegExpExecArray[] {
  const all = [...markdown.matchAll(commentPattern)];
  const final = all.filter(({ 0: comment, index }) => markdown.slice(index + comment.length).trim() === "");
  if (all.length === final.length) return all;
  return [...matchOutsideCodeBlocks(markdown.slice(0, final[0]?.index), commentPattern), ...final];
}

function decode(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}

function parseEntry(path: string, entry: string): Pin {
  const [, start, end, hash, word, offset, nth, of, written] = entryPattern.exec(entry) ?? [];
  if (!hash) {
    const message = `The cairn-citations comment has a damaged entry for ${path}. Restore it, or delete the comment.`;
    throw new CairnError("invalid_input", message, { value: entry });
  }
  const symbol = written === undefined ? word : decode(written);
  return {
    path,
    startLine: Number(start),
    endLine: Number(end ?? start),
    hash,
    ...(symbol && symbol !== "-" && { symbol }),
    ...(word && {
      anchor: { word, offset: Number(offset), ...(of && { copy: { nth: Number(nth), of: Number(of) } }) },
    }),
  };
}

/** The pins of every such comment in a document with `\n` line ends. */
export function parsePins(markdown: string): Pin[] {
  if (matchOutsideCodeBlocks(withoutPins(markdown), openingPattern).length > 0) {
    throw new CairnError("invalid_input", "The cairn-citations comment is damaged. Restore it, or delete the comment.");
  }
  return commentsIn(markdown).flatMap(([, written, body = ""]) => {
    if (Number(written) > version) {
      throw new CairnError(
        "invalid_input",
        `These citations are in format ${written}, from a newer Cairn. Upgrade Cairn.`,
      );
    }
    return body.split("\n").flatMap((line) => {
      const [path = "", ...entries] = line.trim().split(/\s+/);
      return entries.map((entry) => parseEntry(decode(path), entry));
    });
  });
}

/** A report's Markdown without the hashes, for a reader who will not save it. */
export function withoutPins(markdown: string): string {
  const cut = (text: string, { 0: comment, index }: RegExpExecArray) =>
    text.slice(0, index) + text.slice(index + comment.length);
  return `${commentsIn(markdown).reduceRight(cut, markdown).trimEnd()}\n`;
}

/** A document with these pins in place of any that it had. */
export const withPins = (markdown: string, pins: readonly Pin[]): string => appendPins(withoutPins(markdown), pins);
