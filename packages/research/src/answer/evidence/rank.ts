import { compareText } from "@x/common";
import type { StoredChunk } from "@x/search";
import type { Match } from "./match";
import type { PoolFile } from "./pool";
import type { Question } from "./question";
import { type Bests, chunkSignals, fileSignals, type Signal } from "./signals";

/** Scores are log-odds: only their differences mean anything. */
export interface RankedChunk {
  chunk: StoredChunk;
  score: number;
}

export interface RankedFile {
  path: string;
  role: PoolFile["role"];
  score: number;
  /** Best first. */
  chunks: RankedChunk[];
}

/** For tests, docs, examples, vendored and generated files, unless the question speaks of them. */
const demotion = 2;
/** Even then the code under test belongs in the answer, so each further such file is lowered by this, up to a limit. */
const furtherDemotion = { each: 1.5, most: 4.5 };
/** A file scores as its best chunk, plus a little for each that is nearly as good. */
const supportingChunks = 8;
const softness = 0.7;

/** Tests that live among the source, as in Rust. */
const isInlineTest = ({ scope, symbol, text }: StoredChunk) =>
  /^tests?(\.|$)/.test(scope ?? symbol ?? "") || /^\s*#\[(cfg\(test\)|(\w+::)?test)\]/.test(text);

/** Being like a hit is not enough: a file must meet the question itself, or be led to by a symbol or a model's search. */
const isTiedToQuestion = ({ candidates }: PoolFile) =>
  candidates.some(
    ({ match, routes }) => match.coverage > 0 || Object.keys(routes).some((route) => route !== "likeness"),
  );

export function bestsOf(files: readonly PoolFile[]): Bests {
  const best = (key: keyof Match) =>
    files.reduce((most, file) => file.candidates.reduce((top, { match }) => Math.max(top, match[key]), most), 1e-9);
  return {
    text: best("text"),
    coverage: best("coverage"),
    phrase: best("phrase"),
    name: best("name"),
    scope: best("scope"),
    defines: best("defines"),
    doc: best("doc"),
    logic: best("logic"),
  };
}

function scorer<Item>(table: Record<string, Signal<Item>>, bests: Bests, question: Question): (item: Item) => number {
  const signals = Object.values(table);
  return (item) => signals.reduce((sum, signal) => sum + signal.weight * signal.of(item, bests, question), 0);
}

function softMaximum(chunks: readonly RankedChunk[]): number {
  const best = chunks[0]?.score ?? 0;
  const support = chunks
    .slice(0, supportingChunks)
    .reduce((sum, { score }) => sum + Math.exp((score - best) / softness), 0);
  return best + softness * Math.log(support);
}

const byScore = (a: RankedFile, b: RankedFile) => b.score - a.score || compareText(a.path, b.path);

function lower(file: RankedFile, by: number): void {
  file.score -= by;
  for (const chunk of file.chunks) chunk.score -= by;
}

/** Ranks every discovered file, and the chunks in each, against the original question. */
export function rankFiles(discovered: Iterable<PoolFile>, question: Question): RankedFile[] {
  const { roles } = question;
  const files = [...discovered].filter(isTiedToQuestion);
  const bests = bestsOf(files);
  const [scoreFile, scoreChunk] = [scorer(fileSignals, bests, question), scorer(chunkSignals, bests, question)];
  const ranked = files.map((file): RankedFile => {
    const shared = scoreFile(file);
    const chunks = file.candidates.map((candidate) => {
      const isUnwanted = !roles.has("test") && isInlineTest(candidate.chunk);
      return { chunk: candidate.chunk, score: shared + scoreChunk(candidate) - (isUnwanted ? demotion : 0) };
    });
    chunks.sort((a, b) => b.score - a.score);
    return { path: file.path, role: file.role, score: softMaximum(chunks), chunks };
  });
  let wanted = 0;
  for (const file of ranked.sort(byScore)) {
    if (roles.has(file.role)) lower(file, Math.min(furtherDemotion.most, furtherDemotion.each * wanted++));
    else if (file.role !== "source") lower(file, demotion);
  }
  return ranked.sort(byScore);
}
