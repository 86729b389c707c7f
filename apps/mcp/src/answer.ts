import type { TaskOptions } from "@x/common";
import { type AgentTool, type Codebase, createTools } from "@x/research";
import { createJobs } from "./jobs";

/** A quick call waits this long for indexing, and then answers from the last generation or reports progress. */
const INDEX_WAIT_MS = 10_000;

/** Answers tool calls within a time to wait. A call that outlasts it goes on as a job. */
export function createAnswerer(codebase: Pick<Codebase, "run">, waitMs: number) {
  const tools: Record<string, AgentTool> = createTools(codebase, { waitMs: Math.min(waitMs, INDEX_WAIT_MS) });
  const jobs = createJobs();
  return {
    tools,
    answer(name: string, tool: AgentTool, args: object, task: Required<TaskOptions>): Promise<string> {
      const work = ({ signal, onEvent }: TaskOptions) => tool.execute(args, { abortSignal: signal, onEvent });
      const key = JSON.stringify([name, Object.entries(args).sort()]);
      return tool.callsModel ? jobs.run(key, work, task, waitMs) : work(task);
    },
    close: jobs.close,
  };
}

export type Answerer = ReturnType<typeof createAnswerer>;
