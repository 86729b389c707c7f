/** Reads the syntax that brings variables into scope: patterns, loops, `catch` and queries. */
import type { Term } from "../../facts/model";
import { childOfType, hasChild, type SyntaxNode } from "../../facts/syntax";
import { builtin, either, member, union, unknown } from "../../facts/terms";
import { forTypes, type Readers, type Walker } from "../../facts/walker";
import { firstOperand, operandsOf } from "./syntax";
import { nameOf, readType } from "./types";

/** Binds a name, or the names in `(a, (b, c))`, to a value. */
export function bindNames(walker: Walker, node: SyntaxNode | undefined, value: Term): void {
  if (node?.type === "identifier") walker.facts.locals.variable(nameOf(node), value);
  else if (node?.type === "declaration_expression" || node?.type === "argument") walker.read(node, value);
  else for (const [at, part] of operandsOf(node).entries()) bindNames(walker, part, member(value, `${at}`));
}

/** Reads `Door d` or `var d`. The latter has the type of the value that it is matched with. */
function readTyped(walker: Walker, node: SyntaxNode, subject = unknown): Term {
  const written = node.child("type");
  const type = written && written.type !== "implicit_type" ? readType(walker, written) : subject;
  bindNames(walker, node.child("name") ?? childOfType(node, "parenthesized_variable_designation"), type);
  return type;
}

function readRecursivePattern(walker: Walker, node: SyntaxNode, subject?: Term): void {
  const type = readTyped(walker, node, subject);
  const memberAt = (path: SyntaxNode | undefined): Term =>
    path?.type === "member_access_expression"
      ? walker.facts.mentionMember(memberAt(path.child("expression")), path.child("name"))
      : walker.facts.mentionMember(type, path);
  for (const part of operandsOf(childOfType(node, "property_pattern_clause"))) {
    walker.read(operandsOf(part).at(-1), hasChild(part, ":") ? memberAt(firstOperand(part)) : unknown);
  }
  for (const [at, part] of operandsOf(childOfType(node, "positional_pattern_clause")).entries()) {
    walker.read(operandsOf(part).at(-1), member(type, `${at}`));
  }
}

function readEach(walker: Walker, node: SyntaxNode, wanted?: Term): void {
  for (const part of operandsOf(node)) walker.read(part, wanted);
}

function readForEach(walker: Walker, node: SyntaxNode): void {
  const { facts } = walker;
  facts.locals.inBlock(() => {
    const [written, items] = [node.child("type"), walker.read(node.child("right"))];
    const enumerator = facts.implicitMethod(
      node,
      items,
      hasChild(node, "await") ? "GetAsyncEnumerator" : "GetEnumerator",
    );
    const inferred = either(member(items, "@element"), member(enumerator, "Current"));
    bindNames(
      walker,
      node.child("left"),
      written && written.type !== "implicit_type" ? readType(walker, written) : inferred,
    );
    walker.read(node.child("body"));
  });
}

/** Reads `from a in items where … select …`, following the type of each range variable. */
function readQuery(walker: Walker, node: SyntaxNode): Term {
  return walker.facts.locals.inBlock(() => {
    let item = unknown;
    for (const clause of operandsOf(node)) {
      const parts = operandsOf(clause);
      if (clause.type === "from_clause" || clause.type === "join_clause") {
        const written = clause.child("type");
        const [name, source, ...rest] = parts.filter((part) => part !== written);
        const element = member(walker.read(source), "@element");
        const value = written ? readType(walker, written) : element;
        bindNames(walker, name, value);
        for (const part of rest) {
          if (part.type === "join_into_clause") bindNames(walker, firstOperand(part), builtin("IEnumerable", value));
          else walker.read(part);
        }
      } else if (clause.type === "let_clause") bindNames(walker, parts[0], walker.read(parts[1]));
      else if (clause.type === "select_clause") item = walker.read(parts[0]);
      else if (clause.type === "group_clause") item = builtin("IGrouping", ...walker.readAll(parts).reverse());
      else if (clause.type === "identifier") bindNames(walker, clause, item);
      else walker.read(clause);
    }
    return builtin("IEnumerable", item);
  });
}

export const patternReaders: Readers<Walker> = {
  ...forTypes("declaration_expression declaration_pattern catch_declaration type_pattern", readTyped),
  var_pattern: (walker, node, subject = unknown) => bindNames(walker, operandsOf(node).at(-1), subject),
  recursive_pattern: readRecursivePattern,
  ...forTypes("and_pattern or_pattern negated_pattern parenthesized_pattern", readEach),
  list_pattern: (walker, node, subject = unknown) => readEach(walker, node, member(subject, "@element")),
  is_pattern_expression(walker, node) {
    walker.read(node.child("pattern"), walker.read(node.child("expression")));
    return builtin("bool");
  },
  switch_statement(walker, node) {
    const subject = walker.read(node.child("value"));
    walker.facts.locals.inBlock(() => {
      for (const part of operandsOf(node.child("body")).flatMap(operandsOf)) {
        walker.read(part, part.type.endsWith("_pattern") ? subject : undefined);
      }
    });
  },
  switch_expression(walker, node, wanted) {
    const [value, ...arms] = operandsOf(node);
    const subject = walker.read(value);
    const results = arms.map((arm) =>
      walker.facts.locals.inBlock(
        () =>
          operandsOf(arm)
            .map((part, at) => walker.read(part, at === 0 ? subject : wanted))
            .at(-1) ?? unknown,
      ),
    );
    return union(results);
  },
  foreach_statement: readForEach,
  query_expression: readQuery,
};
