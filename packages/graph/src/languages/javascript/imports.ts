import { Flag, type Site, type Term } from "../../facts/model";
import { childOfType, fieldsOf, firstPart, hasChild, partsOf, type SyntaxNode, unquoted } from "../../facts/syntax";
import { builtin, either, member, moduleNamed } from "../../facts/terms";
import type { Readers } from "../../facts/walker";
import { declareClass } from "./classes";
import { declareFunction, isFunctionNode } from "./functions";
import { keyOf } from "./patterns";
import { type ScriptWalker, wholeExport } from "./script";
import { exportWhole } from "./statements";

/** The module that a string names, with an edge to its file. */
export function readModule(walker: ScriptWalker, source: SyntaxNode, kind: Site["kind"] = "imports"): Term {
  const token = { text: unquoted(source), startLine: source.startLine };
  walker.isModule = true;
  return walker.facts.site(kind, token, moduleNamed(token.text, walker.facts.file));
}

/** The value of `import("m")`: a promise of the module, or in a type the module itself. */
export function readDynamicImport({ facts }: ScriptWalker, node: SyntaxNode, module: Term): Term {
  let user = node.parent;
  while (user?.type === "member_expression") user = user.parent;
  if (user?.type === "type_query") return module;
  // Whoever is handed the whole promise, as `lazy` and routers are, takes the default export.
  const holder = node.parent?.type === "await_expression" ? node.parent.parent : node.parent;
  if (/^(arrow_function|return_statement|arguments|pair|array|ternary_expression)$/.test(holder?.type ?? "")) {
    facts.site("references", { text: "default", startLine: node.startLine }, member(module, "default"), "implicit");
  }
  return builtin("Promise", module);
}

/** Records a script that a call starts or locates by its path, as in `new Worker(new URL("./a.ts", import.meta.url))`. */
export function readScriptPath({ facts }: ScriptWalker, callee: string, path: SyntaxNode, base?: SyntaxNode): void {
  const isScript =
    callee === "URL"
      ? base?.text === "import.meta.url" && /\.[cm]?[jt]sx?.$/.test(path.text)
      : /^((Shared)?Worker|importScripts|(require|import\.meta)\.resolve)$/.test(callee);
  if (!isScript) return;
  const text = unquoted(path);
  const specifier = text.startsWith(".") || callee.endsWith(".resolve") ? text : `./${text}`;
  facts.site("imports", { text, startLine: path.startLine }, moduleNamed(specifier, facts.file), "implicit");
}

/** A CommonJS module has no `default`: importing that gives the whole of it. */
const exportOf = (module: Term, name: string): Term =>
  name === "default" ? either(member(module, name), member(module, wholeExport), module) : member(module, name);

function readImport(walker: ScriptWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const required = childOfType(node, "import_require_clause");
  const source = (required ?? node).child("source");
  if (!source) return;
  const module = readModule(walker, source);
  const bind = (name: SyntaxNode | undefined, type: Term) =>
    name && walker.imported.set(facts.declare("alias", name, node, { type }).name, unquoted(source));
  if (required) bind(firstPart(required), either(member(module, wholeExport), module));
  for (const part of partsOf(childOfType(node, "import_clause"))) {
    if (part.type === "identifier") bind(part, facts.site("imports", part, exportOf(module, "default")));
    else if (part.type === "namespace_import") bind(firstPart(part), module);
    for (const specifier of part.type === "named_imports" ? partsOf(part) : []) {
      const name = specifier.child("name");
      if (name)
        bind(specifier.child("alias") ?? name, facts.site("imports", name, exportOf(module, keyOf(name) ?? "")));
    }
  }
}

function readExportList(walker: ScriptWalker, node: SyntaxNode, source: SyntaxNode | undefined): void {
  const { facts } = walker;
  const list = childOfType(node, "export_clause");
  const module = source && readModule(walker, source, list ? "imports" : "reexports");
  walker.isModule = true;
  if (module && !list) walker.export(firstPart(childOfType(node, "namespace_export")) ?? "*", node, module);
  for (const specifier of partsOf(list)) {
    const name = specifier.child("name");
    if (!name) continue;
    const value = module ? exportOf(module, keyOf(name) ?? "") : facts.name(name.text);
    walker.export(keyOf(specifier.child("alias") ?? name) ?? "", specifier, facts.site("reexports", name, value));
  }
}

function readDefaultExport(walker: ScriptWalker, node: SyntaxNode, value: SyntaxNode): void {
  const name = { text: "default", startLine: value.startLine };
  const scope = walker.exports;
  walker.isModule = true;
  if (isFunctionNode(value)) declareFunction(walker, "function", name, value, { scope, span: node });
  else if (value.type === "class") declareClass(walker, name, value, scope);
  else if (value.type === "identifier")
    walker.export(name, node, walker.facts.site("reexports", value, walker.facts.name(value.text)));
  else if (value.type !== "call_expression") walker.export(name, node, walker.read(value));
  else {
    const variable = walker.facts.declare("variable", name, node, { scope, flags: Flag.constant });
    variable.type = walker.facts.inBody(variable, () => walker.read(value));
  }
}

function readExportedDeclaration(walker: ScriptWalker, node: SyntaxNode, declaration: SyntaxNode): void {
  const { facts } = walker;
  const { declarations } = facts.outline;
  const count = declarations.length;
  walker.read(declaration);
  // Inside a namespace, the declaration is a member already.
  if (facts.owner !== facts.file) return;
  walker.isModule = true;
  for (const exported of declarations.slice(count).filter(({ scope }) => scope === facts.file.inner)) {
    facts.publish(exported, [walker.exports, hasChild(node, "default") ? "default" : exported.name]);
  }
}

function readExport(walker: ScriptWalker, node: SyntaxNode): void {
  const [declaration, value] = [node.child("declaration"), node.child("value")];
  for (const decorator of fieldsOf(node, "decorator")) walker.read(decorator);
  if (declaration) readExportedDeclaration(walker, node, declaration);
  else if (value) readDefaultExport(walker, node, value);
  else if (hasChild(node, "=")) exportWhole(walker, node, walker.read(firstPart(node)));
  else readExportList(walker, node, node.child("source"));
}

export const importReaders: Readers<ScriptWalker> = { import_statement: readImport, export_statement: readExport };
