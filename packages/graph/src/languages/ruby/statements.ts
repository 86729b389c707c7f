/** Reads control flow. Nearly every statement has a value, and a method returns that of its last. */
import type { Term } from "../../facts/model";
import { firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, instance, none, union, unknown } from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import { isConstant } from "./definitions";
import { assignTo } from "./expressions";
import type { RubyWalker } from "./walker";

const neverReturns = (node: SyntaxNode) =>
  !node.child("receiver") && /^(?:raise|fail|throw|abort|exit)$/.test((node.child("method") ?? node).text.slice(0, 6));

function readSequence(walker: RubyWalker, node: SyntaxNode): Term {
  let last = none;
  const rescued: Term[] = [];
  for (const part of partsOf(node)) {
    if (part.type === "rescue") rescued.push(walker.optionally(() => walker.read(part)));
    else if (part.type === "ensure" || part.type === "heredoc_body") walker.read(part);
    else {
      last = walker.read(part);
      if ((part.type === "call" || part.type === "identifier") && neverReturns(part)) last = none;
    }
  }
  return union([last, ...rescued]);
}

/** Reads a branch in which a variable is known to be of some classes. Afterwards it has its old value again. */
function narrowed(walker: RubyWalker, subject: SyntaxNode | undefined, classes: Term[], body: SyntaxNode | undefined) {
  const before = subject?.type === "identifier" && classes.length > 0 ? walker.variables.get(subject.text) : undefined;
  const exact = union(classes.map((one) => instance(one)));
  if (subject && before) walker.assign(subject.text, exact);
  const value = body ? walker.read(body) : none;
  if (subject && before && walker.variables.get(subject.text) === exact) walker.assign(subject.text, before);
  return value;
}

function readConditional(walker: RubyWalker, node: SyntaxNode): Term {
  const condition = node.child("condition");
  const count = walker.facts.body.sites.length;
  const modified = node.child("body");
  // In `a = 1 if a`, the variable exists by the time that the condition is read.
  const assigned = modified?.type === "assignment" ? modified.child("left") : undefined;
  if (assigned?.type === "identifier" && !walker.variables.has(assigned.text)) walker.assign(assigned.text, none);
  walker.read(condition);
  const isTest =
    !node.type.startsWith("unless") && /^(?:is_a|kind_of|instance_of)\?$/.test(condition?.child("method")?.text ?? "");
  const mention = walker.facts.body.sites.length > count ? walker.facts.body.sites.at(-1)?.term : undefined;
  const classes = isTest && mention && isConstant(firstPart(condition?.child("arguments"))) ? [mention] : [];
  const alternative = node.child("alternative");
  return walker.alternatives([
    () => narrowed(walker, condition?.child("receiver"), classes, node.child("consequence") ?? modified),
    () => (alternative ? walker.read(alternative) : none),
  ]);
}

function readCase(walker: RubyWalker, node: SyntaxNode): Term {
  const subject = node.child("value");
  walker.read(subject);
  const clauses = partsOf(node).filter(({ field }) => field !== "value");
  const readClause = (clause: SyntaxNode) => {
    if (clause.type === "in_clause") {
      bindPattern(walker, clause.child("pattern"));
      walker.read(clause.child("guard"));
      return walker.read(clause.child("body"));
    }
    if (clause.type !== "when") return walker.read(clause);
    const patterns = partsOf(clause).flatMap((part) => (part.field === "pattern" ? partsOf(part) : []));
    const classes = walker.readAll(patterns);
    const areClasses = patterns.every((one) => isConstant(one) && /[a-z]\w*$/.test(one.text));
    return narrowed(walker, subject, areClasses ? classes : [], clause.child("body"));
  };
  const paths = clauses.map((clause) => () => readClause(clause));
  return walker.alternatives(clauses.at(-1)?.type === "else" ? paths : [...paths, () => none]);
}

/** In a pattern, a bare name binds a variable. */
function bindPattern(walker: RubyWalker, pattern: SyntaxNode | undefined): void {
  if (!pattern) return;
  const isBareKey = pattern.type === "keyword_pattern" && !pattern.child("value");
  if (pattern.type === "identifier" || isBareKey) walker.assign(pattern.text.replace(":", ""), unknown);
  else if (pattern.type.includes("reference") || !/pattern$|parameter$/.test(pattern.type)) walker.read(pattern);
  else for (const part of partsOf(pattern)) bindPattern(walker, part);
}

export const statementReaders: Readers<RubyWalker> = {
  ...forTypes("body_statement block_body then else begin do parenthesized_statements", readSequence),
  ...forTypes("if unless elsif conditional if_modifier unless_modifier", readConditional),
  ...forTypes("case case_match", readCase),
  ...forTypes<RubyWalker>("while until while_modifier until_modifier for", (walker, node) => {
    walker.read(node.child("condition") ?? node.child("value"));
    assignTo(walker, node.child("pattern"), unknown);
    walker.optionally(() => walker.read(node.child("body")));
  }),
  ...forTypes<RubyWalker>("match_pattern test_pattern", (walker, node) => {
    walker.read(node.child("value"));
    bindPattern(walker, node.child("pattern"));
  }),
  rescue(walker, node) {
    const classes = walker.readAll(partsOf(node.child("exceptions")));
    const error = classes.length > 0 ? union(classes.map((one) => instance(one))) : unknown;
    assignTo(walker, firstPart(node.child("variable")), error);
    return node.child("body") ? walker.read(node.child("body")) : none;
  },
  rescue_modifier: (walker, node) => union(walker.readAll(partsOf(node))),
  return(walker, node) {
    const values = walker.readAll(partsOf(firstPart(node)));
    walker.result.returned.push(values.length > 1 ? builtin("Array") : (values[0] ?? none));
    return none;
  },
};
