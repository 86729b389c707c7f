import type { SearchView } from "@x/search";
import { type AnalysedQuery, analyseQuery } from "@x/search/internal";

/** A question's words as search analyses them, and what kind of answer it wants. */
export interface Question extends AnalysedQuery {
  /** As the user wrote it. */
  asked: string;
  /** From 0 to 1. It is highest for a short question about behaviour, which gives little hint of where to look. */
  openness: number;
  intent: Intent;
}

/** The kind of answer that is wanted: steps in order, the parts of a feature, reasons, an example to copy, or a place. */
export type Intent = "flow" | "overview" | "cause" | "addition" | "lookup";

/** A question with up to this many content words is fully open. */
const openWords = 2;

/** "How do I add a new", in its many forms. */
const addition =
  /(?:\b(?:do|can|could|would|should|might) (?:i|we|you|one)|\b(?:how|way|want|need|like) to|^\s*please|^)\s*(?:\w+ly )?(?:add|create|implement|write|build|support|introduce|extend|define)(?: support for)?(?: an?)?(?: new)?\b/i;

/** Marks a question about what code does, as opposed to what is declared. */
const behaviour = /\b(how|why|when|happens?|explain)\b/i;

/** "I want to let…", or "I'm adding…": a plan, whatever its verb. A wish to know something is none. */
const plan =
  /\b(?:i|we)(?:'d| would)? (?:want|need|like|plan) to (?!know|understand|see|find|learn)|\b(?:i|we)(?:'m|'re| am| are) (?:add|build|writ|creat|implement)ing\b|\b(?:build on|can (?:i|we) reuse)\b/i;
const sequence = /\bwhat happens\b|\b(?:walk me through|step by step|end to end)\b|^\s*trace\b/i;

export const asksToAdd = (question: string): boolean => addition.test(question) || plan.test(question);

const longestSentence = 60;

/** Whether a question is a sentence or two, as opposed to a pasted report. */
export const isSentence = (asked: string): boolean =>
  !asked.trim().includes("\n") && asked.split(/\s+/).length <= longestSentence;

function intentOf(asked: string): Intent {
  if (sequence.test(asked)) return "flow";
  if (/^\s*why\b|\bwhat (?:could|might|can|would) (?:cause|make)\b/i.test(asked)) return "cause";
  if (asksToAdd(asked)) return "addition";
  if (/\bwhy\b/i.test(asked)) return "cause";
  return behaviour.test(asked) ? "overview" : "lookup";
}

/** In "how do I add a new format?", only the format says where to look. */
const withoutAddition = (asked: string) =>
  asked.replace(addition, (phrase, at) =>
    / (an?|new|for)$/i.test(phrase) && /\w/.test(asked.slice(at + phrase.length)) ? "" : phrase,
  );

export async function readQuestion(search: SearchView, asked: string): Promise<Question> {
  const query = await analyseQuery(search, withoutAddition(asked), asked);
  const isAboutBehaviour = behaviour.test(asked) && !asksToAdd(asked);
  const openness = isAboutBehaviour ? Math.min(1, openWords / (query.words.length || 1)) : 0;
  return { ...query, asked, openness, intent: intentOf(asked) };
}
