import { fileURLToPath } from "node:url";
import { CommanderError } from "commander";
import { version } from "../package.json";
import { parseCommandLine } from "./commands/parse";
import type { CommandSpec } from "./commands/spec";
import { loadCompiled } from "./load-compiled";

type Engine = typeof import("./run");
let engine: Engine | undefined;

/** Filled in by the build, from the operations' schemas. */
declare const COMMANDS: CommandSpec[];

/** Runs a command line as `cairn` does, in this process, and sets its exit status. */
export async function main(args: readonly string[]): Promise<void> {
  // A reader that has gone, as after `| head`, is no failure. `print` sees it and stops the command.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  try {
    const invocation = parseCommandLine(args, COMMANDS, version);
    if (!invocation) return;
    engine ??= loadCompiled<Engine>(fileURLToPath(new URL("run.cjs", import.meta.url)), invocation.spec.key);
    process.exitCode = await engine.run(invocation);
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}
