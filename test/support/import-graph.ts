import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";
import { root } from "../../scripts/checkout.mjs";
import { filesUnder } from "./sandbox";

/** Whether an import or export declaration names types only, and so loads nothing. */
function isTypeOnly(node) {
  const clause = node.importClause ?? node;
  const names = (clause.namedBindings ?? clause.exportClause)?.elements ?? [];
  return clause.isTypeOnly || (!clause.name && names.length > 0 && names.every((name) => name.isTypeOnly));
}

/** What a module imports: by declarations, by `import()` and by import types. */
export function importsOf(text) {
  const found = [];
  function visit(node) {
    if (node.moduleSpecifier) found.push({ specifier: node.moduleSpecifier.text, isValue: !isTypeOnly(node) });
    else if (ts.isImportTypeNode(node)) found.push({ specifier: node.argument.literal.text, isValue: false });
    else if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
      found.push({ specifier: node.arguments[0].text, isValue: true });
    ts.forEachChild(node, visit);
  }
  visit(ts.createSourceFile("module.ts", text, ts.ScriptTarget.Latest));
  return found;
}

const parsed = new Map();

function importsOfFile(file) {
  if (!parsed.has(file)) parsed.set(file, importsOf(readFileSync(join(root, file), "utf8")));
  return parsed.get(file);
}

/** The imports between the files under `folder`, with paths relative to it. */
export const importsWithin = (folder) =>
  filesUnder(folder, /\.ts$/).flatMap((file) => {
    const from = posix.relative(folder, file);
    return importsOfFile(file).flatMap(({ specifier, isValue }) => {
      if (!specifier?.startsWith(".")) return [];
      const stem = posix.join(from, "..", specifier).replace(/\.[jt]s$/, "");
      const to = [`${stem}.ts`, `${stem}/index.ts`].find((path) => existsSync(join(root, folder, path)));
      return to ? [{ from, to, isValue }] : [];
    });
  });

/** The shortest chain of imports from `start` to `goal`, or undefined if there is none. */
function chainBetween(targets, start, goal) {
  const chains = new Map([[start, [start]]]);
  // A Map's iterator also visits the entries that are added meanwhile, which makes this breadth-first.
  for (const [file, chain] of chains) {
    if (file === goal) return chain;
    for (const next of targets.get(file) ?? []) if (!chains.has(next)) chains.set(next, [...chain, next]);
  }
}

/** One cycle for each value import that leaves its folder and leads back to the file that it is written in. */
export function cyclesAcrossFolders(imports) {
  const values = imports.filter(({ isValue }) => isValue);
  const targets = new Map();
  for (const { from, to } of values) targets.set(from, [...(targets.get(from) ?? []), to]);
  return values
    .filter(({ from, to }) => posix.dirname(from) !== posix.dirname(to))
    .flatMap(({ from, to }) => {
      const back = chainBetween(targets, to, from);
      return back ? [[from, ...back].join(" -> ")] : [];
    });
}
