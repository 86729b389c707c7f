import { compareText, editDistance } from "@x/common";

const fold = (name: string) => name.toLowerCase().replaceAll("_", "");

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
