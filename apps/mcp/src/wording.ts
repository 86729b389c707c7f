import type { Advice, Wording } from "@x/common";
import { operations } from "@x/research/internal";
import { fileQueries, symbolQueries, tools } from "./tools";

type Arguments = Record<string, Advice["value"]>;

/** How a client reaches an operation: the reverse of a tool's `plan`. */
interface Route {
  tool: keyof typeof tools;
  /** The arguments that select the operation within the tool. */
  selector?: Arguments;
  /** The tool's name for the operation's own argument. */
  argument?: string;
}

const graphRoutes = [...symbolQueries, ...fileQueries, "history", "map", "routes"].map((query): [string, Route] => [
  query,
  { tool: "code_graph", selector: { query }, argument: "target" },
]);

const routes = new Map<string, Route>([
  ["research", { tool: "code_research", argument: "question" }],
  ["report", { tool: "code_research", argument: "id" }],
  ["search", { tool: "search", argument: "query" }],
  ["similar", { tool: "search", selector: { mode: "similar" }, argument: "query" }],
  ...graphRoutes,
  ["explain", { tool: "explain_path" }],
  ["memory add", { tool: "memory", selector: { action: "add" }, argument: "text" }],
  ["memory list", { tool: "memory", selector: { action: "list" }, argument: "text" }],
  ["memory forget", { tool: "memory", selector: { action: "forget" }, argument: "id" }],
  ["status", { tool: "status" }],
]);

/** The switches of the search operation, which its tool takes as one `mode`. */
const searchModes: Record<string, string> = {
  regex: "regex",
  lexical: "lexical",
  semantic: "semantic",
  multiHop: "multi_hop",
};

/** The tool's arguments that do what the advice says, or undefined when it has none that do. */
function argumentsFor(command: string, { tool, argument }: Route, { option, value }: Advice): Arguments | undefined {
  const [positional] = Object.values(operations).find((each) => each.command === command)?.positionals ?? [];
  if (option === undefined && value === undefined) return {};
  if (option === undefined || option === positional) return argument ? { [argument]: value } : undefined;
  if (tool === "search" && option in searchModes) return { mode: value === false ? "hybrid" : searchModes[option] };
  return option in tools[tool].input.shape ? { [option]: value } : undefined;
}

function describeArgument([name, value]: [string, Advice["value"]]): string {
  if (value !== undefined) return `${name} ${JSON.stringify(value)}`;
  return name === "limit" || name === "depth" ? `a higher ${name}` : name;
}

/** Words advice as tools and their arguments. A client is never told of a flag, since it cannot pass one. */
export function toolWording(runningCommand?: string): Wording {
  return (advice) => {
    const { purpose, operation, option } = advice;
    const command = operation ?? runningCommand;
    if (command === undefined) return undefined;
    const route = routes.get(command);
    if (!route)
      return `To ${purpose}, the user can run \`cairn ${command}\`${option ? ` with its ${option} option` : ""}.`;
    const given = argumentsFor(command, route, advice);
    if (!given) return undefined;
    const listed = Object.entries({ ...(operation && route.selector), ...given })
      .map(describeArgument)
      .join(" and ");
    if (operation === undefined) return listed ? `To ${purpose}, call again with ${listed}.` : undefined;
    return `To ${purpose}, call the ${route.tool} tool${listed && ` with ${listed}`}.`;
  };
}
