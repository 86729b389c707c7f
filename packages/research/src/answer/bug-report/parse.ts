// Takes a pasted bug report apart, without looking at the repository.
import { stripVTControlCharacters } from "node:util";
import { clip } from "@x/common";
import { loadTraceSyntaxes } from "@x/graph/internal";
import { maskSecrets } from "@x/indexer/internal";
import { type Frame, readTraces } from "./frames";

/** `output` is what a program printed or a person typed as code: a fenced or indented block, or a line of a log. */
export type LineKind = "prose" | "output" | "frame" | "error";

export interface BugReport {
  /** One line that says what went wrong. */
  title: string;
  /** The lines that say something. Of those that differ only in their numbers, as a log's do, the first is kept. */
  lines: { text: string; kind: LineKind }[];
  traces: Frame[][];
  /** Error messages and quoted sentences, any of which the repository may have printed. */
  messages: string[];
}

/** The rest of a longer line is data, and would only slow the patterns down. */
const longestLine = 600;
const longestTitle = 120;
const mostMessages = 12;
/** Text of several lines is a report from this length on, unless it is a question. Any text is from the second. */
const reportLength = { severalLines: 120, any: 1500 };

const errorLine =
  /(?:(?:Error|Exception|Warning)\b|\b(?:panic|fatal|error|warning|FATAL|ERROR|WARN(?:ING)?|CRITICAL)\b)\]?:|\b(?:FATAL|ERROR|WARN)\b|^E {2,}\S|\(\w+Error\)$/;
const logLine = /^\W{0,2}(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d)/;
const fence = /^\s*(?:```|~~~)(?!.*```)/;
const quotation = /"([^"\n]{12,200})"|“([^”\n]{12,200})”|`([^`\n]{12,200})`|(?<!\w)'([^'\n]{12,200})'(?!\w)/g;
/** A template's heading, such as "### Describe the bug", or a line with no word. */
const heading = /^\s*(?:#{2,6} .{0,40}|\*\*[^*]{1,40}\*\*:?|\P{L}*)$/u;

const tidy = (text: string) =>
  maskSecrets(stripVTControlCharacters(text))
    .replace(/^\ufeff/, "")
    .split(/\r\n?|\n/)
    .map((line) => line.slice(0, longestLine).trimEnd())
    .join("\n");

/** The comments of an issue template are instructions to the reporter. */
const withoutComments = (text: string) => text.replace(/^ *<!--[\s\S]{0,1000}?-->/gm, "");

function classifyLines(text: string, frames: readonly Frame[]): BugReport["lines"] {
  const inFrame = new Uint8Array(text.length + 1);
  for (const { start, end } of frames) inFrame.fill(1, start, end);
  const quotedCode = new Set(frames.map(({ code }) => code));
  const lines = new Map<string, BugReport["lines"][number]>();
  let [offset, isFenced, followsPanic] = [0, false, false];
  for (const line of text.split("\n")) {
    const isFrame = inFrame.subarray(offset, offset + line.length).includes(1) || quotedCode.has(line.trim());
    offset += line.length + 1;
    if (fence.test(line)) isFenced = !isFenced;
    if (fence.test(line) || (!isFenced && heading.test(line)) || line === "") continue;
    const isOutput = isFenced || /^(?: {4}|\t|>>> |\$ )/.test(line) || logLine.test(line);
    const isError = errorLine.test(line) || followsPanic;
    const kind = isError && !quotedCode.has(line.trim()) ? "error" : isFrame ? "frame" : isOutput ? "output" : "prose";
    followsPanic = /panicked at .*:$/.test(line);
    const key = kind === "frame" ? line : line.replace(/\b[\da-f-]{8,}\b|\d+/g, "0");
    if (!lines.has(key)) lines.set(key, { text: line, kind });
  }
  return [...lines.values()];
}

function messagesIn(lines: BugReport["lines"]): string[] {
  const errors = lines.filter(({ kind }) => kind === "error").map(({ text }) => text.trim());
  const quoted = lines
    .filter(({ kind }) => kind === "prose")
    .flatMap(({ text }) => [...text.matchAll(quotation)].map((match) => match.slice(1).join("")))
    .filter((text) => /\w \w+ \w/.test(text));
  // The error that ended a long log is at its end.
  const ends = errors.length > mostMessages ? [...errors.slice(0, 4), ...errors.slice(-6)] : errors;
  return [...new Set([...ends, ...quoted])].slice(0, mostMessages);
}

/** The first line if a person wrote it, or else the error. */
function titleOf(lines: BugReport["lines"]): string {
  const [first] = lines;
  const isWritten = first?.kind === "prose" && !/^(?:Traceback|goroutine|Stack trace)\b/i.test(first.text);
  const line = isWritten ? first : (lines.find(({ kind }) => kind === "error") ?? first);
  return clip(line?.text.replace(/^\s*#+ /, "").trim() ?? "Bug report", longestTitle);
}

/** Undefined for an ordinary question: one with no stack trace, that is short or only asks something. */
export async function parseBugReport(pasted: string): Promise<BugReport | undefined> {
  const text = withoutComments(tidy(pasted)).trim();
  const traces = readTraces(text, await loadTraceSyntaxes());
  const lines = classifyLines(text, traces.flat());
  const isQuestion = [lines[0], lines.at(-1)].some((line) => line?.text.endsWith("?"));
  const isAllProse = lines.every(({ kind }) => kind === "prose");
  const hasSeveralLines = text.includes("\n");
  const isReport =
    pasted.length >= reportLength.any ||
    traces.flat().some(({ line }) => line !== undefined && (hasSeveralLines || !isQuestion)) ||
    (hasSeveralLines
      ? !isAllProse || (!isQuestion && text.length >= reportLength.severalLines)
      : !isAllProse && !isQuestion);
  return isReport ? { title: titleOf(lines), lines, traces, messages: messagesIn(lines) } : undefined;
}
