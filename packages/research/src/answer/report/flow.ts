/**
 * Puts the units of a guide in the order in which they run. Only resolved edges join them, so a flow that crosses
 * something the graph cannot see, such as a socket, comes out as several chains.
 *
 * A chain starts at a unit that no other calls, and goes depth first in the order of the calls' lines. Chains are
 * ordered as the question tells them: in "from the upload until the email is sent", the one about uploads comes first.
 */
import { termsIn } from "@x/search/internal";
import { containsLine } from "../../document/spans";
import type { Excerpt, Guide, Step } from "../evidence/types";

export interface Stop {
  unit: Excerpt;
  /** The call that leads here. The first stop of a chain has none. */
  step?: Step;
}

const mostChains = 4;
/** A unit that passes on more functions than this is taken to register them. */
const mostCallbacks = 2;
/** A chain is shown if its units are together this likely to be relevant, beside those of the best chain. */
const leastShare = 0.15;

const weightOf = (chain: readonly Stop[]) => chain.reduce((sum, { unit }) => sum + unit.score, 0);

/** Code that registers handlers runs at start-up, and is no step of what they do. */
function isSetUp({ from, to }: Step, { steps, entries }: Guide): boolean {
  const entry = entries.get(to);
  if (entry && containsLine(from, entry)) return true;
  return steps.filter((step) => step.from === from && step.asValue).length > mostCallbacks;
}

function chainFrom(start: Excerpt, steps: readonly Step[], taken: ReadonlySet<Excerpt>): Stop[] {
  const stops: Stop[] = [];
  const visit = (unit: Excerpt, step?: Step) => {
    if (taken.has(unit) || stops.some((stop) => stop.unit === unit)) return;
    stops.push({ unit, step });
    for (const next of steps) if (next.from === unit) visit(next.to, next);
  };
  visit(start);
  return stops;
}

/** The mean place in the question of the words that a chain's names hold, from 0 to 1. */
function placeInQuestion(chain: readonly Stop[], { terms }: Guide): number {
  const held = termsIn(chain.map(({ unit }) => `${unit.path} ${unit.symbol ?? ""}`).join(" "));
  const places = terms.flatMap(({ term }, at) => (held.has(term) ? [at / terms.length] : []));
  return places.length > 0 ? places.reduce((a, b) => a + b) / places.length : 1;
}

/** The weightiest chains. A lone unit is one only if it is an entry point. No unit is in two of them. */
export function chainsOf(guide: Guide): Stop[][] {
  const steps = guide.steps.filter((step) => !isSetUp(step, guide));
  const chains: Stop[][] = [];
  const taken = new Set<Excerpt>();
  while (chains.length < mostChains) {
    const [best] = guide.units
      .map((unit) => chainFrom(unit, steps, taken))
      .filter((chain) => chain.length > 1 || chain.some(({ unit }) => guide.entries.has(unit)))
      .sort((a, b) => weightOf(b) - weightOf(a));
    if (!best || weightOf(best) < leastShare * weightOf(chains[0] ?? [])) break;
    chains.push(best);
    for (const { unit } of best) taken.add(unit);
  }
  return chains.sort((a, b) => placeInQuestion(a, guide) - placeInQuestion(b, guide));
}
