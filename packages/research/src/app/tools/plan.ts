import { CairnError } from "@x/common";
import type { OperationName } from "../../commands/list";
import { type Arguments, fieldFor, type Route, type ToolDefinition } from "./definitions";

/** The operation that a tool call stands for. */
export interface Plan {
  operation: OperationName;
  input: Arguments;
  /** The arguments that belong to other operations of the same tool. */
  unused: string[];
}

/** Models fill arguments that they do not mean with an empty string or list. */
const isGiven = (value: unknown) =>
  value !== undefined && value !== "" && !(Array.isArray(value) && value.length === 0);

export function planCall({ routes }: ToolDefinition, args: Arguments): Plan {
  const isSelected = ({ selector = {} }: Route) =>
    Object.entries(selector).every(([name, value]) => args[name] === value);
  const selected = routes.filter(isSelected);
  const route = selected.find(({ needs }) => needs?.some((name) => isGiven(args[name])) ?? true);
  if (!route) {
    throw new CairnError(
      "invalid_input",
      `This call needs ${selected.flatMap(({ needs = [] }) => needs).join(" or ")}.`,
    );
  }
  const plan: Plan = { operation: route.operation, input: { ...route.preset }, unused: [] };
  for (const [name, value] of Object.entries(args)) {
    if (!isGiven(value) || name in (route.selector ?? {})) continue;
    const field = fieldFor(route, name);
    if (field === undefined) plan.unused.push(name);
    else plan.input[field] = value;
  }
  return plan;
}
