import { groupBy } from "@x/common";
import { renderMarkdown } from "../../document/markdown";
import { plural } from "../../document/spans";
import type { CountTokens } from "../synthesis/budget";
import { type Entry, needs } from "./types";

/** Under 2,000 with room to spare, since the agent's own tokenizer may count more than ours. */
export const briefTokens = 1_700;

/** Most needed first, and within a need the sections take turns, so that none is lost whole. */
function byNeed(entries: readonly Entry[]): Entry[] {
  return [...groupBy(entries, ({ need, section }) => `${need} ${section}`).values()]
    .flatMap((group) => group.map((entry, turn) => ({ entry, turn, need: needs.indexOf(entry.need) })))
    .sort((a, b) => a.need - b.need || a.turn - b.turn)
    .map(({ entry }) => entry);
}

/** As many of the entries as fit, in their own order. The byline says how many did not. */
export function fitBrief(title: string, byline: string, entries: readonly Entry[], countTokens: CountTokens): string {
  const render = (kept: ReadonlySet<Entry>) => {
    const groups = [
      ...groupBy(
        entries.filter((entry) => kept.has(entry)),
        ({ section }) => section,
      ),
    ];
    const sections = groups.map(([name, group]) => ({ title: name, blocks: group.flatMap(({ blocks }) => blocks) }));
    const cut =
      kept.size < entries.length ? ` ${plural(entries.length - kept.size, "lesser point")} left out for length.` : "";
    return renderMarkdown(title, byline + cut, sections);
  };
  const fits = (kept: ReadonlySet<Entry>) => countTokens(render(kept)) <= briefTokens;
  if (fits(new Set(entries))) return render(new Set(entries));
  const kept = new Set<Entry>();
  for (const entry of byNeed(entries)) if (!fits(kept.add(entry))) kept.delete(entry);
  return render(kept);
}
