// Runs a parsed command: opens a codebase, prints the outcome, and turns signals and errors into an exit status.
import { constants } from "node:os";
import { CairnError, type CairnEvent, codeOf, isInputError, messageOf } from "@x/common";
import {
  type CodebaseOptions,
  type Command,
  locateRoot,
  commands as methods,
  type Outcome,
  openCodebase,
} from "@x/research";
import type { GlobalFlags, Invocation } from "./commands/spec";
import { commandLineWording } from "./commands/wording";
import { print, printRows } from "./output";
import { withStandardInput } from "./standard-input";
import { neutralise, toJson } from "./terminal/neutralise";
import { createReporter } from "./terminal/reporter";
import { styleFor } from "./terminal/style";
import { askTrust } from "./terminal/trust-prompt";
import { tuneEngineFor } from "./tune-engine";

/** The index survives being killed, so a step that cannot be interrupted is not worth a long wait. */
const GRACE_MS = 1000;

/** The first signal asks the work to stop. A second one, or work that does not stop, ends the process. */
function stopOnSignals(): { signal: AbortSignal; status(): number | undefined } {
  const controller = new AbortController();
  let status: number | undefined;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      if (status !== undefined) process.exit(status);
      status = 128 + constants.signals[name];
      controller.abort();
      setTimeout(() => process.exit(status), GRACE_MS).unref();
    });
  }
  return { signal: controller.signal, status: () => status };
}

function codebaseOptions({ root, set = [], database, repository }: GlobalFlags): CodebaseOptions {
  const named = Object.entries({ url: database, repository }).filter(([, value]) => value !== undefined);
  return { root, assignments: [...set, ...named.map(([key, value]) => `database.${key}=${value}`)] };
}

function nextPageLine({ result }: Outcome): string | undefined {
  if (!("nextCursor" in result && "total" in result && result.nextCursor)) return undefined;
  return `${result.total} in all. For the next page, add --cursor ${result.nextCursor}; or raise --limit.`;
}

async function show(
  outcome: Outcome,
  { format }: Pick<Command, "format">,
  { json }: GlobalFlags,
  root: string,
  signal: AbortSignal,
) {
  if (format === "rows") return printRows(outcome.result as AsyncIterable<object>, signal);
  if (json) return print(`${toJson(outcome.result, process.stdout.isTTY ? 2 : 0)}\n`);
  const text = neutralise(outcome.render()).trimEnd();
  // A report that is saved keeps the hashes that `cairn verify` checks.
  if (!process.stdout.isTTY) return print(`${text}\n`);
  const { columns } = process.stdout;
  const { decorate } = await import("./terminal/decorate");
  return print(`${decorate(outcome.document ?? text, { root, columns, style: styleFor(process.stdout) })}\n`);
}

/** The server opens its own codebase, because its client may be the one that knows the root. */
async function serve(options: CodebaseOptions, signal: AbortSignal): Promise<number> {
  const server = await (await import("@x/mcp")).startServer(options);
  const where = server.url ? `at ${server.url}` : "on stdio. `cairn setup` connects an agent to it.";
  if (server.url || process.stdin.isTTY)
    options.onEvent?.({ type: "notice", code: "serving", message: `Serving MCP ${where}` });
  signal.addEventListener("abort", server.close);
  await (signal.aborted ? server.close() : server.closed);
  return 0;
}

async function execute({ spec, input, flags, commands }: Invocation, signal: AbortSignal): Promise<number> {
  const reporter = createReporter(process.stderr, flags);
  const options = { ...codebaseOptions(flags), onEvent: reporter.onEvent };
  if (spec.key === "mcp") return serve({ ...options, ...input }, signal);
  if (spec.key === "setup") {
    const { root } = await locateRoot(options);
    await show((await import("./setup/setup")).setup(input, { ...options, root }), {}, flags, root, signal);
    return 0;
  }
  const method = spec.key as keyof typeof methods;
  const fullInput = await withStandardInput(methods[method], input);
  const mayAsk = process.stdin.isTTY && process.stderr.isTTY && !flags.json && spec.key !== "trust";
  const onEvent = (event: CairnEvent) => {
    tuneEngineFor(event);
    reporter.onEvent(event);
  };
  const wording = commandLineWording(commands, spec);
  const codebase = await openCodebase({ ...options, onEvent, wording, askTrust: mayAsk ? askTrust : undefined });
  try {
    const outcome = await codebase.run(method, fullInput, { signal });
    reporter.clear();
    await show(outcome, methods[method], flags, codebase.root, signal);
    const more = flags.json ? undefined : nextPageLine(outcome);
    if (more) reporter.hint(more);
    return outcome.failed ? 1 : 0;
  } finally {
    reporter.clear();
    await codebase.close();
  }
}

function describeFailure(error: unknown): string {
  if (process.env.CAIRN_DEBUG && error instanceof Error) return error.stack ?? error.message;
  return error instanceof CairnError ? error.message : `${messageOf(error)}\nSet CAIRN_DEBUG=1 to see where it arose.`;
}

/** Runs a parsed command line, and gives its exit status. */
export async function run(invocation: Invocation): Promise<number> {
  const stop = stopOnSignals();
  try {
    const status = await execute(invocation, stop.signal);
    return stop.status() ?? status;
  } catch (error) {
    if (stop.signal.aborted || codeOf(error) === "EPIPE") return stop.status() ?? 0;
    process.stderr.write(`${styleFor(process.stderr).red("cairn:")} ${neutralise(describeFailure(error))}\n`);
    return isInputError(error) ? 2 : 1;
  }
}
