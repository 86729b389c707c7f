import { groupBy } from "@x/common";
import { renderMarkdown } from "../../document/markdown";
import { plural } from "../../document/spans";
import type { Document } from "../../document/types";
import type { CountTokens } from "../model/budget";
import { type Entry, priorities } from "./types";

/** Under 2,000 with room to spare, since the agent's own tokenizer may count more than ours. */
export const briefTokens = 1_700;

/** A model's answer is all of one piece, so it may use more of that room. */
export const answerBriefTokens = 1_900;

export const markdownOf = ({ title, byline, sections }: Document): string => renderMarkdown(title, byline, sections);

/** Highest priority first. Within a priority the sections take turns, so that none is lost whole. */
function byPriority(entries: readonly Entry[]): Entry[] {
  return [...groupBy(entries, ({ priority, section }) => `${priority} ${section}`).values()]
    .flatMap((group) =>
      group.map((entry, turn) => ({ entry, turn: entry.rank ?? turn, priority: priorities.indexOf(entry.priority) })),
    )
    .sort((a, b) => a.priority - b.priority || a.turn - b.turn)
    .map(({ entry }) => entry);
}

/** As many of the entries as fit, in their own order. The byline says how many did not. */
export function fitBrief(
  title: string,
  byline: string,
  entries: readonly Entry[],
  countTokens: CountTokens,
  maxTokens = briefTokens,
): Document {
  const documentOf = (kept: ReadonlySet<Entry>) => {
    const groups = [
      ...groupBy(
        entries.filter((entry) => kept.has(entry)),
        ({ section }) => section,
      ),
    ];
    const sections = groups.map(([name, group]) => ({ title: name, blocks: group.flatMap(({ blocks }) => blocks) }));
    const cut =
      kept.size < entries.length ? ` ${plural(entries.length - kept.size, "lesser point")} left out for length.` : "";
    return { title, byline: byline + cut, sections };
  };
  const fits = (kept: ReadonlySet<Entry>) => countTokens(markdownOf(documentOf(kept))) <= maxTokens;
  if (fits(new Set(entries))) return documentOf(new Set(entries));
  const kept = new Set<Entry>();
  for (const entry of byPriority(entries)) if (!fits(kept.add(entry))) kept.delete(entry);
  return documentOf(kept);
}
