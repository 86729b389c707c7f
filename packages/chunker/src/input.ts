// Checks what a host passes to `chunkFile`. What cannot be used is an error. What can be left aside is a notice, since
// hosts often pass records of their own, with more fields than a path and a text.
import { BoundedCache, checkArgument, isRecord, memoize, type Notice, unknownOptions } from "@x/common";
import { languageNamed } from "./languages/detect";
import { limitsOf } from "./options";
import { warn } from "./platform/node";
import type { ChunkInput, Grammar } from "./types";

const OPTIONS: (keyof ChunkInput)[] = ["language", "maxTokens", "countTokens", "wasm", "grammars", "extensions"];

const warnOnce = memoize(warn, new BoundedCache(1000));

function checkGrammar(grammar: Grammar, at: number): void {
  const name = `grammars[${at}]`;
  checkArgument(isRecord(grammar), name, "an object", grammar);
  checkArgument(typeof grammar.language === "string", `${name}.language`, "a string", grammar.language);
  checkArgument(typeof grammar.wasm === "string", `${name}.wasm`, "a path", grammar.wasm);
  checkArgument(isRecord(grammar.units), `${name}.units`, "an object of node types", grammar.units);
  const { extensions = [] } = grammar;
  const isListOfNames = Array.isArray(extensions) && extensions.every((each) => typeof each === "string");
  checkArgument(isListOfNames, `${name}.extensions`, "an array of strings", extensions);
}

function checkTypes(input: ChunkInput): void {
  checkArgument(isRecord(input), "The argument of chunkFile", "an object such as { path, text }", input);
  const { path, text, grammars = [], extensions = {}, wasm = "" } = input;
  checkArgument(typeof path === "string", "path", "a string", path);
  checkArgument(typeof text === "string", "text", "a string (decodeText makes one from bytes)", text);
  checkArgument(Array.isArray(grammars), "grammars", "an array", grammars);
  grammars.forEach(checkGrammar);
  checkArgument(isRecord(extensions), "extensions", 'an object such as { ".inc": "php" }', extensions);
  const isSource = typeof wasm === "string" || typeof wasm === "function" || wasm instanceof URL;
  checkArgument(isSource, "wasm", "a folder's path or URL, or a function that gives a file's bytes", wasm);
}

/** Gives a notice for each part of the input that has no effect. The process is also warned, once for each message. */
export function checkInput(input: ChunkInput): Notice[] {
  checkTypes(input);
  const notices = unknownOptions("chunkFile", input, ["path", "text", ...OPTIONS, ...Object.keys(limitsOf({}))]);
  if (input.language && !languageNamed(input.language, input)) {
    const message = `chunkFile knows no language "${input.language}", so the path chose one. Use a name such as "python", or an extension such as "py".`;
    notices.push({ code: "unknown_language", message });
  }
  if (input.countTokens !== undefined && input.maxTokens === undefined) {
    notices.push({ code: "unused_option", message: "countTokens has no effect without maxTokens. Set both." });
  }
  for (const { message } of notices) warnOnce(message);
  return notices;
}
