import { codeOf, messageOf, type TaskOptions } from "@x/common";
import { type CallOptions, type Outcome, offsetOf, type Paging, type Session, withoutPins } from "@x/research/internal";
import { createTextPager, estimateTokens } from "./budget";
import { createJobs } from "./jobs";
import type { Call, Tool } from "./tools";
import type { Workspace } from "./workspace";

/** A quick call waits this long for indexing, and then answers from the last generation or reports progress. */
const INDEX_WAIT_MS = 10_000;
const MAX_SHRINKS = 3;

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

/** Runs a call, with smaller pages until one fits, so that the total and the cursor are always in the answer. */
async function fitted(session: Session, call: Call, budget: number, options: CallOptions) {
  const { operation, input } = call;
  let outcome = await session.run(operation, input, options);
  for (let shrinks = 0; shrinks < MAX_SHRINKS; shrinks += 1) {
    const tokens = estimateTokens(textOf(outcome, call));
    const { total = 0, nextCursor }: Partial<Paging> = outcome.result;
    const shown = (nextCursor ? offsetOf({ cursor: nextCursor }) : total) - offsetOf(input);
    if (tokens <= budget || shown <= 1) break;
    const limit = Math.max(1, Math.floor((0.9 * shown * budget) / tokens));
    outcome = await session.run(operation, { ...input, limit }, options);
  }
  return textOf(outcome, call);
}

/** Answers tool calls from a workspace, within a budget of tokens and a time to wait. */
export function createAnswerer(workspace: Workspace, waitMs: number) {
  const jobs = createJobs();
  const pager = createTextPager();

  async function quick(call: Call, budget: number, task: TaskOptions): Promise<string> {
    const options = { ...task, waitMs: Math.min(waitMs, INDEX_WAIT_MS) };
    try {
      return await workspace.use((session) => fitted(session, call, budget, options));
    } catch (error) {
      if (codeOf(error) !== "index_busy") throw error;
      return `No results yet. ${messageOf(error)} Call again shortly.`;
    }
  }
  function slow(call: Call, budget: number, task: Required<TaskOptions>): Promise<string> {
    const work = (job: TaskOptions) => workspace.use((session) => fitted(session, call, budget, job));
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
