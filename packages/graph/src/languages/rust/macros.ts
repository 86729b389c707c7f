/** Reads macro definitions and invocations. Macros are never expanded, so only the calls written in them are found. */

import { Flag, Space, type Term } from "../../facts/model";
import { childOfType, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, call, declared, member, none, spread, unknown } from "../../facts/terms";
import type { Readers } from "../../facts/walker";
import { macrosScope } from "./crates";
import { pathHead } from "./imports";
import { callFormatters } from "./traits";
import { lastNameIn, readPath } from "./types";
import type { RustWalker } from "./walker";

/** The path that ends at a token, such as `a::b::c`, or undefined if it starts with something that is not known. */
function pathEndingAt(walker: RustWalker, tokens: readonly SyntaxNode[], at: number, space: Space): Term | undefined {
  const text = tokens[at]?.text.replace("$crate", "crate") ?? "";
  if (!/^\w+$/.test(text)) return undefined;
  if (tokens[at - 1]?.type !== "::") return text === "Self" ? undefined : pathHead(walker, text, space);
  const owner = pathEndingAt(walker, tokens, at - 2, Space.type);
  return owner && member(owner, text, space);
}

/** Finds calls by their look, in tokens that are not Rust as they stand. */
function scanTokens(walker: RustWalker, tree: SyntaxNode): void {
  const tokens = tree.children;
  for (const [at, token] of tokens.entries()) {
    const [before, after] = [tokens[at - 1]?.text, tokens[at + 1]];
    if (token.type.startsWith("token_") && before !== "#") scanTokens(walker, token);
    if (token.type !== "identifier" || before === "fn" || before === "struct" || !/^[a-z_]/.test(token.text)) continue;
    const isMacro = after?.type === "!" && tokens[at + 2]?.type === "token_tree";
    if (!isMacro && !(after?.type === "token_tree" && after.text.startsWith("("))) continue;
    const path = before === "." ? undefined : pathEndingAt(walker, tokens, at, isMacro ? Space.macro : Space.call);
    walker.facts.site("calls", token, call(path ?? member(unknown, token.text, Space.method), [spread]));
  }
}

const mentionsItems = (tree: SyntaxNode) =>
  tree.children.some(
    ({ type, text }) => type === "token_tree" || type === "." || (type === "identifier" && /^[A-Z]/.test(text)),
  );

/** Most macros take expressions or statements, so their arguments are parsed as those. */
function readArguments(walker: RustWalker, tree: SyntaxNode, name: string): Term[] {
  const isFormat = /^(format(_args)?|e?print(ln)?|write(ln)?|panic)$/.test(name) && tree.text.includes("{");
  if (!mentionsItems(tree) && name !== "vec" && !isFormat) return [];
  const inside = tree.text.slice(1, -1);
  const forms = /matches$/.test(name)
    ? [`match ${inside.replace(/,(?![^()]*\))/, " {")} => 0 }`]
    : [`[${inside}\n]`, `{${inside}\n}`];
  // Parsing what is not Rust is slow, so what plainly is not is never tried.
  const isCustom =
    !name.endsWith("matches") && tree.children.some(({ type }) => type === "=>" || type === "#" || type === "$");
  for (const form of isCustom ? [] : tree.text.startsWith("{") ? forms.toReversed() : forms) {
    const value = walker.parseExpression(form);
    if (!value) continue;
    return walker.facts.inFragment(tree, () => {
      const args = value.type === "array_expression" ? partsOf(value) : [value];
      const values = walker.readAll(args);
      if (isFormat) callFormatters(walker, args, values);
      return values;
    });
  }
  scanTokens(walker, tree);
  return [];
}

function readInvocation(walker: RustWalker, node: SyntaxNode): Term {
  const [path, tree] = [node.child("macro"), childOfType(node, "token_tree")];
  if (!path || !tree) return unknown;
  const name = lastNameIn(path);
  const callee =
    path === name
      ? (walker.facts.locals.current(`${name.text}!`) ?? readPath(walker, path, Space.macro))
      : readPath(walker, path, Space.macro);
  walker.facts.site("calls", name, call(callee));
  // These hold templates of code, and not code.
  const [first = unknown] = /quote|^stringify$|^cfg$/.test(name.text) ? [] : readArguments(walker, tree, name.text);
  if (/^(panic|unreachable|todo|unimplemented|bail)$/.test(name.text)) return none;
  if (name.text === "vec") return builtin("Vec", first);
  if (name.text === "ready") return member(first, "@Ready");
  return name.text === "format" ? builtin("String") : /^(dbg|pin)$/.test(name.text) ? first : unknown;
}

function readDefinition(walker: RustWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const isExported = walker.attributesOf(node).some(({ text }) => text.includes("macro_export"));
  const macro = walker.declareItem("macro", node.child("name") ?? "", node, {
    scope: macrosScope,
    flags: Flag.variadic,
  });
  if (isExported) macro.flags &= ~Flag.private;
  if (facts.isLocal) facts.locals.bind(`${macro.name}!`, declared(macro));
  facts.inBody(macro, () => {
    for (const rule of partsOf(node)) {
      const template = rule.child("right");
      if (template) scanTokens(walker, template);
    }
  });
}

export const macroReaders: Readers<RustWalker> = { macro_invocation: readInvocation, macro_definition: readDefinition };
