import { CairnError, messageOf } from "@x/common";
import { Language, Parser } from "web-tree-sitter";
import { readGrammar } from "../fingerprint";
import { LineTable } from "../lines";
import type { Limits } from "../options";
import type { ParsedFile } from "../syntax-node";
import type { Grammar } from "../types";
import { copyByCursor } from "./copy-by-cursor";

/** Parses `masked`, and gives nodes that read `text`. The two have the same length and lines. */
export type Parse = (text: string, masked: string, limits: Limits) => Pick<ParsedFile, "root" | "failure">;

/** The runtime reports progress once in this many steps. */
const STEPS_PER_REPORT = 100;
const FREE_STEPS = 10_000;

let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parse>>();

export function loadParser(grammar: Grammar): Promise<Parse> {
  const loading = parsers.get(grammar.wasm) ?? createParser(grammar);
  parsers.set(grammar.wasm, loading);
  return loading;
}

async function createParser(grammar: Grammar): Promise<Parse> {
  runtime ??= Parser.init();
  await runtime;
  const parser = new Parser().setLanguage(
    await Language.load(readGrammar(grammar)).catch((cause) => {
      throw new CairnError("invalid_config", messageOf(cause));
    }),
  );
  return (text, masked, { maxDepth, maxParseStepsPerChar }) => {
    let steps = FREE_STEPS + text.length * maxParseStepsPerChar;
    const progressCallback = () => {
      steps -= STEPS_PER_REPORT;
      return steps < 0;
    };
    const tree = parser.parse(masked, null, { progressCallback });
    if (!tree) {
      parser.reset();
      return { failure: "parsing took too many steps" };
    }
    try {
      const root = copyByCursor(tree, new LineTable(text), maxDepth);
      return root ? { root } : { failure: `the syntax nests deeper than ${maxDepth} levels` };
    } finally {
      tree.delete();
    }
  };
}
