// For a question of why or when: the commits that changed the code which answers it.
import { groupBy } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { Snapshot } from "@x/indexer";
import { type QueryTerm, termCoverage, weighTerms } from "@x/search/internal";
import { section } from "../../document/sections";
import { cite, clip, code, item, oneLine, paragraph, plural, text } from "../../document/spans";
import type { Block, Section, SourceRange } from "../../document/types";
import { type Change, type HistoryOptions, historyOf } from "../../navigation/history/history";
import { cleaned, shortId } from "../../navigation/history/repository";

const most = { places: 3, commits: 5, characters: 100, body: 200 };

const aboutThePast =
  /\bwhen (?:did|was|were|has|have)\b|\bsince when\b|\bwhy (?:did|was|were)\b|\bwho (?:added|changed|wrote|removed|introduced)\b|\b(?:which|what) commits?\b|\bwhat (?:has )?changed\b/i;

/** "Why did I not get an email?" and "why might it fail?" ask about the code as it is today. */
const aboutAFault = /\bwhy (?:might|could|would|\w+n['’]t|\w+ (?:i|my)(?! (?:add|chang|remov|writ)))\b/gi;

/** `past`: the commits are the answer. `reason`: they may explain it. "What happens when…" asks for neither. */
export function historyWanted(question: string): "past" | "reason" | undefined {
  const asked = question.replace(aboutAFault, "");
  return aboutThePast.test(asked) ? "past" : /\bwhy\b/i.test(asked) ? "reason" : undefined;
}

interface Candidate extends Change {
  place: SourceRange;
  score: number;
}

/** The line that has most of the question's words, if any has one. */
function bestLine(
  lines: readonly string[],
  terms: readonly QueryTerm[],
): { line: string; coverage: number } | undefined {
  const scored = cleaned(lines.join("\n"))
    .split("\n")
    .map((line) => ({ line: line.trim(), coverage: termCoverage(line, terms) }));
  return scored.filter(({ coverage }) => coverage > 0).sort((a, b) => b.coverage - a.coverage)[0];
}

function describe({ commit, patch, place }: Candidate, terms: readonly QueryTerm[]): Block {
  const [was, now] = [patch.removed, patch.added].map((lines) => bestLine(lines, terms)?.line);
  const quoted = (line: string) => code(clip(line, most.characters));
  const edit =
    was === now
      ? []
      : [
          ...(was ? [text(" Removed "), quoted(was), text(".")] : []),
          ...(now ? [text(" Added "), quoted(now), text(".")] : []),
        ];
  const reason = commit.body && ` ${clip(oneLine(commit.body), most.body)}`;
  const message = `“${commit.subject}${reason && `.${reason}`}”`;
  return item(code(shortId(commit.id)), text(`, ${commit.date}: ${message} (`), cite(place), text(")."), ...edit);
}

/** `places` are the lines that answer the question, best first. Each commit cites those that it changed, as they are now. */
export async function commitsBehind(
  question: string,
  places: readonly SourceRange[],
  options: HistoryOptions & { snapshot: Snapshot },
): Promise<{ section: Section; unknowns: string[] }> {
  const terms = weighTerms(await options.snapshot.search.termFrequencies(question));
  const own = places.filter(({ path }) => roleOf(path) === "source");
  const followed = (own.length > 0 ? own : places).slice(0, most.places);
  const candidates: Candidate[] = [];
  const unknowns = new Set<string>();
  for (const [rank, place] of followed.entries()) {
    const history = await historyOf(place, options);
    for (const unknown of history.unknowns) unknowns.add(unknown);
    for (const change of history.changes) {
      const { commit, patch } = change;
      const inLines = bestLine([...patch.removed, ...patch.added], terms)?.coverage ?? 0;
      candidates.push({
        ...change,
        place,
        score: (termCoverage(`${commit.subject} ${commit.body}`, terms) + inLines) / (1 + rank / 2),
      });
    }
  }
  const distinct = [
    ...groupBy(
      candidates.toSorted((a, b) => b.score - a.score),
      ({ commit }) => commit.id,
    ).values(),
  ];
  const best = new Set(distinct.slice(0, most.commits).map(([first]) => first));
  const shown = candidates.filter((each) => best.has(each)).sort((a, b) => b.commit.date.localeCompare(a.commit.date));
  const rest = distinct.length - shown.length;
  const blocks = shown.map((candidate) => describe(candidate, terms));
  if (rest > 0) blocks.push(paragraph(text(`${plural(rest, "other commit")} changed these lines.`)));
  return { section: section("history", blocks), unknowns: [...unknowns] };
}
