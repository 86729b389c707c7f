// Reads what `chunkFile` reports beside the chunks: a file's imports and its syntax errors.
import { errorNodes } from "../parse/errors";
import type { SyntaxNode } from "../syntax-node";
import type { ChunkedFile, Grammar } from "../types";
import { isComment } from "./units";

const MODULE_FIELDS = ["source", "module_name", "path", "argument"];
const CALL = /^(?:call|call_expression|command|function_call|builtin_function)$/;

/** The modules that a file imports, as written, at any depth. */
export function importsOf(root: SyntaxNode, { imports = [], importCalls = [] }: Grammar): string[] {
  const { text } = root;
  const modules = new Set<string>();
  const calls = importCalls.filter((name) => text.includes(name));
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const found = imports.includes(node.type)
      ? modulesIn(node)
      : calls.length > 0
        ? moduleInCall(node, calls)
        : undefined;
    if (found) for (const module of found) modules.add(module.replace(/^[("'`<]+|["'`>)]+$/g, "").replace(/\s+/g, " "));
    for (let at = node.children.length - 1; at >= 0; at -= 1) {
      const child = node.children[at];
      if (child && child.children.length > 0) pending.push(child);
    }
  }
  return [...modules];
}

function modulesIn(node: SyntaxNode): string[] {
  const unaliased = (module: SyntaxNode) =>
    (module.child("alias") && (module.child("name") ?? module.child("path"))) || module;
  const steps = node.namedChildren.filter((child) => child.field === "path");
  if (steps.length > 1) return [steps.map(({ text }) => text).join(".")];
  for (const field of MODULE_FIELDS) {
    const module = node.child(field) ?? node.namedChildren[0]?.child("source");
    if (module) return [unaliased(module).text];
  }
  if (node.type.startsWith("export")) return [];
  const modules = node.namedChildren.filter((child) => !isComment(child) && !/modifier|asterisk/.test(child.type));
  const listed = modules.filter((child) => child.field === "name");
  const unlisted = modules.find((child) => !child.field);
  return (unlisted ? [unlisted] : listed).map((module) => unaliased(module).text);
}

function moduleInCall(node: SyntaxNode, names: string[]): string[] | undefined {
  if (!CALL.test(node.type) || !names.includes(node.children[0]?.text ?? "")) return undefined;
  const argument =
    node.child("argument") ??
    node.namedChildren.find(({ type }) => /^argument(?:s|_list)$/.test(type))?.namedChildren[0];
  return argument && /string|word|alias/.test(argument.type) ? [argument.text] : undefined;
}

/** The line ranges that did not parse. Ranges that touch are joined. */
export function syntaxErrors(root: SyntaxNode): ChunkedFile["diagnostics"] {
  const regions: ChunkedFile["diagnostics"] = [];
  for (const node of errorNodes(root)) {
    const last = regions.at(-1);
    if (last && node.startLine <= last.endLine + 1) last.endLine = Math.max(last.endLine, node.endLine);
    else regions.push({ startLine: node.startLine, endLine: node.endLine, message: "syntax error" });
  }
  return regions;
}
