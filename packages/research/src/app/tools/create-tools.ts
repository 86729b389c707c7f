// Runs a tool call and writes its reply: the operation's text, then the total, the cursor and the notices.
import { codeOf, messageOf, type TaskOptions } from "@x/common";
import type * as z from "zod";
import { operations } from "../../commands/list";
import type { Paging } from "../../commands/paging";
import { parseInput } from "../../config/issues";
import { checkFields, kinds } from "../arguments";
import type { Outcome } from "../call";
import type { Codebase } from "../codebase";
import { type Arguments, type ToolDefinition, type ToolName, toolDefinitions } from "./definitions";
import { type Plan, planCall } from "./plan";
import { createTextPager } from "./text-pager";
import { toolWording } from "./wording";

const DEFAULT_BUDGET = 2500;
/** Kept back from the budget for the total, the cursor and the label of each notice. */
const FOOTER_TOKENS = 50;

/** A tool for a model, in the form that the AI SDK takes. */
export interface AgentTool {
  description: string;
  inputSchema: z.ZodObject;
  /** False if a call may write a file. */
  readOnly: boolean;
  /** Whether a call may ask a language model, and so take minutes. */
  callsModel: boolean;
  /** Gives the answer as text. A name or path that does not exist is answered with the nearest ones. */
  execute(input: unknown, options?: { abortSignal?: AbortSignal; onEvent?: TaskOptions["onEvent"] }): Promise<string>;
}

export interface ToolOptions {
  /**
   * How long a tool that calls no model waits for indexing. It then answers from the last generation, or reports
   * progress if there is none. By default it waits until indexing ends.
   */
  waitMs?: number;
}

/** The hashes that end a report serve `verify`, and would only cost an agent tokens. */
async function bodyOf({ operation }: Plan, outcome: Outcome): Promise<string> {
  if (operations[operation].format !== "markdown") return outcome.render();
  return (await import("../../citations/pin-comment")).withoutPins(outcome.render());
}

async function replyOf(plan: Plan, outcome: Outcome): Promise<string> {
  const { total, nextCursor, id }: Partial<Paging> & { id?: string } = outcome.result;
  const footer = [
    plan.input.brief && `For the full report, call again with id "${id}".`,
    total && `Total: ${total}.${nextCursor ? ` For more, call again with cursor "${nextCursor}".` : ""}`,
    plan.unused.length > 0 && `Note: This query takes no ${plan.unused.join(" or ")}, which was ignored.`,
    ...outcome.notices.map((each) => `Note: ${each}`),
  ];
  return [(await bodyOf(plan, outcome)).trimEnd(), footer.filter(Boolean).join("\n")].filter(Boolean).join("\n\n");
}

/**
 * The tools that `cairn mcp` serves, for a host's own agent. They work for as long as the codebase is open.
 *
 * @example
 * const { text } = await generateText({ model, tools: createTools(codebase), stopWhen: stepCountIs(8), prompt });
 */
export function createTools(codebase: Pick<Codebase, "run">, options: ToolOptions = {}): Record<ToolName, AgentTool> {
  checkFields("codebase", codebase, { run: kinds.function }, ["run"]);
  checkFields("options", options, { waitMs: kinds.amount });
  const pager = createTextPager();

  async function answer(tool: ToolDefinition, args: Arguments, budget: number, task: TaskOptions): Promise<string> {
    const plan = planCall(tool, args);
    const wording = toolWording(operations[plan.operation].command);
    const maxTokens = budget - FOOTER_TOKENS;
    const waitMs = tool.callsModel ? undefined : options.waitMs;
    const input = plan.operation === "read" ? { ...plan.input, tokens: maxTokens } : plan.input;
    try {
      return await replyOf(plan, await codebase.run(plan.operation, input, { ...task, wording, maxTokens, waitMs }));
    } catch (error) {
      // An agent that meets an error or two stops calling. But a note that was not saved must not pass for one that was.
      if (codeOf(error) === "not_found" && !tool.writes) return messageOf(error);
      if (codeOf(error) === "index_busy" && waitMs !== undefined)
        return `No results yet. ${messageOf(error)} Call again shortly.`;
      throw error;
    }
  }

  const toolOf = (tool: ToolDefinition): AgentTool => ({
    description: tool.description,
    inputSchema: tool.input,
    readOnly: !tool.writes,
    callsModel: tool.callsModel ?? false,
    async execute(input, call) {
      const parsed: Arguments & { cursor?: string; max_tokens?: number } = parseInput(tool.input, input);
      const { max_tokens: budget = tool.budget ?? DEFAULT_BUDGET, ...args } = parsed;
      const task = { signal: call?.abortSignal, onEvent: call?.onEvent };
      return pager.resume(args.cursor, budget) ?? pager.page(await answer(tool, args, budget, task), budget);
    },
  });
  const tools = Object.entries(toolDefinitions()).map(([name, tool]) => [name, toolOf(tool)]);
  return Object.fromEntries(tools);
}
