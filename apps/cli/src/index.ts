import { CommanderError } from "commander";
import { version } from "../package.json";
import { parseCommandLine } from "./commands/parse";
import type { CommandSpec } from "./commands/spec";

/** Filled in by the build, from the operations' schemas. */
declare const COMMANDS: CommandSpec[];

/** Runs a command line as `cairn` does, in this process, and sets its exit status. */
export async function main(args: readonly string[]): Promise<void> {
  // A reader that has gone, as after `| head`, is no failure. `print` sees it and stops the command.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  try {
    const invocation = parseCommandLine(args, COMMANDS, version);
    if (invocation) process.exitCode = await (await import("./run")).run(invocation);
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}
