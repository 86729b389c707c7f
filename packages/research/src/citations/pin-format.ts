// Writes the comment that holds a document's pins. Reading it back needs a Markdown parser, and is in `pin-comment.ts`.
import { groupBy } from "@x/common";
import { formatLines } from "../document/spans";
import type { Pin } from "./pin";

/*
 * Pins travel in Markdown as a comment, one line for each file:
 *
 *   <!-- cairn-citations 1
 *   src/a.ts 3-9=HASH,ANCHOR+OFFSET@NTH/OF,SYMBOL 20=HASH
 *   -->
 */
export const version = 1;

const encode = (value: string) =>
  value.replace(/[\s%,+<>`\p{Cc}\p{Cf}]/gu, (character) => encodeURIComponent(character));

/** An anchor with no symbol after it is the symbol; `-` stands for none. */
function formatEntry(pin: Pin): string {
  const { anchor, symbol } = pin;
  const copy = anchor?.copy ? `@${anchor.copy.nth}/${anchor.copy.of}` : "";
  const fields = [`${formatLines(pin)}=${pin.hash}`, anchor ? `${anchor.word}+${anchor.offset}${copy}` : ""];
  if (symbol !== anchor?.word) fields.push(encode(symbol ?? "-"));
  return fields.join(",").replace(/,$/, "");
}

function formatPins(pins: readonly Pin[]): string {
  const files = [...groupBy(pins, ({ path }) => path)];
  const lines = files.map(([path, group]) => `${encode(path)} ${group.map(formatEntry).join(" ")}\n`);
  return `<!-- cairn-citations ${version}\n${lines.join("")}-->\n`;
}

/** A document that has no pins yet, with these at its end. */
export const appendPins = (markdown: string, pins: readonly Pin[]): string =>
  `${markdown.trimEnd()}\n${pins.length > 0 ? `\n${formatPins(pins)}` : ""}`;
