// Parses a file of settings and checks it against the schema.
import { CairnError } from "@x/common";
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type * as z from "zod";
import { closest, describeIssue } from "./issues";
import { blocks, CONFIG_VERSION, type Config, configSchema } from "./schema";

const MAX_DEPTH = 32;
const BOOLEANS = new Map([
  ["true", true],
  ["false", false],
]);

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const invalid = (source: string, problem: string) =>
  new CairnError("invalid_config", `${source}: ${problem}`, { value: source });

/** The parser recurses, so depth is counted from the tokens first. */
function checkDepth(text: string, source: string): void {
  const scanner = createScanner(text, true);
  let depth = 0;
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const first = text[scanner.getTokenOffset()];
    if (first === "{" || first === "[") depth += 1;
    if (first === "}" || first === "]") depth = Math.max(0, depth - 1);
    if (depth > MAX_DEPTH) throw invalid(source, `it nests more than ${MAX_DEPTH} levels deep. Flatten it.`);
  }
}

/** A `null` means "not set", as it does in the files that other tools write. A repeated key is ambiguous. */
function dataOf(node: Node, source: string): unknown {
  const children = node.children ?? [];
  if (node.type === "array") return children.map((child) => dataOf(child, source));
  if (node.type !== "object") return node.value;
  const entries = new Map<string, unknown>();
  for (const [key, value] of children.map((property) => property.children ?? [])) {
    if (!key || !value) continue;
    if (entries.has(key.value)) throw invalid(source, `the key "${key.value}" appears twice. Keep one.`);
    entries.set(key.value, dataOf(value, source));
  }
  return Object.fromEntries([...entries].filter(([, value]) => value !== null));
}

/** Reads a JSON object that may have comments and trailing commas. Errors give a line, never the text on it. */
export function parseJsonObject(text: string, source: string): JsonObject {
  checkDepth(text, source);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
    const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    throw invalid(`${source}:${line}`, `this is not JSON (${problem.toLowerCase()}). Mend that line.`);
  }
  const data = tree ? dataOf(tree, source) : {};
  if (!isObject(data)) throw invalid(source, "it must hold one JSON object, in braces.");
  return data;
}

/** Converts text that its key would refuse: `"30"` to a number, `"OpenAI"` to lower case, an item to a list of one. */
function coerce(value: unknown, schema: z.ZodType | undefined): unknown {
  if (typeof value !== "string") return value;
  const word = value.trim().toLowerCase();
  const readings = [value, word, /^\d+(\.\d+)?$/.test(word) ? Number(word) : BOOLEANS.get(word), [value]];
  return readings.find((reading) => reading !== undefined && schema?.safeParse(reading).success) ?? value;
}

/** A near miss is a typing error, and stops the run. Any other unknown key may be another tool's, and is left out. */
function knownKeys(
  data: JsonObject,
  shape: Record<string, z.ZodType>,
  prefix: string,
  source: string,
  ignored: string[],
): JsonObject {
  const known = Object.keys(shape);
  for (const key of Object.keys(data).filter((key) => !known.includes(key))) {
    const owner = prefix ? undefined : Object.entries(blocks).find(([, block]) => Object.hasOwn(block.shape, key));
    const meant = owner ? `${owner[0]}.${key}` : closest(key, known);
    if (meant) throw invalid(source, `unknown key "${prefix}${key}". Did you mean "${prefix}${meant}"?`);
    ignored.push(prefix + key);
  }
  return Object.fromEntries(
    known.flatMap((key) => (data[key] === undefined ? [] : [[key, coerce(data[key], shape[key])]])),
  );
}

/** Checks one layer of settings. `ignored` names the keys that mean nothing to Cairn. */
export function parseConfig(data: JsonObject, source: string): { config: Config; ignored: string[] } {
  if (typeof data.version === "number" && data.version > CONFIG_VERSION) {
    throw invalid(source, `it is version ${data.version}, and this Cairn reads ${CONFIG_VERSION}. Upgrade Cairn.`);
  }
  const ignored: string[] = [];
  const known = knownKeys(data, configSchema.shape, "", source, ignored);
  for (const [name, { shape }] of Object.entries(blocks)) {
    const block = known[name];
    if (isObject(block)) known[name] = knownKeys(block, shape, `${name}.`, source, ignored);
  }
  const parsed = configSchema.safeParse(known, { reportInput: true });
  if (parsed.success) return { config: parsed.data, ignored };
  throw invalid(source, parsed.error.issues.map((issue) => describeIssue(issue)).join(" "));
}
