// What an investigation remembers between calls, and the ledger of every line that the model was shown.
import { clip, type SourceRange } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { splitTarget } from "../reading/code-requests";
import { formatRequest } from "../reading/kinds";
import { mergeRanges, subtractRanges } from "../reading/ranges";
import type { Reading } from "../reading/read";
import { renderCode, renderListing } from "../reading/render";
import type { ReadRequest } from "../reading/types";

const mostNotes = 12;
const longestNote = 400;
const mostRemembered = 30;

/** The lines of `held` that `FILE` or `FILE:10-40,70-90` means. */
function rangesMeant(target: string, held: readonly SourceRange[]): SourceRange[] {
  const { file, parts } = splitTarget(target);
  const inFile = held.filter(({ path }) => `/${path}`.endsWith(`/${file}`));
  if (parts.length === 0) return inFile;
  return parts.flatMap((part) => {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
    const lines = { startLine: Number(first), endLine: Number(last) };
    return lines.startLine <= lines.endLine ? inFile.map(({ path }) => ({ path, ...lines })) : [];
  });
}

export function openNotebook(snapshot: Snapshot, central: readonly SourceRange[]) {
  /** The code that is still sent, by the round that brought it. */
  let rounds = [mergeRanges(central)];
  const shown = [...central];
  const notes: string[] = [];
  const searches: string[] = [];
  const held = () => mergeRanges(rounds.flat());
  return {
    held,
    shown: () => mergeRanges(shown),
    note: (texts: readonly string[]) => notes.push(...texts.map((text) => clip(text, longestNote))),
    drop(targets: readonly string[]) {
      const each = targets.flatMap((target) =>
        /\d/.test(splitTarget(target).parts.join()) ? target : target.split(/[,\s]+/),
      );
      const dropped = each.flatMap((target) => rangesMeant(target, held()));
      rounds = rounds.map((ranges) => subtractRanges(ranges, dropped));
    },
    add(requests: readonly ReadRequest[], { ranges, quoted }: Reading) {
      rounds.push(ranges);
      shown.push(...ranges, ...quoted);
      searches.push(
        ...requests.filter(({ kind }) => kind !== "read").map((request) => clip(formatRequest(request), 80)),
      );
    },
    /** A prompt cache needs each round's code to stay as it was sent. Otherwise a file reads better in one piece. */
    async code(byRound: boolean): Promise<string[]> {
      const blocks = await Promise.all((byRound ? rounds : [held()]).map((ranges) => renderCode(snapshot, ranges)));
      return blocks.filter(Boolean).map((block) => `Code:\n${block}`);
    },
    memory(): string {
      const asked = searches.length > 0 ? [`Asked: ${searches.slice(-mostRemembered).join("; ")}`] : [];
      const lines = [...asked, ...notes.slice(-mostNotes)];
      return lines.length > 0 ? `Your earlier requests and notes:\n${renderListing(lines)}` : "";
    },
  };
}
