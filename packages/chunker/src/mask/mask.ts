// Masking helps a grammar with macros, which it cannot expand. Before the parse, the text that would mislead it is
// overwritten, usually with spaces:
//
//   source   struct EXPORT Oven : Heater {
//   parsed   struct        Oven : Heater {
//
// Offsets do not change, and nodes read their text and lines from the source, so callers never see the mask. A masker
// (c.ts, rust.ts) finds the places from a rough list of tokens. Where it has to hide real code, such as one branch of
// an `#if`, it records the range in `hidden`, so that the graph can report the gap.
import type { OffsetRange } from "../syntax-node";

/** Overwrites the text at an offset. The length never changes, so nodes still point into the original. */
interface Edit {
  offset: number;
  replacement: string;
}

/** The edits that turn a file into something that its grammar can parse. */
export class Mask {
  /** Real code that had to be hidden from the parser. */
  readonly hidden: OffsetRange[] = [];
  readonly #edits: Edit[] = [];

  blank(start: number, end: number): void {
    this.write(start, " ".repeat(end - start));
  }

  write(offset: number, replacement: string): void {
    this.#edits.push({ offset, replacement });
  }

  applyTo(text: string): string {
    const parts: string[] = [];
    let done = 0;
    for (const { offset, replacement } of this.#edits.sort((a, b) => a.offset - b.offset)) {
      const end = Math.min(text.length, offset + replacement.length);
      if (end <= done) continue;
      parts.push(text.slice(done, Math.max(done, offset)), replacement.slice(Math.max(0, done - offset), end - offset));
      done = end;
    }
    return parts.join("") + text.slice(done);
  }
}

/** Builds a file's mask. `errors` are the places where a parse under the first mask went wrong. */
export type Masker = (text: string, errors: OffsetRange[]) => Mask;
