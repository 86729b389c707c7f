// Checks a model's sentence about one hop against the graph and the code that the model was shown.
import type { GraphView } from "@x/graph";
import { holdsName, holdsText } from "../../citations/holds";
import { chainOf, givesLines, type Mention, mentionsIn, wordsOf } from "../../citations/mentions";
import { type Piece, wordingOf } from "../synthesis/statement";
import type { ExcerptedHop } from "./steps";

type Graph = Pick<GraphView, "find">;

const longestNarration = 600;
const callVerb =
  "(?:calls|call|calling|invokes|invoke|invoking|triggers|(?:delegates|dispatches|forwards|hands off) to)";
/** The word after a verb of calling, which is a claimed hop even without back-ticks. */
const callee = new RegExp(`\\b${callVerb} (?:the |its |to |a )?(?:function |method )?([\\w$.:]*[\\w$])`, "gi");

async function isFunction(name: string, graph: Graph): Promise<boolean> {
  return (await graph.find(name)).some(({ kind }) => ["function", "method", "constructor", "macro"].includes(kind));
}

function reversesHop(wording: string, { hop: { from, to } }: ExcerptedHop): boolean {
  if (from.name === to.name) return false;
  return [...wording.matchAll(callee)].some(({ 1: called = "", index }) => {
    const subject = wordsOf(wording.slice(0, index)).findLast((word) => word === from.name || word === to.name);
    return chainOf(called).at(-1) === from.name && subject === to.name;
  });
}

function isShown({ kind, text }: Mention, { hop: { from, to }, excerpt }: ExcerptedHop): boolean {
  const shown = [from.qualifiedName, to.qualifiedName, from.path, to.path, excerpt.text].join(" ");
  return kind === "name" ? wordsOf(text).every((word) => holdsName({ text: shown }, word)) : holdsText(shown, text);
}

/** Why a sentence about one hop must be rejected, if it must. The reason completes "a statement that …". */
export async function narrationProblem(
  pieces: readonly Piece[],
  step: ExcerptedHop,
  graph: Graph,
): Promise<string | undefined> {
  const wording = wordingOf(pieces);
  if (wording.length > longestNarration) return `ran to more than ${longestNarration} characters`;
  if (givesLines(wording)) return "gave line numbers of its own";
  if (reversesHop(wording, step)) return "had the hop the wrong way round";
  const ends = new Set(wordsOf(`${step.hop.from.qualifiedName} ${step.hop.to.qualifiedName}`));
  const mentions = pieces.flatMap(mentionsIn);
  const named = mentions.filter(({ kind }) => kind === "name").map(({ text }) => text);
  const called = [...wording.matchAll(callee)].map(([, name = ""]) => name);
  for (const name of new Set([...named, ...called].flatMap((written) => chainOf(written).slice(-1)))) {
    if (!ends.has(name) && (await isFunction(name, graph))) return `named "${name}", which is not an end of its hop`;
  }
  return mentions.every((mention) => isShown(mention, step))
    ? undefined
    : "named something that the hop's code does not hold";
}
