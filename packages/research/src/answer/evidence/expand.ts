import { contentWords, isCompound } from "@x/search/internal";
import type { Question } from "./question";

const mostQueries = 4;
const mostNames = 3;
const leastWords = 3;

/** Where a long question turns to another of its subjects. */
const clauseBreak =
  /[,;?()]\s|\s(?:and|or|but|when|while|with|within|through|between|from|to|by|in|versus|vs|than|instead|before|after|during)\s/i;

/** The question's clauses, each joined to the next until it has enough words to search for. */
function clausesOf(text: string): string[] {
  const clauses: string[] = [];
  for (const piece of text.split(clauseBreak)) {
    const last = clauses.at(-1);
    if (last !== undefined && contentWords(last).length < leastWords) clauses.splice(-1, 1, `${last} ${piece}`);
    else clauses.push(piece);
  }
  return clauses.length > 1 ? clauses.filter((clause) => contentWords(clause).length > 1) : [];
}

/** Entry queries that need no model: the identifiers that a question spells out, and the clauses with its rarest words. */
export function expandByCode({ text, words }: Question): string[] {
  const present = words.filter(({ chunks }) => chunks > 0);
  const names = present
    .filter(({ word, isName }) => isName && isCompound(word) && word !== text)
    .map(({ word }) => word);
  const weightOf = (clause: string) =>
    present.reduce((sum, { word, weight }) => sum + (clause.includes(word) ? weight : 0), 0);
  const clauses = clausesOf(text).sort((a, b) => weightOf(b) - weightOf(a));
  return [...names.slice(0, mostNames), ...clauses].slice(0, mostQueries);
}
