import type { Item } from "./outline";
import { fits, type Label, lengthOf, paragraphs, pieces, type Sheet, type Span, trim, wholeOrPieces } from "./spans";

/** A run of lines that is a unit, or that lies between units. */
interface Part extends Item {
  /** Loose parts merge with their loose neighbours. */
  isLoose: boolean;
}

/** Lines that only close something, and would be noise as a chunk of their own. */
const CLOSERS = /^\s*(?:(?:[)\]};,][\s()\]};,]*|end\s*|#\s*endif\s*)(?:\/[/*].*)?)?$/;
const MAX_CLOSER_LENGTH = 200;

/** Covers every non-blank line of `container` with spans that follow the items in it. */
export function cutCode(sheet: Sheet, container: Span, items: Item[]): Span[] {
  const spans: Span[] = [];
  for (const part of mergeLoose(sheet, partsOf(sheet, container, items))) {
    const previous = spans.at(-1);
    if (previous && !part.label && closes(sheet, previous, part)) previous.last = part.last;
    else for (const span of cutPart(sheet, part, container.label)) spans.push(span);
  }
  return spans;
}

function cutPart(sheet: Sheet, { first, head, last, label, members }: Part, fallback: Label): Span[] {
  if (!label) return wholeOrPieces(sheet, { first, last, label: fallback });
  const span = { first, last, label };
  if (members) return cutCode(sheet, span, members);
  if (last - head >= sheet.maxUnitLines || !fits(sheet, head, last)) return pieces(sheet, span);
  if (fits(sheet, first, last)) return [span];
  return [...pieces(sheet, { ...span, last: head - 1 }), { ...span, first: head }];
}

/** The items, made disjoint, and the lines between them. */
function partsOf(sheet: Sheet, container: Span, items: Item[]): Part[] {
  const parts: Part[] = [];
  let next = container.first;
  const fillUpTo = (last: number) => {
    const gap = trim(sheet, { first: next, last });
    if (!gap) return;
    const isShort = lengthOf(gap) <= sheet.maxUnitLines;
    for (const { first, last } of isShort ? [gap] : paragraphs(sheet, { ...gap, label: container.label })) {
      parts.push({ first, head: first, last, isLoose: true });
    }
  };
  for (const item of items) {
    const range = trim(sheet, { first: Math.max(item.first, next), last: Math.min(item.last, container.last) });
    if (!range) continue;
    fillUpTo(range.first - 1);
    parts.push({ ...item, ...range, head: Math.max(item.head, range.first), isLoose: isLoose(sheet, item) });
    next = range.last + 1;
  }
  fillUpTo(container.last);
  return parts;
}

function isLoose({ mergeLines }: Sheet, item: Item): boolean {
  if (!item.label) return true;
  // A comment makes a short function worth a chunk, but not a constant or a field.
  const first = item.label.kind === "block" ? item.head : item.first;
  return !item.members && item.last - first < mergeLines;
}

function mergeLoose(sheet: Sheet, parts: Part[]): Part[] {
  const merged: Part[] = [];
  for (let from = 0; from < parts.length; ) {
    const start = parts[from];
    let to = from + 1;
    while (start?.isLoose && canJoin(sheet, start, parts[to])) to += 1;
    merged.push(...join(parts.slice(from, to)));
    from = to;
  }
  return merged;
}

const canJoin = (sheet: Sheet, { first }: Part, next: Part | undefined) =>
  next?.isLoose && next.last - first < sheet.pieceLines && fits(sheet, first, next.last);

/** A run keeps the label of its only function or type, if that is no smaller than the rest. */
function join(run: Part[]): Part[] {
  const [start] = run;
  const end = run.at(-1);
  if (!start || !end || start === end) return run;
  const range = { first: start.first, head: start.first, last: end.last, isLoose: true };
  const [only, other] = run.filter(({ label }) => label && label.kind !== "block");
  const total = run.reduce((sum, part) => sum + lengthOf(part), 0);
  return [only?.label && !other && lengthOf(only) * 2 >= total ? { ...range, label: only.label } : range];
}

function closes(sheet: Sheet, previous: Span, { first, last }: Part): boolean {
  const text = sheet.lines.slice(first, last);
  const room = lengthOf(previous) === sheet.pieceLines ? 0 : sheet.maxUnitLines - lengthOf(previous);
  return (
    last - previous.last <= room &&
    text.length <= MAX_CLOSER_LENGTH &&
    isClosing(text) &&
    fits(sheet, previous.first, last)
  );
}

const isClosing = (text: string) => text.split("\n").every((line) => CLOSERS.test(line));
