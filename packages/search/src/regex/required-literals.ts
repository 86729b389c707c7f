/** What a line must hold to match: a literal, all of several requirements, or any of them. */
export type Requirement = string | { all: Requirement[] } | { any: Requirement[] };

/** Stands for `\b` in a literal. To a gram filter it is one more character that ends a word. */
const boundary = "\n";
const longestAnchor = 64;
const nothing: Requirement = { all: [] };

/** One element of RE2 syntax at a time: a quote, an escape, a class, the opening of a group, a repeat, a character. */
const token =
  /\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\(\?[a-zA-Z-]*[:)]|\(\?P?<\w+>|\{\d+(?:,\d*)?\}\??|[*+?]\??|./gsu;

/**
 * Finds the ASCII literals that every match of a valid pattern holds, in some case. What it does not understand
 * requires nothing, so it may let a line through but never rules out a match.
 */
export function requiredLiterals(pattern: string): Requirement {
  const tokens = pattern.match(token) ?? [];
  // A repeat after a quote or a flag setting reaches back past it.
  if (tokens.some((each, at) => /^\\Q|^\(\?.*\)$/s.test(each) && isRepeat(tokens[at + 1]))) return nothing;
  return alternation(tokens.reverse());
}

const isRepeat = (text = "") => /^[*+?]|^\{\d/.test(text);

/** These take their tokens from the end of the array. */
function alternation(tokens: string[]): Requirement {
  const any = [sequence(tokens)];
  while (tokens.pop() === "|") any.push(sequence(tokens));
  return { any };
}

function sequence(tokens: string[]): Requirement {
  const all: Requirement[] = [];
  let run = "";
  while (tokens.length > 0 && tokens.at(-1) !== "|" && tokens.at(-1) !== ")") {
    const element = atom(tokens);
    const repeats = [];
    while (isRepeat(tokens.at(-1))) repeats.push(tokens.pop() ?? "");
    const isOptional = repeats.some((repeat) => /^[*?]|^\{0/.test(repeat));
    if (typeof element === "string" && !isOptional) run += element;
    else if (!isOptional) all.push(element);
    if (typeof element === "string" && repeats.length === 0) continue;
    if (run) all.push(run);
    run = "";
  }
  return { all: run ? [...all, run] : all };
}

function atom(tokens: string[]): Requirement {
  const text = tokens.pop() ?? "";
  if (text.startsWith("(")) return text.endsWith(")") ? nothing : alternation(tokens);
  if (text === "\\b") return boundary;
  if (/^\\[ -/:-@[-`{-~]$/.test(text)) return text.slice(1);
  return /^[ -~]$/.test(text) && !".^$".includes(text) ? text : nothing;
}

/** Turns a requirement into a test, given a test for each literal. */
export function compileRequirement<Subject>(
  requirement: Requirement,
  forLiteral: (literal: string) => (subject: Subject) => boolean,
): (subject: Subject) => boolean {
  if (typeof requirement === "string") return forLiteral(requirement);
  const isAll = "all" in requirement;
  const tests = (isAll ? requirement.all : requirement.any).map((each) => compileRequirement(each, forLiteral));
  return (subject) => (isAll ? tests.every((test) => test(subject)) : tests.some((test) => test(subject)));
}

/** Literals of which every match holds at least one, as long as can be had. Undefined when there are none. */
export function anchorsOf(requirement: Requirement): string[] | undefined {
  if (typeof requirement === "string") return [requirement.replaceAll(boundary, "").slice(0, longestAnchor)];
  if ("any" in requirement) {
    const choices = requirement.any.map(anchorsOf);
    return choices.every((choice) => choice !== undefined) ? choices.flat() : undefined;
  }
  const shortest = (literals: string[]) => Math.min(...literals.map(({ length }) => length));
  const choices = requirement.all.map(anchorsOf).filter((choice) => choice !== undefined);
  return choices.sort((a, b) => shortest(b) - shortest(a))[0];
}
