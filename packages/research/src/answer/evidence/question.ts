import type { SearchView } from "@x/search";
import { type AnalysedQuery, analyseQuery } from "@x/search/internal";

/** A question's words as search analyses them, and what kind of answer it wants. */
export interface Question extends AnalysedQuery {
  /** As the user wrote it. */
  asked: string;
  /** From 0 to 1. It is highest for a short question about behaviour, which gives little hint of where to look. */
  openness: number;
}

/** A question with up to this many content words is fully open. */
const openWords = 2;

/** "How do I add a new", in its many forms. */
const addition =
  /(?:\b(?:do|can|could|would|should|might) (?:i|we|you|one)|\b(?:how|way|want|need|like) to|^\s*please|^)\s*(?:\w+ly )?(?:add|create|implement|write|build|support|introduce|extend|define)(?: support for)?(?: an?)?(?: new)?\b/i;

/** Marks a question about what code does, as opposed to what is declared. */
const behaviour = /\b(how|why|when|happens?|explain)\b/i;

export const asksToAdd = (question: string): boolean => addition.test(question);

/** In "how do I add a new format?", only the format says where to look. */
const withoutAddition = (asked: string) =>
  asked.replace(addition, (phrase, at) =>
    / (an?|new|for)$/i.test(phrase) && /\w/.test(asked.slice(at + phrase.length)) ? "" : phrase,
  );

export async function readQuestion(search: SearchView, asked: string): Promise<Question> {
  const query = await analyseQuery(search, withoutAddition(asked), asked);
  const isAboutBehaviour = behaviour.test(asked) && !asksToAdd(asked);
  return { ...query, asked, openness: isAboutBehaviour ? Math.min(1, openWords / (query.words.length || 1)) : 0 };
}
