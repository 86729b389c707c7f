// What lies just beyond the code of a reading, and so is worth asking for next. Every place is written as a request
// takes it, and the likeliest comes first, since a list is cut from its end.
import { groupBy, type SourceRange } from "@x/common";
import type { EntryPoint, GraphSymbol, Hop } from "@x/graph";
import { lengthOf } from "./ranges";
import { describeWithHandler } from "./route-requests";
import { isFunction, listUnits } from "./units";
import { isCall, type Use, type Uses } from "./uses";

const listedCallers = 4;
const mostFunctions = 30;
const mostUsed = 150;
const listedUses = 40;
const listedCandidates = 30;
/** Each use counts for less in a function that has more than this many, as one that wires a program together does. */
const usualUses = 10;
/** The walk to entry points goes this many callers up, and not through a function that has many. */
const entryLevels = 4;
const mostUsersOnWay = 6;

type HasSeen = (place: { path: string; line: number }) => boolean;

/** The symbols that the code uses and the reader lacks. Functions with few other users come first. */
export async function listUnseenUses({ usersOf }: Uses, uses: readonly Use[], hasSeen: HasSeen): Promise<string[]> {
  const unseen = uses.filter(({ to }) => !hasSeen(to) && (to.kind !== "field" || lengthOf(to) > 2));
  const usesFrom = groupBy(unseen, ({ from }) => from.id);
  const scored: { symbol: GraphSymbol; score: number }[] = [];
  for (const [at, same] of [...groupBy(unseen, ({ to }) => to.id).values()].slice(0, mostUsed).entries()) {
    const [use] = same;
    if (!use) continue;
    const usersHere = new Set(same.map(({ from }) => from.id)).size;
    const share = usersHere / Math.max(usersHere, (await usersOf(use.to)).length);
    const crowding = Math.max(1, (usesFrom.get(use.from.id)?.length ?? 0) / usualUses);
    const weight = ((isFunction(use.to) ? 1 : 0.5) * (use.isCertain ? 1 : 0.3)) / crowding;
    scored.push({ symbol: use.to, score: (weight * Math.sqrt(share)) / (1 + at / mostFunctions) });
  }
  const best = scored.sort((a, b) => b.score - a.score).slice(0, listedUses);
  const rest = scored.length - best.length;
  return [
    ...listUnits(best.map(({ symbol }) => symbol)),
    ...(rest > 0 ? [`(and ${rest} that are used more widely or less certainly)`] : []),
  ];
}

const describeCaller = ({ from, path, line }: Hop) => `${path}:${line}${from.kind === "file" ? "" : ` (${from.name})`}`;

/** `add_tax <- src/cart.py:7 (cart_total)`, for the calls that the reader has not seen. */
export async function listUnseenCallers(
  { usersOf }: Uses,
  symbols: readonly GraphSymbol[],
  hasSeen: HasSeen,
): Promise<string[]> {
  const lines: string[] = [];
  for (const symbol of symbols.slice(0, mostFunctions)) {
    const users = (await usersOf(symbol)).filter((hop) => !hasSeen(hop) && (isCall(hop) || !isFunction(symbol)));
    const callers = users.slice(0, listedCallers).map(describeCaller);
    const more = users.length > listedCallers ? " and more" : "";
    if (callers.length > 0) lines.push(`${symbol.qualifiedName} <- ${callers.join(", ")}${more}`);
  }
  return lines;
}

/** The routes, jobs and listeners whose handlers lead to the symbols, nearest first. */
export async function listEntriesReaching(
  { usersOf }: Uses,
  symbols: readonly GraphSymbol[],
  entries: readonly EntryPoint[],
  hasSeen: HasSeen,
): Promise<string[]> {
  const entriesInto = groupBy(entries, ({ handler }) => handler?.id);
  let level = entries.length > 0 ? symbols.filter(isFunction).slice(0, mostFunctions) : [];
  const visited = new Set(level.map(({ id }) => id));
  const reached: EntryPoint[] = [];
  for (let depth = 0; depth < entryLevels; depth++) {
    const next: GraphSymbol[] = [];
    for (const symbol of level.filter(({ id }) => !entriesInto.has(id))) {
      const users = await usersOf(symbol);
      for (const { from } of users.length <= mostUsersOnWay ? users.filter(isCall) : []) {
        if (!visited.has(from.id)) next.push(from);
        visited.add(from.id);
      }
    }
    reached.push(...next.flatMap(({ id }) => entriesInto.get(id) ?? []));
    level = next;
  }
  return reached.filter(({ handler }) => !handler || !hasSeen(handler)).map(describeWithHandler);
}

/** One line for each file, with its best few units. */
export const listCandidates = (ranges: readonly (SourceRange & { qualifiedName?: string })[]): string[] =>
  [...groupBy(ranges.slice(0, listedCandidates), ({ path }) => path).values()].flatMap((inFile) =>
    listUnits(inFile.slice(0, listedCallers)),
  );
