import type { Advice, Wording } from "@x/common";
import { type CommandSpec, type FieldSpec, globalFlags } from "./spec";

/** A value as it would be typed in a shell. */
export function shellWord(value: Advice["value"]): string {
  const text = String(value);
  return /^[\w./:@=+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The flag alone: `-C` of `-C, --root <DIR>`. */
const nameOf = ({ syntax }: FieldSpec): string => syntax.replace(/[, ].*/, "");

/** A flag with its value, or with the placeholder that help shows. */
function flagText(flag: FieldSpec, value: Advice["value"]): string {
  if (flag.type === "switch") return nameOf(flag);
  return `${nameOf(flag)} ${value === undefined ? /\w+(?=\W*$)/.exec(flag.syntax)?.[0] : shellWord(value)}`;
}

/** Whether a switch has this value when it is not given. */
const isDefault = ({ type, syntax }: FieldSpec, value: Advice["value"]): boolean =>
  type === "switch" && value === syntax.startsWith("--no-");

/** Words advice as flags and commands, which it takes from the table that help is made from. */
export function commandLineWording(commands: readonly CommandSpec[], running: CommandSpec): Wording {
  return ({ purpose, operation, option, value }) => {
    const spec = operation === undefined ? running : commands.find(({ command }) => command === operation);
    if (!spec) return undefined;
    const flag = [...spec.flags, ...globalFlags].find(({ name }) => name === option);
    if (operation === undefined && flag) {
      if (isDefault(flag, value)) return `To ${purpose}, leave out ${nameOf(flag)}.`;
      if (flag.type === "number" && value === undefined) return `To ${purpose}, raise ${nameOf(flag)}.`;
      return `To ${purpose}, add ${flagText(flag, value)}.`;
    }
    const isArgument = option === undefined || spec.positionals.some(({ name }) => name === option);
    if (!flag && !isArgument) return undefined;
    if (operation === undefined && value === undefined) return undefined;
    const rest = flag ? !isDefault(flag, value) && flagText(flag, value) : value !== undefined && shellWord(value);
    return `To ${purpose}, run \`${["cairn", spec.command, rest].filter(Boolean).join(" ")}\`.`;
  };
}
