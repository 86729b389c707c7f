import { Command, InvalidArgumentError, Option } from "commander";
import { type CommandSpec, type FieldSpec, globalFlags, type Invocation } from "./spec";

const FIRST_STEPS = [
  'research "how are sessions signed?"',
  'search "retry with backoff"',
  "callers Session.save",
  "map",
];

const exampleList = (examples: readonly string[]): string =>
  `\nExamples:\n${examples.map((example) => `  cairn ${example}`).join("\n")}`;

const reworded = (error: string): string =>
  error
    .replace(/^error:/, "cairn:")
    .replace(/too many arguments.*/, "$& Put quotes around words that belong together.");

function toNumber(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("Give a number.");
  return Number(text);
}

function optionOf({ syntax, description, type, preset }: FieldSpec): Option {
  const option = new Option(syntax, description).preset(preset);
  if (type === "list") return option.argParser((value, earlier: string[] = []) => [...earlier, value]);
  return type === "number" ? option.argParser(toNumber) : option;
}

function positionalValue({ type }: FieldSpec, value: string | string[] | undefined): unknown {
  if (value === undefined || (Array.isArray(value) && value.length === 0)) return undefined;
  if (type === "number") return Number(value);
  return Array.isArray(value) && type === "text" ? value.join(" ") : value;
}

/** The command that holds `memory add` is `memory`, which is made when its first member is met. */
function parentOf(program: Command, spec: CommandSpec, specs: readonly CommandSpec[]): Command {
  const [first = "", second] = spec.command.split(" ");
  if (second === undefined) return program;
  const members = specs.flatMap(({ command }) => (command.startsWith(`${first} `) ? command.split(" ").slice(1) : []));
  return (
    program.commands.find((command) => command.name() === first) ??
    program.command(first).helpCommand(false).summary(members.join(" | ")).helpGroup(`${spec.group}:`)
  );
}

function addCommand(
  parent: Command,
  spec: CommandSpec,
  accept: (invocation: Omit<Invocation, "commands">) => void,
): void {
  const command = parent.command(spec.command.split(" ").at(-1) ?? "").description(spec.summary);
  if (!parent.parent) command.helpGroup(`${spec.group}:`);
  for (const { syntax, description } of spec.positionals) command.argument(syntax, description);
  const options = spec.flags.map((field) => ({ field, option: optionOf(field) }));
  for (const { option } of options) command.addOption(option);
  command.showHelpAfterError(`Run \`cairn ${spec.command} --help\` for its usage.`);
  command.addHelpText("after", exampleList(spec.examples));
  command.action(() => {
    const input = [
      ...spec.positionals.map((field, at) => [field.name, positionalValue(field, command.processedArgs[at])]),
      ...options.map(({ field, option }) => [field.name, command.getOptionValue(option.attributeName())]),
    ];
    accept({ spec, input: Object.fromEntries(input), flags: (parent.parent ?? parent).opts() });
  });
}

/** Parses a command line. Help, the version and mistakes are printed here, and thrown as a `CommanderError`. */
export function parseCommandLine(args: readonly string[], specs: readonly CommandSpec[], version: string) {
  const program = new Command("cairn")
    .description("Answers questions about a codebase, with checked citations.")
    .version(version, "-V, --version", "Print the version")
    .helpOption("-h, --help", "Show help")
    .helpCommand(false)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(reworded(text)) })
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace("[options]", "").trim()}`.trim(),
    })
    .showHelpAfterError("Run `cairn --help` for the commands.")
    .addHelpText("after", `${exampleList(FIRST_STEPS)}\n\nRun \`cairn COMMAND --help\` for a command's flags.`);
  for (const flag of globalFlags) program.addOption(optionOf(flag));

  const parsed: Invocation[] = [];
  for (const spec of specs) {
    addCommand(parentOf(program, spec, specs), spec, (invocation) => parsed.push({ ...invocation, commands: specs }));
  }
  const wantsHelp = args.length === 0 || args[0] === "help";
  program.parse(wantsHelp ? [...args.slice(1), "--help"] : args, { from: "user" });
  return parsed[0];
}
