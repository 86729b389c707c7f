/**
 * Puts the units of a guide in the order in which they run. Only the graph's edges join them, so a flow that crosses
 * something that it cannot see, such as a socket, comes out as several chains.
 *
 * A chain goes depth first in the order of the calls' lines, and keeps only the likeliest branches. The first chain is
 * the one whose opening best fits the question's first event. The others are ordered as the question tells them: in
 * "from the upload until the email is sent", the one about email comes last.
 */
import { termsIn, wordsOf } from "@x/search/internal";
import { containsLine } from "../../document/spans";
import type { Excerpt, Guide, Step } from "../evidence/types";

export interface Stop {
  unit: Excerpt;
  /** The call that leads here. The first stop of a chain has none, nor has the rest of a long function. */
  step?: Step;
}

const most = { chains: 3, branches: 4, unlikelyBranches: 2 };
/** A unit that passes on more functions than this is taken to register them. */
const mostCallbacks = 2;
/** A further chain is shown if it weighs this much, beside the best one. */
const leastShare = 0.2;
/** Beyond the best few, a branch is followed if one of its units is this likely to be relevant, beside the best of all. */
const leastBranchScore = 0.06;
/** How many stops are a chain's opening: a handler in the UI, its request, and the route. */
const openingStops = 3;
/** A chain that is entered from outside weighs this many times as much. */
const entryBonus = 1.5;

const unitsOf = (chain: readonly Stop[]) => chain.map(({ unit }) => unit);
const bestScoreOf = (chain: readonly Stop[]) => Math.max(...chain.map(({ unit }) => unit.score));
const isEntered = (chain: readonly Stop[], { entries }: Guide) => chain.some(({ unit }) => entries.has(unit));

/** A request that changes something starts a flow of its own, so it is no later part of another. */
const isAction = (chain: readonly Stop[], { entries }: Guide) =>
  chain.some(({ unit }) => /^(?:POST|PUT|PATCH|DELETE)$/.test(entries.get(unit)?.method ?? ""));

const isScript = (chain: readonly Stop[]) => /\.(?:[jt]sx?|vue|svelte)$/.test(chain[0]?.unit.path ?? "");

/** Likely units make a chain weighty only as far as their names speak of the subject. */
const weightOf = (chain: readonly Stop[], guide: Guide) =>
  chain.reduce((sum, { unit }) => sum + unit.score, 0) *
  guide.fit(unitsOf(chain)) *
  (isEntered(chain, guide) ? entryBonus : 1);

/** Code that registers handlers runs at start-up, and is no step of what they do. */
function isSetUp({ from, to }: Step, { steps, entries }: Guide): boolean {
  const entry = entries.get(to);
  if (entry && containsLine(from, entry)) return true;
  return steps.filter((step) => step.from === from && step.asValue).length > mostCallbacks;
}

/** A long function comes in pieces, and only the first spells its name. */
export const isLaterPiece = ({ symbol, kind, text }: Excerpt): boolean =>
  symbol !== undefined && kind !== "section" && !wordsOf(symbol).every((word) => wordsOf(text).includes(word));

/** Whether `later` is the next piece of the same function. A blank line may stand between the two. */
const continues = (later: Excerpt, { path, symbol, endLine }: Excerpt) =>
  later.path === path && later.symbol === symbol && [1, 2].includes(later.startLine - endLine) && isLaterPiece(later);

function chainFrom(
  start: Excerpt,
  { steps, units }: Pick<Guide, "steps" | "units">,
  taken: ReadonlySet<Excerpt>,
  leastScore: number,
): Stop[] {
  const claimed = new Set([...taken, start]);
  function visit(unit: Excerpt, step?: Step): Stop[] {
    // A unit belongs under the caller that is nearest to the start, so all calls are claimed before any is followed.
    const calls = steps.filter(({ from, to }) => from === unit && !claimed.has(to) && claimed.add(to));
    const branches = calls.map((call) => visit(call.to, call));
    const kept = branches
      .toSorted((a, b) => bestScoreOf(b) - bestScoreOf(a))
      .filter(
        (branch, rank) => rank < most.unlikelyBranches || (rank < most.branches && bestScoreOf(branch) >= leastScore),
      );
    // No call leads from one piece of a function to the next.
    const next = units.find((other) => continues(other, unit) && !claimed.has(other) && claimed.add(other));
    return [{ unit, step }, ...branches.filter((branch) => kept.includes(branch)).flat(), ...(next ? visit(next) : [])];
  }
  return visit(start);
}

/** The mean place in the question of the words that a chain's names hold, from 0 to 1. Rarer words count for more. */
function placeInQuestion(chain: readonly Stop[], { terms }: Guide): number {
  let [sum, total] = [0, 0];
  for (const { unit } of chain) {
    const held = termsIn(`${unit.path} ${unit.symbol ?? ""}`);
    for (const [at, { term, weight }] of terms.entries()) {
      if (!held.has(term)) continue;
      sum += (weight * unit.score * at) / terms.length;
      total += weight * unit.score;
    }
  }
  return total > 0 ? sum / total : 1;
}

/** How well a chain would open the flow. It should start with the first event, from outside, and lead far. */
function worthAsFirst(chain: readonly Stop[], guide: Guide): number {
  const opening = chain.slice(0, openingStops);
  const entered = isEntered(opening, guide) ? entryBonus : 1;
  return entered * guide.fitAsStart(unitsOf(opening)) ** 2 * weightOf(chain, guide) ** 0.25;
}

/** The request that starts the flow comes first, after only a page's code that also fits the first event. */
function inOrder(chains: readonly Stop[][], guide: Guide): Stop[][] {
  const first = chains.slice(0, 2).find((chain) => isAction(chain, guide)) ?? chains[0] ?? [];
  const startOf = (chain: readonly Stop[]) => guide.fitAsStart(unitsOf(chain.slice(0, openingStops)));
  const isPage = (chain: readonly Stop[]) =>
    isAction(first, guide) && !isScript(first) && isScript(chain) && startOf(chain) >= startOf(first) / 2;
  const timeOf = (chain: readonly Stop[]) =>
    chain === first ? -1 : isPage(chain) ? -2 : placeInQuestion(chain, guide);
  return chains.toSorted((a, b) => timeOf(a) - timeOf(b));
}

/** The weightiest chains. Code that calls none of the other units is one only if it is an entry point. No unit is in two of them. */
export function chainsOf(guide: Guide): Stop[][] {
  const steps = guide.steps.filter((step) => !isSetUp(step, guide));
  const leastScore = leastBranchScore * (guide.units[0]?.score ?? 0);
  const chains: Stop[][] = [];
  const taken = new Set<Excerpt>();
  let heaviest = 0;
  while (chains.length < most.chains) {
    // The graph may not see a page's request, so the search for the flow's start goes on until it is entered.
    const isStarted = chains.some((chain) => isEntered(chain, guide));
    const worthOf = chains.length === 0 || (chains.length === 1 && !isStarted) ? worthAsFirst : weightOf;
    const [best] = guide.units
      .filter((unit) => !taken.has(unit))
      .map((unit) => chainFrom(unit, { steps, units: guide.units }, taken, leastScore))
      .filter((chain) => chain.some(({ step }) => step) || isEntered(chain, guide))
      .filter((chain) => !(isStarted && isAction(chain, guide)))
      .map((chain) => ({ chain, worth: worthOf(chain, guide), weight: weightOf(chain, guide) }))
      .sort((a, b) => b.worth - a.worth || b.weight - a.weight);
    if (!best || best.weight <= (worthOf === weightOf ? leastShare * heaviest : 0)) break;
    heaviest = Math.max(heaviest, best.weight);
    chains.push(best.chain);
    for (const { unit } of best.chain) taken.add(unit);
  }
  return inOrder(chains, guide);
}
