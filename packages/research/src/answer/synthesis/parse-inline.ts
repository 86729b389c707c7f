import type { Piece } from "./statement";

/** Whether the code that the model was shown indexes this name, as in `argv[`. */
export type IsIndexed = (name: string) => boolean;

const longestRun = 8;
const codeSpan = /(`{1,3})([^`]+)\1/g;
const reference = /\[(?:\^|sources? ?)?(\d{1,9}(?: ?(?:,|;|-|–|and) ?\d{1,9}){0,20})\]/gi;
const abbreviation = /\b(e\.g|i\.e|vs|cf|etc)\.\s*$/i;

const textPiece = (text: string): Piece[] => (text === "" ? [] : [{ type: "text", text }]);

/** `1, 3-5` as 1, 3, 4, 5. */
function numbersIn(list: string): number[] {
  return [...list.matchAll(/(\d+)(?: ?[-–] ?(\d+))?/g)].flatMap(([, from, to = from]) => {
    const [first, last] = [Number(from), Number(to)];
    if (last < first || last - first >= longestRun) return [first, last];
    return Array.from({ length: last - first + 1 }, (_, step) => first + step);
  });
}

/** Brackets that touch a word are a subscript, unless they close a clause and no shown code indexes that word. */
function isSubscript(before: string, after: string, isIndexed: IsIndexed): boolean {
  const name = /([\w$]{1,80})(\(\))?(\[\w*\])*$/.exec(before.slice(-120))?.[1];
  if (name === undefined) return false;
  return isIndexed(name) || !/^(\[\d+\])*([.,;:!?](\s|$)|\s*$)/.test(after);
}

function withEmphasis(prose: string): Piece[] {
  return prose
    .split(/\*\*([^*]+)\*\*/)
    .flatMap((part, at): Piece[] =>
      at % 2 === 1 ? [{ type: "strong", text: part }] : textPiece(part.replaceAll("**", "")),
    );
}

function parseProse(prose: string, isIndexed: IsIndexed): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: written, 1: list = "", index } of prose.matchAll(reference)) {
    const before = prose.slice(from, index);
    if (isSubscript(before, prose.slice(index + written.length), isIndexed)) continue;
    pieces.push(...withEmphasis(before), ...numbersIn(list).map((number): Piece => ({ type: "reference", number })));
    from = index + written.length;
  }
  return [...pieces, ...withEmphasis(prose.slice(from))];
}

/** Drops what separates or wraps references, as in `([1], [2])`, since code sets citations its own way. */
const tidyReferences = (line: string) =>
  line
    .replace(/\b(?:Sources? |source )(?=\[\d)/g, "")
    .replace(/\(sources? (\d{1,9})\)/gi, "[$1]")
    .replace(/(?<=(?:^|[\s(\]`])\[\d{1,9}\])(?:,? and |, ?| )(?=\[\d{1,9}\])/g, "")
    .replace(/(?<![\w)])\(((?:\[\d{1,9}\]){1,20})\)/g, "$1");

/** One line of a model's Markdown. Links lose their addresses, and other markup stays text. */
export function parseInline(written: string, isIndexed: IsIndexed): Piece[] {
  const line = tidyReferences(written);
  const unlinked = (prose: string) =>
    prose.replace(/!?\[([^[\]]{0,200})\]\([^()\s]{1,500}\)/g, (_, label: string) =>
      /^\d+$/.test(label) ? `[${label}]` : label,
    );
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: span, 2: code = "", index } of line.matchAll(codeSpan)) {
    pieces.push(...parseProse(unlinked(line.slice(from, index)), isIndexed));
    if (code.trim() !== "") pieces.push({ type: "code", text: code.trim() });
    from = index + span.length;
  }
  return [...pieces, ...parseProse(unlinked(line.slice(from)), isIndexed)];
}

/** Splits at full stops. References straight after one belong to the sentence that it ends. */
export function sentencesOf(pieces: readonly Piece[]): Piece[][] {
  const parts = pieces.flatMap((piece): Piece[] =>
    piece.type === "text" ? piece.text.split(/(?<=[.!?] )(?=\p{Lu})|(?<=[。！？])/u).flatMap(textPiece) : [piece],
  );
  const sentences: Piece[][] = [];
  let ended = false;
  for (const part of parts) {
    const trails = part.type === "reference" || !/[\p{L}\p{N}]/u.test(part.text);
    if (sentences.length === 0 || (ended && !trails)) sentences.push([]);
    sentences.at(-1)?.push(part);
    const stops: boolean = part.type === "text" && /[.!?。！？]\s*$/.test(part.text) && !abbreviation.test(part.text);
    ended = stops || (ended && trails);
  }
  return sentences;
}
