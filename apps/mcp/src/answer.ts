// Runs a tool call and writes its reply: the operation's text, then hints, the total, the cursor and notices.
import { codeOf, messageOf, type TaskOptions } from "@x/common";
import {
  type CallOptions,
  type Outcome,
  type Paging,
  type Session,
  type Workspace,
  withoutPins,
} from "@x/research/internal";
import { createJobs } from "./jobs";
import { createTextPager } from "./text-pager";
import type { Call, Tool } from "./tools";
import { toolWording } from "./wording";

/** A quick call waits this long for indexing, and then answers from the last generation or reports progress. */
const INDEX_WAIT_MS = 10_000;
/** Kept back from the budget for the total, the cursor and the label of each notice. */
const FOOTER_TOKENS = 50;

function textOf(outcome: Outcome, { hint }: Call): string {
  const { total, nextCursor }: Partial<Paging> = outcome.result;
  const more = nextCursor ? ` For more, call again with cursor "${nextCursor}".` : "";
  const footer = [
    ...(hint?.(outcome.result) ?? []),
    ...(total ? [`Total: ${total}.${more}`] : []),
    ...outcome.notices.map((each) => `Note: ${each}`),
  ];
  return [withoutPins(outcome.render()).trimEnd(), footer.join("\n")].filter(Boolean).join("\n\n");
}

async function runCall(session: Session, call: Call, budget: number, options: CallOptions): Promise<string> {
  const { operation, input } = call;
  const wording = toolWording(operation.command);
  return textOf(await session.run(operation, input, { ...options, wording, maxTokens: budget - FOOTER_TOKENS }), call);
}

/** Answers tool calls from a workspace, within a budget of tokens and a time to wait. */
export function createAnswerer(workspace: Workspace, waitMs: number) {
  const jobs = createJobs();
  const pager = createTextPager();

  async function quick(call: Call, budget: number, task: TaskOptions): Promise<string> {
    const options = { ...task, waitMs: Math.min(waitMs, INDEX_WAIT_MS) };
    try {
      return await workspace.use((session) => runCall(session, call, budget, options));
    } catch (error) {
      if (codeOf(error) !== "index_busy") throw error;
      return `No results yet. ${messageOf(error)} Call again shortly.`;
    }
  }
  function slow(call: Call, budget: number, task: Required<TaskOptions>): Promise<string> {
    const work = (job: TaskOptions) => workspace.use((session) => runCall(session, call, budget, job));
    return jobs.run(JSON.stringify([call.operation.command, call.input]), work, task, waitMs);
  }
  return {
    async answer(tool: Tool, args: { cursor?: string; max_tokens?: number }, task: Required<TaskOptions>) {
      const { max_tokens: budget = tool.budget, ...input } = args;
      const resumed = pager.resume(input.cursor, budget);
      return resumed ?? pager.page(await (tool.slow ? slow : quick)(tool.plan(input), budget, task), budget);
    },
    close: jobs.close,
  };
}

export type Answerer = ReturnType<typeof createAnswerer>;
