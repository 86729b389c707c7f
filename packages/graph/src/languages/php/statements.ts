/** Reads statements, namespaces and imports. */
import { childOfType, fieldsOf, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { either, unknown } from "../../facts/terms";
import { forTypes, type Readers, skip } from "../../facts/walker";
import { isName, readClass, readConstants } from "./classes";
import { assign, loopItemOf } from "./expressions";
import { readFunction } from "./functions";
import { fullName, type NameKind } from "./namespaces";
import { assume, readBranch } from "./narrowing";
import { type DocTag, readDocType, readType, variableOf, withTags } from "./types";
import { lastSegment, type PhpWalker } from "./walker";

/** Gives variables the types that `@var` tags claim. A tag with no name is about the variable that is assigned. */
function applyVarTags(walker: PhpWalker, tags: readonly DocTag[], assigned?: string): void {
  const { locals } = walker.facts;
  for (const tag of tags.filter((one) => one.tag === "var").reverse()) {
    const name = variableOf(tag.text) ?? assigned;
    if (!name || (assigned && name !== assigned)) continue;
    const type = readDocType(walker, { text: tag.text.replace(/^\$(?!this\b)\w+/, ""), startLine: tag.startLine });
    locals.variable(name, either(type, locals.current(name) ?? unknown));
  }
}

function readForeach(walker: PhpWalker, node: SyntaxNode, tags: readonly DocTag[]): void {
  const [source, target, ...body] = partsOf(node);
  const item = loopItemOf(walker, node, walker.read(source));
  const [key, value = target] = target?.type === "pair" ? partsOf(target) : [];
  assign(walker, key, unknown);
  assign(walker, value, item);
  applyVarTags(walker, tags, value?.text);
  for (const part of body) readBranch(walker, part);
}

function readStatements(walker: PhpWalker, block: SyntaxNode): void {
  for (const [node, tags] of withTags(block.children)) {
    if (/^(class|interface|trait|enum)_declaration$/.test(node.type)) readClass(walker, node, tags);
    else if (node.type === "function_definition") readFunction(walker, node, tags);
    else {
      const assigned = node.type === "expression_statement" ? firstPart(node)?.child("left") : undefined;
      const name = assigned?.type === "variable_name" ? assigned.text : undefined;
      applyVarTags(
        walker,
        tags.filter(({ text }) => variableOf(text) !== name),
      );
      if (node.type === "foreach_statement") readForeach(walker, node, tags);
      else walker.read(node);
      if (name) applyVarTags(walker, tags, name);
    }
  }
}

/** Whether the code after a statement cannot be reached through it. */
function leaves(node: SyntaxNode | undefined): boolean {
  if (node?.type === "compound_statement" || node?.type === "expression_statement") return leaves(partsOf(node).at(-1));
  return /^((return|continue|break|exit)_statement|throw_expression)$/.test(node?.type ?? "");
}

function readIf(walker: PhpWalker, node: SyntaxNode): void {
  const [condition, body] = [node.child("condition"), node.child("body")];
  walker.read(condition);
  readBranch(walker, body, condition);
  for (const alternative of fieldsOf(node, "alternative")) readBranch(walker, alternative, condition, false);
  if (leaves(body)) assume(walker, condition, false);
}

const importKindOf = (node: SyntaxNode): NameKind | undefined =>
  hasChild(node, "function") ? "function" : hasChild(node, "const") ? "const" : undefined;

function readImports(walker: PhpWalker, node: SyntaxNode): void {
  const prefix = childOfType(node, "namespace_name")?.text;
  const clauses = partsOf(node.child("body") ?? node);
  // In `use function a, b;` the word is a part of the first clause, and holds for them all.
  const common = importKindOf(node) ?? (prefix === undefined && clauses[0] ? importKindOf(clauses[0]) : undefined);
  for (const clause of clauses) {
    const name = partsOf(clause).find(isName);
    if (!name) continue;
    const kind = importKindOf(clause) ?? common ?? "class";
    const path = (prefix ? `${prefix}\\${name.text}` : name.text).replace(/^\\/, "");
    const alias = (clause.child("alias") ?? lastSegment(name)).text;
    walker.imports.set(`${kind} ${alias.toLowerCase()}`, path);
    // An import that is used as a prefix may name a namespace, which is no symbol and is not missing.
    const isPrefix = walker.prefixes.has(alias);
    walker.facts.site(
      "imports",
      lastSegment(name),
      fullName(walker.facts, kind, path),
      isPrefix ? "implicit" : "plain",
    );
  }
}

export const statementReaders: Readers<PhpWalker> = {
  ...forTypes("program compound_statement colon_block ERROR", readStatements),
  ...forTypes<PhpWalker>("case_statement default_statement", (walker, node) =>
    walker.facts.locals.inBranch(() => readStatements(walker, node)),
  ),
  ...forTypes("if_statement else_if_clause while_statement", (walker: PhpWalker, node) => {
    if (node.type !== "while_statement") return readIf(walker, node);
    walker.read(node.child("condition"));
    readBranch(walker, node.child("body"), node.child("condition"));
  }),
  ...forTypes("goto_statement named_label_statement declare_directive", skip),
  foreach_statement: (walker, node) => readForeach(walker, node, []),
  namespace_definition(walker, node) {
    walker.namespace = node.child("name")?.text ?? "";
    walker.imports.clear();
    walker.read(node.child("body"));
  },
  namespace_use_declaration: readImports,
  const_declaration: readConstants,
  return_statement(walker, node) {
    if (firstPart(node)) walker.result.returned.push(walker.read(firstPart(node)));
  },
  catch_clause(walker, node) {
    walker.facts.locals.inBranch(() => {
      assign(walker, node.child("name"), readType(walker, node.child("type")));
      walker.read(node.child("body"));
    });
  },
  static_variable_declaration(walker, node) {
    walker.read(node.child("value"));
    assign(walker, node.child("name"), unknown);
  },
  global_declaration(walker, node) {
    for (const name of partsOf(node)) assign(walker, name, unknown);
  },
};
