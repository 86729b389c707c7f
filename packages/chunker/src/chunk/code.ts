// Decides where code is cut, given the outline of its statements.
import type { Item } from "./outline";
import {
  fits,
  type Label,
  lengthOf,
  paragraphs,
  pieces,
  type SourceText,
  type Span,
  trim,
  wholeOrPieces,
} from "./spans";

/** A run of lines that is a unit, or that lies between units. */
interface Part extends Item {
  /** Whether the part is too small or too plain for a chunk of its own, so that it merges with others like it. */
  isMergeable: boolean;
}

/** Lines that only close something, and would be noise as a chunk of their own. */
const CLOSERS = /^\s*(?:(?:[)\]};,][\s()\]};,]*|end\s*|#\s*endif\s*)(?:\/[/*].*)?)?$/;
const MAX_CLOSER_LENGTH = 200;

/** Covers every non-blank line of `container` with spans that follow the items in it. */
export function cutCode(source: SourceText, container: Span, items: Item[]): Span[] {
  const spans: Span[] = [];
  for (const part of mergeSmallParts(source, partsOf(source, container, items))) {
    const previous = spans.at(-1);
    if (previous && !part.label && onlyClosesPrevious(source, previous, part)) previous.last = part.last;
    else for (const span of cutPart(source, part, container.label)) spans.push(span);
  }
  return spans;
}

function cutPart(source: SourceText, { first, head, last, label, members }: Part, fallback: Label): Span[] {
  if (!label) return wholeOrPieces(source, { first, last, label: fallback });
  const span = { first, last, label };
  if (members) return cutCode(source, span, members);
  if (last - head >= source.maxUnitLines || !fits(source, head, last)) return pieces(source, span);
  if (fits(source, first, last)) return [span];
  return [...pieces(source, { ...span, last: head - 1 }), { ...span, first: head }];
}

/** Divides the container into parts that do not overlap: its items, and the lines between them. */
function partsOf(source: SourceText, container: Span, items: Item[]): Part[] {
  const parts: Part[] = [];
  let next = container.first;
  const fillUpTo = (last: number) => {
    const gap = trim(source, { first: next, last });
    if (!gap) return;
    const isShort = lengthOf(gap) <= source.maxUnitLines;
    for (const { first, last } of isShort ? [gap] : paragraphs(source, { ...gap, label: container.label })) {
      parts.push({ first, head: first, last, isMergeable: true });
    }
  };
  for (const item of items) {
    const range = trim(source, { first: Math.max(item.first, next), last: Math.min(item.last, container.last) });
    if (!range) continue;
    fillUpTo(range.first - 1);
    parts.push({ ...item, ...range, head: Math.max(item.head, range.first), isMergeable: isMergeable(source, item) });
    next = range.last + 1;
  }
  fillUpTo(container.last);
  return parts;
}

function isMergeable({ mergeLines }: SourceText, item: Item): boolean {
  if (!item.label) return true;
  // A comment makes a short function worth a chunk, but not a constant or a field.
  const first = item.label.kind === "block" ? item.head : item.first;
  return !item.members && item.last - first < mergeLines;
}

function mergeSmallParts(source: SourceText, parts: Part[]): Part[] {
  const merged: Part[] = [];
  for (let from = 0; from < parts.length; ) {
    const start = parts[from];
    let to = from + 1;
    while (start?.isMergeable && canJoin(source, start, parts[to])) to += 1;
    merged.push(...joinRun(parts.slice(from, to)));
    from = to;
  }
  return merged;
}

const canJoin = (source: SourceText, { first }: Part, next: Part | undefined) =>
  next?.isMergeable && next.last - first < source.pieceLines && fits(source, first, next.last);

/** A run keeps the label of its only function or type, if that is no smaller than the rest. */
function joinRun(run: Part[]): Part[] {
  const [start] = run;
  const end = run.at(-1);
  if (!start || !end || start === end) return run;
  const range = { first: start.first, head: start.first, last: end.last, isMergeable: true };
  const [only, other] = run.filter(({ label }) => label && label.kind !== "block");
  const total = run.reduce((sum, part) => sum + lengthOf(part), 0);
  return [only?.label && !other && lengthOf(only) * 2 >= total ? { ...range, label: only.label } : range];
}

function onlyClosesPrevious(source: SourceText, previous: Span, { first, last }: Part): boolean {
  const text = source.lines.slice(first, last);
  const room = lengthOf(previous) === source.pieceLines ? 0 : source.maxUnitLines - lengthOf(previous);
  return (
    last - previous.last <= room &&
    text.length <= MAX_CLOSER_LENGTH &&
    isClosing(text) &&
    fits(source, previous.first, last)
  );
}

const isClosing = (text: string) => text.split("\n").every((line) => CLOSERS.test(line));
