// Loads tree-sitter grammars, and parses within limits on work and depth.
import { CairnError, LineTable, memoize, messageOf } from "@x/common";
import { Language, Parser, type Tree } from "web-tree-sitter";
import type { Limits } from "../options";
import type { ParsedFile } from "../syntax-node";
import type { Grammar, WasmSource } from "../types";
import { copyByCursor } from "./copy-by-cursor";
import { copyFromMemory } from "./copy-from-memory";
import { readGrammarTables } from "./grammar-tables";
import { isShipped, readGrammar, readShipped } from "./wasm";

export type Parsed = Pick<ParsedFile, "root" | "failure" | "hidden">;

/** Parses `masked`, and gives nodes that read `text`. The two have the same length and lines. */
export type Parse = (text: string, masked: string, limits: Limits) => Parsed;

/** The runtime reports progress once in this many steps. */
const STEPS_PER_REPORT = 100;
const FREE_STEPS = 50_000;
const READ_LENGTH = 1024;
/** A lexer that scans the same text again and again takes no parser steps, so its reads are charged too. */
const STEPS_PER_READ = 400;
/** Python's lexer rereads a block of comments once for each of its lines, and that must stay affordable. */
const FREE_READS = 20_000;

/** tree-sitter uses this object as its Emscripten module, and keeps a view of its WASM memory on it. */
const runtime: { HEAP_DATA_VIEW?: DataView } = {};
const RUNTIME_FILE = "web-tree-sitter.wasm";

const startRuntime = memoize(async (file: string, wasm: WasmSource | undefined) => {
  // With its bytes at hand, the runtime looks for no file itself.
  Object.assign(runtime, { wasmBinary: await readShipped(file, wasm), locateFile: () => file });
  await Parser.init(runtime as Parameters<typeof Parser.init>[0]).catch((cause) => {
    const message = `${file} did not start (${messageOf(cause)}). Use the grammars/ folder of this version of @x/chunker.`;
    throw new CairnError("missing_dependency", message, { value: file, cause });
  });
});

const parserFor = memoize((_key: Grammar | string, grammar: Grammar, wasm?: WasmSource) => createParser(grammar, wasm));

/** Each grammar is loaded once, when it is first needed. A host's own is known by its path. */
export const loadParser = (grammar: Grammar, wasm?: WasmSource): Promise<Parse> =>
  parserFor(isShipped(grammar) ? grammar : grammar.wasm, grammar, wasm);

async function createParser(grammar: Grammar, wasm: WasmSource | undefined): Promise<Parse> {
  await startRuntime(RUNTIME_FILE, wasm);
  const parser = new Parser();
  const language = await loadLanguage(parser, grammar, wasm);
  // If the host program started tree-sitter first, its memory is out of reach, and the slower cursor is used.
  const tables = runtime.HEAP_DATA_VIEW && readGrammarTables(language, runtime.HEAP_DATA_VIEW);

  return (text, masked, { maxDepth, maxParseStepsPerChar }) => {
    const tree = parseWithin(parser, masked, FREE_STEPS + text.length * maxParseStepsPerChar);
    if (!tree) return { failure: `parsing took more than ${maxParseStepsPerChar} steps for each character` };
    try {
      const lines = new LineTable(text);
      const memory = runtime.HEAP_DATA_VIEW;
      const root =
        tables && memory ? copyFromMemory(tree, memory, tables, lines, maxDepth) : copyByCursor(tree, lines, maxDepth);
      return root ? { root } : { failure: `the syntax nests deeper than ${maxDepth} levels` };
    } finally {
      tree.delete();
    }
  };
}

async function loadLanguage(parser: Parser, grammar: Grammar, wasm: WasmSource | undefined): Promise<Language> {
  const bytes = await readGrammar(grammar, wasm);
  try {
    const language = await Language.load(bytes);
    parser.setLanguage(language);
    return language;
  } catch (cause) {
    const message = `${grammar.wasm} is not a usable tree-sitter grammar (${messageOf(cause)}). Build it with a current "tree-sitter build --wasm".`;
    throw new CairnError("invalid_config", message, { value: grammar.wasm, cause });
  }
}

/** The budget counts work and not time, so that a file gives the same result on every machine. */
function parseWithin(parser: Parser, text: string, budget: number): Tree | undefined {
  let left = budget;
  let reads = 0;
  const read = (offset: number) => {
    reads += 1;
    if (reads > FREE_READS) left -= STEPS_PER_READ;
    const end = offset + READ_LENGTH;
    const splitsPair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
    return left < 0 ? "" : text.slice(offset, splitsPair ? end + 1 : end);
  };
  const progressCallback = () => {
    left -= STEPS_PER_REPORT;
    return left < 0;
  };
  const tree = parser.parse(read, null, { progressCallback });
  if (tree && left >= 0) return tree;
  tree?.delete();
  // Otherwise the next parse would continue this one.
  parser.reset();
  return undefined;
}
