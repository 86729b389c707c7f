// The schemas of the navigation commands. They stand apart from the commands' code, which is loaded on first use.
import * as z from "zod";
import { pageFields, textField } from "../fields";
import { defineOperation } from "../operation";

const symbol = textField(
  "A symbol, as name, Type.name, a::b, file:line or file:name, or a route such as 'GET /notes/7'",
);
const gapFields = {
  gaps: z.int().min(0).max(10_000).default(10).describe("The most unsettled sites to list"),
  gapOffset: z.int().min(0).max(100_000).optional().describe("How many of those sites to skip"),
};
const servers = z.boolean().default(true).describe("Let a language server settle what the graph leaves open");
const format = z.enum(["text", "mermaid", "dot"]).default("text").describe("Text, or a diagram");
const depth = (levels: number) => z.int().min(1).max(100).default(levels).describe("The most hops to follow");
const maxNodes = (nodes: number) => z.int().min(1).max(1_000_000).default(nodes).describe("The most symbols to visit");

export const definitionInput = z.strictObject({ symbol, servers, ...gapFields, ...pageFields(20) });
export const implementationsInput = z.strictObject({ symbol, format, ...gapFields, ...pageFields(50) });
export const calleesInput = implementationsInput.extend({ servers });
export const usesInput = calleesInput.extend({
  text: z.boolean().default(true).describe("Repeat the gaps in strings, templates and settings as mentions"),
});

export const depsInput = z.strictObject({
  path: textField("A file or folder"),
  direction: z.enum(["both", "out", "in"]).default("both").describe("What it uses (out), what uses it (in), or both"),
  format,
  ...gapFields,
  ...pageFields(40),
});

export const pathInput = z.strictObject({
  from: textField("The symbol that the calls start from"),
  to: textField("The symbol that they should reach"),
  depth: depth(20),
  maxNodes: maxNodes(10_000),
  format,
  ...gapFields,
});

export const outlineInput = z.strictObject({ path: textField("A source file"), ...pageFields(200) });

export const impactInput = z.strictObject({
  symbol: symbol.optional(),
  diff: z.string().max(1000).optional().meta({
    description: "Start from a git diff: HEAD for uncommitted changes, a commit, A..B or A...B",
    value: "RANGE",
    preset: "HEAD",
  }),
  depth: depth(12),
  maxNodes: maxNodes(2000),
  format,
  ...gapFields,
  ...pageFields(30),
});

export const routesInput = z.strictObject({
  filter: textField(
    "Words that the method, route, file or handler must hold, or a URL to find the route of",
  ).optional(),
  tests: z.boolean().default(false).describe("Also list the routes that tests declare for their own servers"),
  ...pageFields(100),
});

export const mapInput = z.strictObject({
  tokens: z.int().min(100).max(20_000).default(1000).describe("The most tokens of text to give"),
  format,
});

export const navigationOperations = {
  map: defineOperation({
    command: "map",
    summary: "Show the repository at a glance: languages, entry points, modules and most used symbols",
    group: "Navigate",
    examples: ["map", "map --tokens 3000", "map --format mermaid"],
    input: mapInput,
    load: async () => (await import("./map")).map,
  }),
  definition: defineOperation({
    command: "definition",
    summary: "Show where a symbol is defined, or what the names on a line stand for",
    group: "Navigate",
    examples: ["definition Session.save", "definition src/app.py:120"],
    input: definitionInput,
    positionals: ["symbol"],
    load: async () => (await import("./definition")).definition,
  }),
  references: defineOperation({
    command: "references",
    summary: "List every use of a symbol",
    group: "Navigate",
    examples: ["references Session"],
    input: usesInput,
    positionals: ["symbol"],
    load: async () => (await import("./uses")).references,
  }),
  callers: defineOperation({
    command: "callers",
    summary: "List the calls of a function",
    group: "Navigate",
    examples: ["callers Session.save", "callers src/session.ts:45 --format mermaid"],
    input: usesInput,
    positionals: ["symbol"],
    load: async () => (await import("./uses")).callers,
  }),
  callees: defineOperation({
    command: "callees",
    summary: "List what a function calls",
    group: "Navigate",
    examples: ["callees handle_request"],
    input: calleesInput,
    positionals: ["symbol"],
    load: async () => (await import("./callees")).callees,
  }),
  implementations: defineOperation({
    command: "implementations",
    summary: "List the subtypes of a type, or the overrides of a method",
    group: "Navigate",
    examples: ["implementations Store", "implementations Store.get"],
    input: implementationsInput,
    positionals: ["symbol"],
    load: async () => (await import("./implementations")).implementations,
  }),
  deps: defineOperation({
    command: "deps",
    summary: "Show what a file or folder uses, and what uses it",
    group: "Navigate",
    examples: ["deps src/auth", "deps src/auth/session.ts --direction in"],
    input: depsInput,
    positionals: ["path"],
    load: async () => (await import("./deps")).deps,
  }),
  path: defineOperation({
    command: "path",
    summary: "Find the chain of calls from one symbol to another",
    group: "Navigate",
    examples: ["path handle_request Session.save"],
    input: pathInput,
    positionals: ["from", "to"],
    load: async () => (await import("./path")).path,
  }),
  outline: defineOperation({
    command: "outline",
    summary: "List the symbols of a file",
    group: "Navigate",
    examples: ["outline src/auth/session.ts"],
    input: outlineInput,
    positionals: ["path"],
    load: async () => (await import("./outline")).outline,
  }),
  routes: defineOperation({
    command: "routes",
    summary: "List the HTTP routes, with their handlers",
    group: "Navigate",
    examples: ["routes", "routes notes", 'routes "GET /api/notes/7"'],
    positionals: ["filter"],
    input: routesInput,
    load: async () => (await import("./routes")).routes,
  }),
  impact: defineOperation({
    command: "impact",
    summary: "Show what depends on a symbol or a diff, and which tests reach it",
    group: "Navigate",
    examples: ["impact Session.save", "impact --diff", "impact --diff main...HEAD"],
    input: impactInput,
    positionals: ["symbol"],
    load: async () => (await import("./impact")).impact,
  }),
  exportEdges: defineOperation({
    command: "export edges",
    summary: "Print every edge of the graph as a line of JSON",
    group: "Maintain",
    examples: ["export edges > edges.jsonl"],
    input: z.strictObject({}),
    format: "rows",
    load: async () => (await import("./export-edges")).exportEdges,
  }),
};
