import { CairnError, parsePlace, plural, someOf } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type * as z from "zod";
import { isPath } from "../../citations/mentions";
import { openPins, type Pin, type Pins, pinOf } from "../../citations/pin";
import { withoutPins } from "../../citations/pin-comment";
import { placesIn } from "../../citations/places";
import { distinctRanges, formatRange } from "../../document/spans";
import type { SourceRange } from "../../document/types";
import { hasCheckout } from "../../memory/folder";
import { type Memory, saveNote } from "../../memory/notes";
import type { OperationContext } from "../context";
import type { Implementation } from "../operation";
import type { addInput } from "./operations";
import { memoryOptions } from "./options";
import { noCheckout, renderMemory } from "./render";

async function symbolRange(spelling: string, { graph }: Snapshot): Promise<SourceRange> {
  const found = await graph.find(spelling);
  const bodies = found.filter(({ declarationOnly }) => !declarationOnly);
  const [symbol, rival] = bodies.length > 0 ? bodies : found;
  if (symbol && !rival) return symbol;
  const message = symbol
    ? `${spelling} names ${found.length} symbols: ${someOf(found.map(formatRange), 5)}. Cite one of those ranges.`
    : `${spelling} is not an indexed file or symbol. Cite code as path:line-line.`;
  throw new CairnError(symbol ? "invalid_input" : "not_found", message, { value: spelling });
}

async function rangeAt(
  spelling: string,
  context: OperationContext,
  snapshot: Snapshot,
  pins: Pins,
): Promise<SourceRange> {
  const { path: written, startLine, endLine } = parsePlace(spelling);
  const path = context.path(written);
  if (startLine !== undefined) return { path, startLine, endLine: endLine ?? startLine };
  const lines = await pins.linesOf(path);
  return lines ? { path, startLine: 1, endLine: lines.length } : symbolRange(spelling, snapshot);
}

async function pinned(range: SourceRange, pins: Pins): Promise<Pin> {
  const citation = await pins.cite(range);
  if (citation) return pinOf(citation);
  const lines = await pins.linesOf(range.path);
  const cause = lines
    ? `the file has ${plural(lines.length, "line")}`
    : "that is not an indexed file. Give its path from the root";
  throw new CairnError("not_found", `Cannot cite ${formatRange(range)}: ${cause}.`, { value: range.path });
}

export const add: Implementation<z.output<typeof addInput>, Memory> = {
  run: (context, { kind, citations = [], ...input }) =>
    context.read(async (snapshot) => {
      if (!(await hasCheckout(memoryOptions(context), snapshot))) {
        throw new CairnError("invalid_input", `${noCheckout} Add the note in a checkout, and commit it.`);
      }
      // Hashes come from the index alone, never from what the caller wrote.
      const text = withoutPins(input.text.replace(/\r\n?/g, "\n")).replaceAll("<!-- cairn-citations", "").trim();
      const pins = openPins(snapshot);
      const ranges: SourceRange[] = [];
      for (const spelling of citations) ranges.push(await rangeAt(spelling, context, snapshot, pins));
      for (const place of placesIn(text)) {
        if (await pins.linesOf(place.path)) ranges.push(place);
        else if (isPath(place.path))
          context.notice({
            code: "place_not_indexed",
            message: `${formatRange(place)} is not cited: no indexed file has that path from the root.`,
          });
      }
      const distinct = distinctRanges(ranges);
      if (distinct.length === 0)
        context.notice({
          code: "note_cites_nothing",
          message: "The note cites no code, so nothing can tell when it goes stale.",
        });
      const created = new Date().toISOString().slice(0, 10);
      return saveNote(
        context.root,
        { kind, text, created, pins: await Promise.all(distinct.map((range) => pinned(range, pins))) },
        pins,
      );
    }),
  render: (note) => `${renderMemory(note)}\nSaved as ${note.file}. Commit it to share it.`,
};
