import type { Advice, Wording } from "@x/common";
import { operations } from "../../commands/list";
import { type Arguments, fieldFor, type Route, type ToolDefinition, toolDefinitions } from "./definitions";

/** The tool that leads to a command's operation, with each of its routes there. */
function toolFor(command: string): { name: string; tool: ToolDefinition; routes: Route[] } | undefined {
  return Object.entries(toolDefinitions())
    .map(([name, tool]) => ({
      name,
      tool,
      routes: tool.routes.filter(({ operation }) => operations[operation].command === command),
    }))
    .find(({ routes }) => routes.length > 0);
}

/** The tool's arguments that do what the advice says, or undefined when it has none that do. */
function argumentsFor(
  { input }: ToolDefinition,
  routes: readonly Route[],
  { option, value }: Advice,
): Arguments | undefined {
  const [first] = routes;
  if (!first || (option === undefined && value === undefined)) return {};
  const field = option ?? operations[first.operation].positionals?.[0];
  const name = Object.keys(input.shape).find((each) => !first.selector?.[each] && fieldFor(first, each) === field);
  if (name) return { [name]: value !== undefined && input.shape[name].safeParse([value]).success ? [value] : value };
  // A switch of the operation may be a mode of the tool, and turning it off leads back to the first mode.
  const switched = routes.find(({ preset = {} }) => field !== undefined && field in preset);
  return switched && (value === false ? first : switched).selector;
}

function describeArgument([name, value]: [string, unknown]): string {
  if (value !== undefined) return `${name} ${JSON.stringify(value)}`;
  return ["limit", "depth", "maxNodes", "gaps"].includes(name) ? `a higher ${name}` : name;
}

/** Words advice as tools and their arguments. An agent is never told of a flag, since it cannot pass one. */
export function toolWording(runningCommand?: string): Wording {
  return (advice) => {
    const { purpose, operation, option } = advice;
    const command = operation ?? runningCommand;
    if (command === undefined) return undefined;
    const found = toolFor(command);
    if (!found)
      return `To ${purpose}, the user can run \`cairn ${command}\`${option ? ` with its ${option} option` : ""}.`;
    const given = argumentsFor(found.tool, found.routes, advice);
    if (!given) return undefined;
    const listed = Object.entries({ ...(operation && found.routes[0]?.selector), ...given })
      .map(describeArgument)
      .join(" and ");
    if (operation === undefined) return listed ? `To ${purpose}, call again with ${listed}.` : undefined;
    return `To ${purpose}, call the ${found.name} tool${listed && ` with ${listed}`}.`;
  };
}
