import type { ToolAnnotations } from "@modelcontextprotocol/server";
import { type Operation, operations } from "@x/research/internal";
import * as z from "zod";

const DEFAULT_BUDGET = 2500;

/** An operation and what to give it. */
export interface Call {
  operation: Operation;
  input: { cursor?: string; [field: string]: unknown };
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

export const tools = {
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
  status: defineTool({
    description: "What is indexed, graph coverage by language, and which files were skipped and why.",
    input: z.strictObject({ cursor }),
    annotations: readOnly,
    budget: DEFAULT_BUDGET,
    plan: () => ({ operation: operations.status, input: {} }),
  }),
};
