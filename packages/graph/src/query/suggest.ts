import { compareText } from "@x/common";

const fold = (name: string) => name.toLowerCase().replaceAll("_", "");

/** Insertions, deletions, replacements and swaps of neighbours. Gives up once there are more than `most`. */
function editDistance(a: string, b: string, most: number): number {
  if (Math.abs(a.length - b.length) > most) return Number.POSITIVE_INFINITY;
  let beforeLast: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const swapped = a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1];
      const replace = (last[column - 1] ?? 0) + (a[row - 1] === b[column - 1] ? 0 : 1);
      const swap = swapped ? (beforeLast[column - 2] ?? 0) + 1 : replace;
      current.push(Math.min(replace, swap, (last[column] ?? 0) + 1, (current[column - 1] ?? 0) + 1));
    }
    if (Math.min(...current) > most) return Number.POSITIVE_INFINITY;
    [beforeLast, last] = [last, current];
  }
  return last[b.length] ?? 0;
}

/** The five names most like a misspelt one: itself, another case, a typo, then those that contain it. */
export function closest(written: string, names: readonly string[]): string[] {
  const wanted = fold(written);
  const most = wanted.length < 3 ? 0 : wanted.length < 7 ? 1 : 2;
  const scored: [name: string, cost: number][] = [];
  for (const name of new Set(names)) {
    if (name === written) return [name];
    const folded = fold(name);
    const distance = editDistance(wanted, folded, most);
    if (distance <= most) scored.push([name, distance]);
    else if (wanted.length > 3 && folded.includes(wanted)) scored.push([name, most + folded.length]);
  }
  scored.sort((a, b) => a[1] - b[1] || compareText(a[0], b[0]));
  const best = scored[0]?.[1] ?? 0;
  return scored
    .filter(([, cost]) => best > most || cost === best)
    .slice(0, 5)
    .map(([name]) => name);
}
