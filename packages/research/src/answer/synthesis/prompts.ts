import { clip, groupBy } from "@x/common";
import { fenced } from "../../document/markdown";
import { oneLine } from "../../document/spans";
import type { Link } from "../../document/types";
import { excerptAsSent } from "../evidence/excerpt";
import { type Request, untrustedText } from "../model/writer";
import type { CheckResult } from "./check";
import type { Source } from "./sources";
import { notationOf, type Statement, topics, wordingOf } from "./statement";

const mostEdges = 12;
const mostExamples = 5;

const rules = `You explain a codebase to a programmer, using only the material that you are given.
${untrustedText}
- Put names from the code in back-ticks, spelled as the code spells them. Name nothing that the material lacks.
- Cite a source by its number in square brackets, straight after the name or claim that it supports.
- Never write line numbers. Quote code only by copying it exactly, and keep quotations short.`;

const outline = (words: number) => `Write a Markdown report of at most ${words} words, under these headings. \
Leave out a heading that you have nothing for.

## Overview
The direct answer, in two to four sentences.
## Core components
A list: each function or class that matters, and what it does.
## Flow and usage
What happens in which order, and how callers use it.
## Configuration
The settings that change this behaviour.
## Recommendation
What to reuse or extend when working on this.
## Unknowns
What the question asks and the material does not show.`;

const asked = (question: string) => `Question: ${oneLine(question)}`;

function edgesAmong(sources: readonly Source[], links: readonly Link[]): string {
  const numberAt = ({ path, line }: Link["from"]) =>
    sources.findIndex(({ excerpt }) => excerpt.path === path && excerpt.startLine <= line && line <= excerpt.endLine) +
    1;
  const lines = links
    .filter(({ from, to }) => numberAt(from) > 0 && numberAt(to) > 0)
    .slice(0, mostEdges)
    .map(({ kind, from, to }) => oneLine(`${clip(from.name, 50)} ${kind} ${clip(to.name, 50)} [${numberAt(from)}]`));
  return lines.length === 0 ? "" : `Relations found by static analysis:\n${fenced(lines.join("\n"), "")}\n\n`;
}

/** A small model cites nothing, and makes up names, unless it is shown the real ones in the form that is wanted. */
function examples(sources: readonly Source[]): string {
  const named = sources.flatMap(({ excerpt: { symbol = "" } }, at) =>
    /^[\w$]{1,50}$/.test(symbol) ? [`\`${symbol}\` [${at + 1}]`] : [],
  );
  return named.length === 0
    ? ""
    : ` Write about the code in the sources, and name it like this: ${named.slice(0, mostExamples).join(", ")}.`;
}

/** Sources are numbered from 1, whatever their numbers in the whole report. */
export function draftRequest(
  question: string,
  sources: readonly Source[],
  links: readonly Link[],
  words: number,
): Request {
  const material =
    sources.map(({ excerpt }, at) => excerptAsSent(excerpt, at + 1)).join("") + edgesAmong(sources, links);
  const citing = `Support every statement with the number of its source, from [1] to [${sources.length}].${examples(sources)}`;
  return { system: rules, prompt: `${material}${asked(question)}\n\n${outline(words)}\n\n${citing}` };
}

function summaryOf(statements: readonly Statement[]): string {
  const byTopic = groupBy(statements, ({ topic }) => topic);
  const lineOf = (statement: Statement) =>
    statement.form === "quote" ? fenced(wordingOf(statement.pieces).trimEnd(), "") : `- ${notationOf(statement)}`;
  return topics
    .filter((topic) => byTopic.has(topic))
    .map((topic) => `## ${topic}\n${byTopic.get(topic)?.map(lineOf).join("\n")}`)
    .join("\n");
}

export function reduceRequest(question: string, drafts: readonly Statement[][], words: number): Request {
  const material = drafts.map(
    (draft, at) => `Notes on part ${at + 1} of the code:\n${fenced(summaryOf(draft), "")}\n\n`,
  );
  const merging =
    "Merge the notes into one report, without repeating yourself. Keep each bracketed number beside the name or " +
    "claim that it follows in the notes, and add no other number. Drop an unknown that another part answers.";
  return { system: rules, prompt: `${material.join("")}${asked(question)}\n\n${outline(words)}\n\n${merging}` };
}

export const failureAsSent = ({ statement, problem }: CheckResult, at: number): string =>
  `${at + 1}. ${clip(oneLine(notationOf(statement)), 600)}\n   Fault: it ${problem}.\n`;

/** Sources keep their numbers in the whole report, as the statements have them. */
export function repairRequest(failures: readonly CheckResult[], sources: readonly Source[]): Request {
  const material = sources.map(({ excerpt, number }) => excerptAsSent(excerpt, number)).join("");
  const task =
    "Correct each statement so that the sources support it. Reply with a numbered list, one line for each " +
    "statement, under the same number. If the sources do not support one, write DROP as its line.";
  return {
    system: rules,
    prompt: `${material}These statements failed a check:\n${failures.map(failureAsSent).join("")}\n${task}`,
  };
}
