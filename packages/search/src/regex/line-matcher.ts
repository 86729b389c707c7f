import { CairnError, messageOf } from "@x/common";
import type { RE2JS } from "re2js";
import { gramsOf, mayHold } from "./gram-filter";
import { anchorsOf, compileRequirement, requiredLiterals } from "./required-literals";

const longestPattern = 4000;
const mostInstructions = 10_000;

export interface LineMatcher {
  /** False when a document with this gram filter has no match. */
  mayMatch(filter: Uint8Array): boolean;
  /** The offsets at which each matching line starts and ends. */
  lines(text: string): Generator<[start: number, end: number]>;
  /** Where the first match of a matching line starts. */
  column(line: string): number;
}

const quote = (literal: string) => literal.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** A literal, perhaps between word boundaries. With nothing to backtrack over, the built-in engine is linear too. */
const plainPattern = /^(?:\\b)?(?:[\w ,:;=<>@#%&!~'"/-]|\\[\\^$.*+?()[\]{}|/]){1,100}(?:\\b)?$/;

export async function compileLineMatcher(pattern: string): Promise<LineMatcher> {
  const engine = plainPattern.test(pattern) ? builtInEngine(pattern) : await linearEngine(pattern);
  const requirement = requiredLiterals(pattern);
  const anchors = anchorsOf(requirement);
  const ignoresCase = /\(\?[a-zA-Z]*i/.test(pattern);
  const candidate = new RegExp(anchors?.map(quote).join("|") ?? "", ignoresCase ? "giu" : "g");
  return {
    column: engine.column,
    mayMatch: compileRequirement(requirement, (literal) => {
      const grams = gramsOf(literal);
      return (filter: Uint8Array) => mayHold(filter, grams);
    }),
    *lines(text) {
      for (let from = 0; from < text.length; ) {
        candidate.lastIndex = from;
        const found = candidate.exec(text)?.index;
        if (found === undefined) return;
        const start = found === from ? from : text.lastIndexOf("\n", found - 1) + 1;
        const lineEnd = text.indexOf("\n", found);
        const end = lineEnd < 0 ? text.length : lineEnd;
        if (engine.test(text.slice(start, end))) yield [start, end];
        from = end + 1;
      }
    },
  };
}

interface Engine {
  test(line: string): boolean;
  column(line: string): number;
}

function builtInEngine(pattern: string): Engine {
  const expression = new RegExp(pattern);
  return { test: (line) => expression.test(line), column: (line) => line.search(expression) };
}

async function linearEngine(pattern: string): Promise<Engine> {
  const refuse = (message: string, cause?: unknown) =>
    new CairnError("invalid_input", message, { value: pattern, cause });
  if (pattern === "") throw refuse("The pattern is empty. Give a regular expression.");
  if (pattern.length > longestPattern) throw refuse(`The pattern is over ${longestPattern} characters. Shorten it.`);
  const re2js = await import("re2js");
  let expression: RE2JS;
  try {
    expression = re2js.RE2JS.compile(pattern);
  } catch (error) {
    const advice = "Patterns use RE2 syntax, which has no look-around or back-references; escape literal punctuation.";
    throw refuse(
      `Cannot use the pattern: ${messageOf(error).replace(/^error parsing regexp: /, "")}. ${advice}`,
      error,
    );
  }
  if (expression.programSize() > mostInstructions) {
    throw refuse(`The pattern compiles to over ${mostInstructions} instructions. Use smaller repeat counts.`);
  }
  return {
    test: (line) => expression.test(line),
    column(line) {
      const matcher = expression.matcher(line);
      return matcher.find() ? matcher.start() : 0;
    },
  };
}
