// The MCP tools. Each one maps its arguments to one of the operations; wording.ts holds the reverse mapping.
import type { ToolAnnotations } from "@modelcontextprotocol/server";
import { CairnError } from "@x/common";
import { type Operation, operations } from "@x/research/internal";
import * as z from "zod";

const DEFAULT_BUDGET = 2500;
const REPORT_BUDGET = 6000;

/** An operation and what to give it. */
export interface Call {
  operation: Operation;
  input: { cursor?: string; [field: string]: unknown };
  /** Lines to add under the answer. */
  hint?(result: object): string[];
}

/** A few operations behind one name. Its input is flat, since some models refuse unions. */
export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  description: string;
  input: Schema;
  annotations: ToolAnnotations;
  /** The most tokens in an answer, unless the call asks otherwise. */
  budget: number;
  /** Whether it may call a model, and so outlast the client's patience. */
  slow?: boolean;
  plan(input: z.output<Schema>): Call;
}

const defineTool = <Schema extends z.ZodObject>(tool: Tool<Schema>): Tool => tool;

const readOnly = { readOnlyHint: true, openWorldHint: false };
const cursor = z.string().optional().describe("From the previous answer");
const paging = { cursor, max_tokens: z.int().min(200).max(20_000).optional() };

export const symbolQueries = ["definition", "references", "callers", "callees", "implementations", "impact"] as const;
export const fileQueries = ["deps", "outline"] as const;

function required(value: string | undefined, name: string): string {
  if (value) return value;
  throw new CairnError("invalid_input", `This call needs ${name}.`);
}

export const tools = {
  code_research: defineTool({
    description:
      "Ask how something works, or what to reuse for a new feature. Cairn reads the code and returns a brief under 2,000 tokens: findings with checked path:line citations, and what it could not determine. Use it before reading many files.",
    input: z.strictObject({
      ...operations.research.input.pick({ question: true, paths: true, depth: true }).partial().shape,
      id: z.string().optional().describe("In place of a question: get the full report behind a brief"),
      ...paging,
    }),
    annotations: readOnly,
    budget: REPORT_BUDGET,
    slow: true,
    plan({ id, question, paths, depth }) {
      if (id) return { operation: operations.report, input: { id } };
      return {
        operation: operations.research,
        input: { question: required(question, "a question or an id"), paths, depth, brief: true },
        hint: (result) => ("id" in result ? [`For the full report, call again with id "${result.id}".`] : []),
      };
    },
  }),
  search: defineTool({
    description:
      "Find code by meaning and keywords, or every line that matches a regex. Returns path:line with previews.",
    input: z.strictObject({
      query: operations.search.input.shape.query.describe(
        "Words or an identifier; a pattern for regex; path:line for similar",
      ),
      mode: z.enum(["hybrid", "regex", "lexical", "semantic", "multi_hop", "similar"]).default("hybrid"),
      ...operations.search.input.pick({ paths: true, languages: true }).shape,
      limit: z.int().optional(),
      ...paging,
    }),
    annotations: readOnly,
    budget: DEFAULT_BUDGET,
    plan({ mode, query, ...rest }) {
      if (mode === "similar") return { operation: operations.similar, input: { place: query, ...rest } };
      const modes = { regex: mode === "regex", lexical: mode === "lexical", semantic: mode === "semantic" };
      return { operation: operations.search, input: { query, ...modes, multiHop: mode === "multi_hop", ...rest } };
    },
  }),
  code_graph: defineTool({
    description:
      'Exact answers from the symbol graph. If an answer says "coverage incomplete", check the sites that it lists. impact: what depends on a symbol, or with no target on uncommitted changes. history: the commits that changed a symbol or path. map: the repository at a glance.',
    input: z.strictObject({
      query: z.enum([...symbolQueries, ...fileQueries, "history", "map", "routes"]),
      target: z
        .string()
        .optional()
        .describe(
          "A symbol (name, Type.name, file:name, file:line, GET /url); a path for deps and outline; a filter for routes",
        ),
      diff: z.string().optional().describe("For impact: a git range such as main...HEAD or SHA^!"),
      limit: z.int().optional(),
      ...paging,
    }),
    annotations: readOnly,
    budget: DEFAULT_BUDGET,
    plan({ query, target, diff, ...page }) {
      if (diff && query !== "impact") throw new CairnError("invalid_input", "Only the query impact takes a diff.");
      if (diff) return { operation: operations.impact, input: { diff, symbol: target || undefined, ...page } };
      if (query === "map") return { operation: operations.map, input: {} };
      if (query === "routes") return { operation: operations.routes, input: { filter: target || undefined, ...page } };
      if (query === "impact" && !target) return { operation: operations.impact, input: { diff: "HEAD", ...page } };
      if (query === "history")
        return { operation: operations.history, input: { target: required(target, "target"), ...page } };
      const field = fileQueries.some((name) => name === query) ? "path" : "symbol";
      return { operation: operations[query], input: { [field]: required(target, "target"), ...page } };
    },
  }),
  explain_path: defineTool({
    description: "The chain of calls from one symbol to another, hop by hop. It never guesses a hop.",
    input: z.strictObject({ ...operations.explain.input.pick({ from: true, to: true }).shape, cursor }),
    annotations: readOnly,
    budget: DEFAULT_BUDGET,
    slow: true,
    plan: ({ from, to }) => ({ operation: operations.explain, input: { from, to } }),
  }),
  memory: defineTool({
    description: "Notes that later research draws on. A note turns stale when the code it cites changes.",
    input: z.strictObject({
      action: z.enum(["add", "list", "forget"]),
      text: z.string().optional().describe("add: the note. list: words to look for"),
      kind: operations.memoryAdd.input.shape.kind.unwrap().optional(),
      citations: operations.memoryAdd.input.shape.citations,
      id: z.string().optional().describe("To forget"),
      cursor,
    }),
    annotations: { readOnlyHint: false, openWorldHint: false },
    budget: DEFAULT_BUDGET,
    plan({ action, text, kind, citations, id, cursor }) {
      if (action === "add") return { operation: operations.memoryAdd, input: { text, kind, citations } };
      if (action === "forget") return { operation: operations.memoryForget, input: { id } };
      return { operation: operations.memoryList, input: { query: text || undefined, kind, cursor } };
    },
  }),
  status: defineTool({
    description: "What is indexed, graph coverage by language, and which files were skipped and why.",
    input: z.strictObject({ cursor }),
    annotations: readOnly,
    budget: DEFAULT_BUDGET,
    plan: () => ({ operation: operations.status, input: {} }),
  }),
};
