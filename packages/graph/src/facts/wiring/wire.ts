/**
 * What is kept of a rule's match. A wire is stored as a hidden declaration, with its JSON as the `shape` and its terms as
 * the `parameters`. So it is packed, published under keys and compared by updates like any other declaration.
 */
import { memoize } from "@x/common";
import type { Declaration, Key, Term } from "../model";
import type { ListenRule, ResourceAction, Rule } from "./framework";

/** An expression, with the constant values that terms leave out. A string is a literal. */
export type Expression = string | Compound;

export interface Compound {
  /**
   * - `name`: a name or a member, which `term` resolves. `call`: any call that no rule makes a router of.
   * - `wire`: another wire, or a function with no name. `term` points at its declaration.
   * - `parameter`: the one at `position` of the function that is the first part.
   * - `list`: all of its parts. `first`: the first part that has a value. `object`: its parts are `named`.
   * - `ifGiven`: its second part, or an empty text where the parameter that is its first part is left out or null.
   * - The rest are as the selectors of those names.
   */
  op:
    | "unknown"
    | "name"
    | "call"
    | "wire"
    | "parameter"
    | "join"
    | "list"
    | "first"
    | "ifGiven"
    | "object"
    | "named"
    | "member"
    | "replace"
    | "module"
    | "classNamed"
    | "routerNamed"
    | "file"
    | "withSettings"
    | "aliased"
    | "root";
  /** As written. */
  name?: string;
  /** A parameter's type as written. */
  type?: string;
  position?: number;
  parts?: readonly Expression[];
  receiver?: Expression;
  term?: Term;
}

export const isOp = (value: Expression | undefined, op: Compound["op"]): value is Compound & { op: typeof op } =>
  typeof value === "object" && value.op === op;

export const selectedParts = [
  "on",
  "prefix",
  "child",
  "method",
  "path",
  "url",
  "handler",
  "middleware",
  "key",
  "only",
  "except",
  "without",
  "under",
  "provides",
  "requires",
  "folder",
  "base",
  "template",
  "itemPath",
  "title",
  "renamed",
] as const;

/** What a wire takes over from its rule unchanged. */
export const copiedOptions = [
  "kind",
  "channel",
  "mayReach",
  "absolute",
  "actions",
  "onlyDefined",
  "replacesPrefix",
  "serves",
  "addsFolders",
  "isDefault",
] as const;

export interface Wire extends Partial<Record<(typeof selectedParts)[number], Expression>> {
  /**
   * Besides the kinds of rule: `value` is what a variable holds or a function returns, `call` is a call that may pass a
   * router or a URL to a function of ours, and `function` only gives an identity to a function with no name.
   */
  is: Rule["is"] | "value" | "call" | "function";
  value?: Expression;
  framework?: string;
  /** The name of the annotation that the rule matched. */
  annotation?: string;
  /** The file does not import the framework, so a manifest or the router must show that it is meant. */
  needsProof?: boolean;
  /** Whether `on` counts as a router even if it cannot be traced to one. */
  looksLikeRouter?: boolean;
  kind?: ListenRule["kind"];
  channel?: string;
  mayReach?: readonly string[];
  absolute?: string;
  tokens?: Expression;
  actions?: readonly ResourceAction[];
  onlyDefined?: boolean;
  replacesPrefix?: boolean;
  serves?: boolean;
  addsFolders?: boolean;
  isDefault?: boolean;
}

export const wireName = "@wire";
/** Wires are published here, under the names that `wireKeys` gives. */
export const wiringScope = "@wiring";
export const wireKeys = {
  routes: "routes",
  /** The mounts of a framework, and the wires that configure its routers. */
  links: (framework: string) => `links ${framework}`,
  listeners: (channel: string) => `listeners ${channel}`,
  calls: (callee: string) => `calls ${callee}`,
  manifests: (framework: string) => `manifests ${framework}`,
  /** The routers that code gives to a field of this name. */
  assigned: (field: string) => `assigned ${field}`,
  settings: "settings",
  routers: (name: string) => `routers ${name}`,
  classes: (name: string) => `classes ${name}`,
};
/** In the scope of a variable or function: its `value` wires. */
export const valuesName = "@values";
/** In the scope of a function: the requests and calls in it, through which it may wrap a client. */
export const requestsName = "@requests";

/** In the scope of a declaration: the wires of one kind that it bears. */
export const borneName = (kind: "route" | "describe" | "alias"): string => `@${kind}`;
/** In the scope of a class: the call with which its constructor passes texts to that of its superclass. */
export const superCallName = "@super";
/** In the scope of a class: the texts that its constructor gives to a field which it inherits. */
export const fieldValueName = (field: string): string => `@field ${field}`;
/** The requests whose URL a subclass may supply. Every file looks here, so the scope belongs to one family alone. */
export const inheritedRequestsKey = (family: string): Key => [`${family}@wiring`, "inherited requests"];

/** What a file of settings holds for the wires in `folder`. */
export interface Settings {
  folder: string;
  values: Record<string, string>;
}

/** The name under which the receiver of an extension method is passed to it. */
export const receiverName = "@receiver";

/** The name of the `unknown` expression that stands for an argument of null. */
export const nullName = "@null";

/** Stands in a text for a part whose value is not known. */
export const hole = "\u0001";

/** Starts a URL that is written as the name of its route, as in `reverse("detail")`. */
export const namedRoute = "\u0004";

/** Does what the `replace` selector says. */
export function replaced(text: string, pattern: string, replacement: string): string {
  const result = text.replace(new RegExp(pattern, "g"), replacement.replace(/^\\L/, ""));
  return replacement.startsWith("\\L") ? result.toLowerCase() : result;
}

export const isWire = ({ name, kind }: Declaration): boolean => kind === "object" && name === wireName;

export function storeWire(declaration: Declaration, wire: Wire): void {
  const terms: Term[] = [];
  declaration.shape = JSON.stringify(wire, (key, value) => (key === "term" && value ? terms.push(value) - 1 : value));
  declaration.parameters = terms;
}

export const wireOf = memoize(
  ({ shape, parameters }: Declaration): Wire =>
    JSON.parse(shape, (key, value) => (key === "term" ? parameters[value] : value)),
  new WeakMap(),
);
