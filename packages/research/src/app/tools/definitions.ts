// The tools that an agent is given. Each stands for a few operations, and its `routes` say which arguments lead to
// which. A call is planned by reading that table forwards (`plan.ts`), and advice is worded by reading it backwards
// (`wording.ts`).
import { memoize } from "@x/common";
import * as z from "zod";
import { type OperationName, operations } from "../../commands/list";

export type Arguments = Record<string, unknown>;

/** One operation that a tool leads to. */
export interface Route {
  operation: OperationName;
  /** The values of the arguments that select it. */
  selector?: Arguments;
  /** It is selected only when one of these arguments is given. */
  needs?: string[];
  /** The tool's name for the operation's first argument, where that differs. */
  argument?: string;
  /** Fields of the operation's input that the route itself sets. */
  preset?: Arguments;
}

export interface ToolDefinition {
  description: string;
  /** It is flat, since some models refuse unions. */
  input: z.ZodObject;
  /** The first that fits a call is taken. */
  routes: Route[];
  /** The most tokens in an answer, unless the call asks otherwise. */
  budget?: number;
  writes?: boolean;
  callsModel?: boolean;
}

export type ToolName = "read_code" | "code_research" | "search" | "code_graph" | "explain_path" | "memory" | "status";

/** A little under the 25,000 tokens beyond which the most generous client cuts an answer. */
const MAX_BUDGET = 24_000;

const graphQueries = [
  "definition",
  "references",
  "callers",
  "callees",
  "implementations",
  "impact",
  "deps",
  "outline",
  "history",
  "map",
  "routes",
] as const;

/** The input of the search operation for each mode of its tool. */
const searchModes = {
  hybrid: {},
  regex: { regex: true },
  lexical: { lexical: true },
  semantic: { semantic: true },
  multi_hop: { multiHop: true },
};

/**
 * Models send blank items, one item without its list, or a list as JSON text. An error would teach them to leave the
 * tool alone.
 */
function asList(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => typeof item !== "string" || item.trim() !== "");
  if (typeof value !== "string") return value;
  try {
    return asList(z.array(z.string()).parse(JSON.parse(value)));
  } catch {
    return asList([value]);
  }
}

/** An answer says what it left out, so a budget above the most can be taken as the most. */
const withinBudget = (value: unknown) => (typeof value === "number" ? Math.min(value, MAX_BUDGET) : value);

/** The schemas are made on first use, which a command that serves no agent never reaches. */
export const toolDefinitions = memoize((): Record<ToolName, ToolDefinition> => {
  const text = z.string().optional();
  const count = z.int().optional();
  const list = z.preprocess(asList, z.array(z.string())).optional();
  const maxTokens = z.preprocess(withinBudget, z.int().min(200).max(MAX_BUDGET)).optional();
  const paging = { cursor: text, max_tokens: maxTokens };
  return {
    read_code: {
      description:
        "Read this repository's code. Use it first, in place of grep and opening files. One call takes a question and up to 40 targets, and returns whole functions with line numbers, the calls and routes between them, their callers and settings, and what to read next. Start with a question, then ask for all that you still need at once.",
      input: z.strictObject({
        question: text.describe("In plain words"),
        targets: list.describe(
          "Each: Name, Type.name, file, file:10-40, file:name, folder, 'GET /url', 'A -> B', 'callers NAME', 'grep REGEX in:PATH', 'routes WORDS', 'history NAME'",
        ),
        have: list.describe("Code to leave out: the id that ended your last answer, or places"),
        paths: list,
        ...paging,
      }),
      routes: [{ operation: "read", needs: ["targets", "question"] }],
      budget: 18_000,
    },
    code_research: {
      description:
        "A brief of under 2,000 tokens on how something works, or what to reuse for a new feature: findings with checked citations, and what is unknown.",
      input: z.strictObject({
        question: text.describe("Or a bug report or stack trace"),
        paths: list,
        depth: count,
        id: text.describe("In place of a question: get the full report behind a brief"),
        ...paging,
      }),
      routes: [
        { operation: "report", needs: ["id"] },
        { operation: "research", needs: ["question"], preset: { brief: true } },
      ],
      budget: 6000,
      callsModel: true,
    },
    search: {
      description: "Find code by meaning and keywords, or every line that matches a regex. Returns previews.",
      input: z.strictObject({
        query: z.string().describe("Words; a pattern for regex; path:line for similar"),
        mode: z.enum([...Object.keys(searchModes), "similar"]).default("hybrid"),
        paths: list,
        languages: list,
        limit: count,
        ...paging,
      }),
      routes: [
        ...Object.entries(searchModes).map(
          ([mode, preset]): Route => ({ operation: "search", selector: { mode }, preset }),
        ),
        { operation: "similar", selector: { mode: "similar" }, argument: "query" },
      ],
    },
    code_graph: {
      description:
        'Exact lists from the symbol graph. If one says "coverage incomplete", check the sites that it lists (gaps: how many). impact: what depends on a symbol, a diff, or else uncommitted changes. history: commits. map: an overview.',
      input: z.strictObject({
        query: z.enum(graphQueries),
        target: text.describe(
          "A symbol (name, Type.name, file:name, file:line, GET /url), a path, or words for routes",
        ),
        diff: text.describe("A git range such as main...HEAD"),
        direction: z.enum(["both", "out", "in"]).optional(),
        gaps: count,
        gapOffset: count,
        depth: count,
        maxNodes: count,
        limit: count,
        ...paging,
      }),
      routes: [
        ...graphQueries.map(
          (query): Route => ({
            operation: query,
            selector: { query },
            argument: "target",
            needs:
              query === "map" || query === "routes" ? undefined : query === "impact" ? ["target", "diff"] : ["target"],
          }),
        ),
        { operation: "impact", selector: { query: "impact" }, preset: { diff: "HEAD" } },
      ],
    },
    explain_path: {
      description: "The chain of calls from one symbol to another, hop by hop. It never guesses a hop.",
      input: z.strictObject({
        from: z.string(),
        to: z.string(),
        gaps: count,
        depth: count,
        maxNodes: count,
        cursor: text,
      }),
      routes: [{ operation: "explain" }],
      callsModel: true,
    },
    memory: {
      description: "Notes that later research draws on. A note turns stale when the code it cites changes.",
      input: z.strictObject({
        action: z.enum(["add", "list", "forget"]),
        text: text.describe("add: the note. list: words to look for"),
        kind: operations.memoryAdd.input.shape.kind.unwrap().optional(),
        citations: list.describe("path:line-line, or symbols"),
        id: text,
        cursor: text,
      }),
      routes: [
        { operation: "memoryAdd", selector: { action: "add" } },
        { operation: "memoryList", selector: { action: "list" }, argument: "text" },
        { operation: "memoryForget", selector: { action: "forget" } },
      ],
      writes: true,
    },
    status: {
      description: "What is indexed, and which files were skipped and why.",
      input: z.strictObject({ cursor: text }),
      routes: [{ operation: "status" }],
    },
  };
});

/** The field of a route's operation that one of the tool's arguments fills, or undefined if it has none. */
export function fieldFor({ operation, argument }: Route, name: string): string | undefined {
  const { input, positionals = [] } = operations[operation];
  if (name === argument) return positionals[0];
  return name in input.shape ? name : undefined;
}
