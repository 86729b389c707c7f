import { isWithin } from "@x/common";
import type { PageOptions, SearchView, StoredChunk } from "@x/search";
import { frequenciesOf, isCompound, type TextScorer, wordsOf } from "@x/search/internal";
import { type Seed, spread } from "./edges";
import type { Lead } from "./pool";

const namesPerSeed = 3;
const candidatesPerSeed = 12;
/** A name in more chunks than this is too common to tie anything to the seed. */
const mostChunks = 40;
const mostLines = 600;

const isSearchable = (name: string) => /^\w{5,60}$/.test(name) && isCompound(name.replace(/^_+|_+$/g, ""));

/** A chunk's own name first, then its members, parameters and other identifiers that the question describes. */
export function symbolsToTrace({ symbol = "", text }: StoredChunk, scorer: TextScorer): string[] {
  const described = [...new Set(wordsOf(text))]
    .filter((word) => isSearchable(word) && scorer.name(word) > 0)
    .sort((a, b) => scorer.name(b) - scorer.name(a));
  return [...new Set([symbol, ...described])].filter(isSearchable).slice(0, candidatesPerSeed);
}

/** The lines that spell the seeds' rarer symbols. This finds what no graph holds: string keys, templates, settings. */
export async function findReferences(
  search: SearchView,
  seeds: readonly Seed[],
  scorer: TextScorer,
  options: PageOptions,
): Promise<Lead[]> {
  const wanted = seeds.map(({ chunk }) => symbolsToTrace(chunk, scorer));
  const frequencies = await frequenciesOf(search, wanted.flat());
  const isRare = (name: string) => (frequencies.get(name) ?? 0) > 1 && (frequencies.get(name) ?? 0) <= mostChunks;
  const traced = wanted.map((names) => names.filter(isRare).slice(0, namesPerSeed));
  const names = [...new Set(traced.flat())];
  if (names.length === 0) return [];
  const paths = (await search.filesWith(names)).filter((path) => isWithin(path, options.paths));
  if (paths.length === 0) return [];
  const { hits } = await search.regex(`\\b(?:${names.join("|")})\\b`, { ...options, paths, limit: mostLines });
  const lines = hits.map(({ path, startLine, text }) => ({ path, line: startLine, words: new Set(wordsOf(text)) }));
  const linesWith = (name: string) => lines.filter(({ words }) => words.has(name));
  return seeds.flatMap((seed, at) => (traced[at] ?? []).flatMap((name) => spread(seed, "reference", linesWith(name))));
}
