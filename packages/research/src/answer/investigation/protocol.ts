// Reads a model's reply as requests or as its answer. Models dress their lines in bullets, back-ticks, fences and
// JSON, so all of that is forgiven. Tool calls carry the same lines, and are read by the same code.
import { linesPattern } from "@x/common";
import type { Tool } from "@x/providers";
import { parseRequest, unquoted } from "../reading/kinds";
import type { ReadRequest } from "../reading/types";

export type Turn =
  | { type: "requests"; requests: ReadRequest[]; drops: string[]; notes: string[] }
  | { type: "answer" | "nothing" | "survey" | "unusable" };

export const lookUpTool: Tool = {
  name: "look_up",
  description: "Answers many requests about the repository at once.",
  inputSchema: {
    type: "object",
    properties: { requests: { type: "array", items: { type: "string" }, description: "One request in each" } },
    required: ["requests"],
    additionalProperties: false,
  },
};

const citation = new RegExp(String.raw`\w${linesPattern}`);
const citationInBrackets = new RegExp(String.raw`\(\x60?[^\s()]{1,300}${linesPattern}\x60?[),;]`);
const longestLine = 2000;

function parseLine(line: string): ReadRequest | undefined {
  const bare = unquoted(line.trim().replace(/^([-*•>]|\d+[.)])\s+/, ""));
  const [, word = "", rest = ""] = /^\**([a-z]+)\**:?\**\s+(\S.*)$/i.exec(bare) ?? [];
  const kind = word.toLowerCase();
  if (kind === "note") return { kind, target: rest };
  const isSentence = /^[A-Z][a-z]/.test(word) && /\s.*[a-z)][.:]$/.test(rest);
  if (isSentence || citationInBrackets.test(rest)) return undefined;
  return kind === "drop" ? { kind, target: unquoted(rest) } : parseRequest(`${kind} ${rest}`);
}

/** Every string in a JSON value, down to a depth that any list of requests stays within. */
function stringsIn(value: unknown, depth = 4): string[] {
  if (typeof value === "string") return value.split("\n");
  return value && typeof value === "object" && depth > 0
    ? Object.values(value).flatMap((each) => stringsIn(each, depth - 1))
    : [];
}

function linesOf(text: string): string[] {
  try {
    return stringsIn(JSON.parse(text.replace(/^```\w*|```$/g, "")));
  } catch {
    return text.split("\n");
  }
}

/** `calls` holds the inputs of the reply's tool calls. */
export function parseTurn(text: string, calls: readonly unknown[] = []): Turn {
  const word = text.replace(/[\s*`.]/g, "").toLowerCase();
  if (calls.length === 0 && (word === "nothing" || word === "survey")) return { type: word };
  const lines = (calls.length > 0 ? stringsIn(calls) : linesOf(text.trim())).map((line) => line.slice(0, longestLine));
  const parsed = lines.flatMap((line) => parseLine(line) ?? []);
  const targetsOf = (wanted: string) => parsed.filter(({ kind }) => kind === wanted).map(({ target }) => target);
  const requests = parsed.filter(({ kind }) => kind !== "drop" && kind !== "note");
  const cited = lines.filter((line) => citation.test(line) && !parseLine(line)).length;
  if (requests.length > 0 && requests.length >= cited) {
    return { type: "requests", requests, drops: targetsOf("drop"), notes: targetsOf("note") };
  }
  return { type: cited > 0 ? "answer" : "unusable" };
}
