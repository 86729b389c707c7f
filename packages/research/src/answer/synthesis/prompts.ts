import { clip, groupBy } from "@x/common";
import { fenced } from "../../document/markdown";
import { containsLine, oneLine } from "../../document/spans";
import type { Link } from "../../document/types";
import { type Request, untrustedText } from "../model/writer";
import { writingInstructions } from "./instructions";
import { numberedListing, type Source } from "./sources";
import { notationOf, type Statement, wordingOf } from "./statement";

const mostEdges = 12;

const system = `You explain a codebase to a programmer, using only the material that you are given.
${untrustedText}`;

const task = (question: string, words: number) => `Question: ${oneLine(question)}\n\n${writingInstructions(words)}`;

function edgesAmong(sources: readonly Source[], links: readonly Link[]): string {
  const isShown = (place: Link["from"]) => sources.some(({ excerpt }) => containsLine(excerpt, place));
  const lines = links
    .filter(({ from, to }) => isShown(from) && isShown(to))
    .slice(0, mostEdges)
    .map(({ kind, from, to }) => oneLine(`${clip(from.name, 50)} ${kind} ${clip(to.name, 50)}`));
  return lines.length === 0 ? "" : `Relations found by static analysis:\n${fenced(lines.join("\n"), "")}\n\n`;
}

/** The best file comes first, and each file's lines are in order. */
export function draftRequest(
  question: string,
  sources: readonly Source[],
  links: readonly Link[],
  words: number,
): Request {
  const excerpts = sources.map(({ excerpt }) => excerpt);
  const listings = [...groupBy(excerpts, ({ path }) => path).values()].flatMap((ofFile) =>
    ofFile.sort((a, b) => a.startLine - b.startLine).map(numberedListing),
  );
  return { system, prompt: `${listings.join("\n")}\n${edgesAmong(sources, links)}${task(question, words)}` };
}

function noteOf(statement: Statement): string {
  const { form, pieces, number } = statement;
  if (form === "quote") return fenced(wordingOf(pieces).trimEnd(), "");
  if (form === "title" || form === "heading") return `## ${notationOf(statement)}`;
  return `${number === undefined ? "-" : `${number}.`} ${form === "unknown" ? "Unknown: " : ""}${notationOf(statement)}`;
}

export function reduceRequest(question: string, drafts: readonly Statement[][], words: number): Request {
  const material = drafts.map(
    (draft, at) => `Notes on part ${at + 1} of the code:\n${fenced(draft.map(noteOf).join("\n"), "")}\n\n`,
  );
  const merging =
    "Merge the notes into one answer, without repeating yourself. Keep each citation with the claim that it follows " +
    "in the notes, and add no other. Drop an unknown that another part answers.";
  return { system, prompt: `${material.join("")}${task(question, words)}\n\n${merging}` };
}
