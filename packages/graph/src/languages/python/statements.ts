import { Flag, Space, type Term } from "../../facts/model";
import { childOfType, fieldsOf, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, either, instance, member, moduleNamed, union, unknown } from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import { readAnnotation } from "./annotations";
import { awaited, elementOf } from "./expressions";
import { readIteration, readTarget, special } from "./operators";
import type { PythonWalker } from "./walker";

export function assign(
  walker: PythonWalker,
  target: SyntaxNode | undefined,
  value: Term,
  node: SyntaxNode,
  annotation?: Term,
) {
  if (!target) return;
  const { method } = walker;
  const field = method && target.child("object")?.text === method.receiver ? target.child("attribute") : undefined;
  if (target.type === "identifier") walker.assignName(target, node, value, annotation);
  else if (/^(pattern_list|(tuple|list)(_pattern)?)$/.test(target.type)) {
    for (const [at, part] of partsOf(target).entries()) {
      assign(walker, part, either(member(value, `${at}`), elementOf(value)), node);
    }
  } else if (target.type === "list_splat_pattern") assign(walker, firstPart(target), builtin("list", unknown), node);
  else if (target.type === "as_pattern_target") assign(walker, firstPart(target), value, node);
  else {
    if (field && method) walker.store(walker.variable(method.owner, field, node), value, annotation);
    readTarget(walker, target, "write");
  }
}

/** `T = TypeVar(...)` and aliases such as `Hook = Callable[..., None]` declare types. */
function readTypeDefinition(walker: PythonWalker, node: SyntaxNode, name: SyntaxNode, value: SyntaxNode): boolean {
  const { facts } = walker;
  if (/(^|\.)TypeVar$/.test(value.child("function")?.text ?? "")) {
    const bound = partsOf(value.child("arguments")).find((argument) => argument.child("name")?.text === "bound");
    const parameter = facts.declare("typeParameter", name, node, { parent: facts.owner });
    if (bound) parameter.bases = [readAnnotation(walker, bound.child("value"))];
    walker.read(value);
    return true;
  }
  const looksLikeType = /^(subscript|binary_operator)$/.test(value.type) && /^_?[A-Z]\w*[a-z]/.test(name.text);
  if (!looksLikeType && !node.child("type")?.text.endsWith("TypeAlias") && node.type === "assignment") return false;
  const alias = facts.declare("type", name, node);
  alias.type = facts.inMembers(alias, () => readAnnotation(walker, value));
  return true;
}

function readAssignment(walker: PythonWalker, node: SyntaxNode): Term {
  const { facts } = walker;
  const [left, right, written] = [node.child("left"), node.child("right"), node.child("type")];
  const isMember = left?.type === "identifier" && !facts.isLocal;
  if (isMember && right && readTypeDefinition(walker, node, left, right)) return unknown;
  const variable = isMember ? walker.variable(facts.owner, left, node) : undefined;
  const read = () => [written && readAnnotation(walker, written), walker.read(right)] as const;
  const [annotation, value] = variable ? facts.inBody(variable.declaration, read) : read();
  if (variable?.declaration.kind === "variable") {
    variable.declaration.flags = variable.values.length === 0 && right ? Flag.constant : 0;
  }
  assign(walker, left, value, node, /^(\w+\.)?(Final|ClassVar)$/.test(written?.text ?? "") ? undefined : annotation);
  return value;
}

function bindImport(walker: PythonWalker, name: SyntaxNode, value: Term): void {
  const { facts } = walker;
  if (facts.isLocal) facts.locals.bind(name.text, value, "both");
  else facts.declare("alias", name, name, { type: value });
  walker.reserve(facts.owner, name.text);
}

function readImport(walker: PythonWalker, node: SyntaxNode): void {
  const { facts } = walker;
  for (const part of fieldsOf(node, "name")) {
    const [path, alias] = [part.child("name") ?? part, part.child("alias")];
    const module = facts.site("imports", path, moduleNamed(path.text, facts.file));
    const head = firstPart(path);
    if (alias) bindImport(walker, alias, module);
    else if (head) bindImport(walker, head, moduleNamed(head.text, facts.file));
  }
}

function readFromImport(walker: PythonWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const path = node.child("module_name");
  if (!path) return;
  const kind = /(^|\/)__init__\.pyi?$/.test(facts.path) && !facts.isLocal ? "reexports" : "imports";
  const isWildcard = hasChild(node, "wildcard_import");
  const module = moduleNamed(path.text, facts.file);
  if (isWildcard || !/^\.+$/.test(path.text)) facts.site(isWildcard ? kind : "imports", path, module);
  if (isWildcard) facts.declare("alias", "*", node, { type: module });
  for (const part of fieldsOf(node, "name")) {
    const name = part.child("name") ?? part;
    bindImport(walker, part.child("alias") ?? name, facts.site(kind, name, member(module, name.text)));
  }
}

/** Applies what a true condition says of its variables. */
export function narrow(walker: PythonWalker, condition: SyntaxNode | undefined): void {
  if (condition?.type === "parenthesized_expression" || condition?.child("operator")?.text === "and") {
    for (const part of partsOf(condition)) narrow(walker, part);
  }
  const [subject, types] =
    condition?.child("function")?.text === "isinstance" ? partsOf(condition.child("arguments")) : [];
  if (subject?.type !== "identifier" || !types) return;
  const named = (type: SyntaxNode) => {
    const [head = "", ...rest] = type.text.split(".");
    return instance(rest.reduce((owner, name) => member(owner, name), walker.facts.name(head, Space.value)));
  };
  walker.facts.locals.narrow(subject.text, union((types.type === "tuple" ? partsOf(types) : [types]).map(named)));
}

const leaves = (block: SyntaxNode | undefined) =>
  /^(return|raise|continue|break)_/.test(partsOf(block).at(-1)?.type ?? "");

function readIf(walker: PythonWalker, node: SyntaxNode): void {
  const [condition, block] = [node.child("condition"), node.child("consequence")];
  walker.read(condition);
  walker.facts.locals.inBranch(() => {
    narrow(walker, condition);
    walker.read(block);
  });
  walker.readAll(fieldsOf(node, "alternative"));
  if (condition?.type === "not_operator" && leaves(block)) narrow(walker, condition.child("argument"));
}

function readWithItem(walker: PythonWalker, node: SyntaxNode): void {
  const item = node.child("value");
  const manager = walker.read(item?.type === "as_pattern" ? firstPart(item) : item);
  const isAsync = hasChild(node.parent?.parent, "async");
  const entered = special(walker, node, manager, isAsync ? "aenter" : "enter");
  special(walker, node, manager, isAsync ? "aexit" : "exit");
  assign(walker, item?.child("alias"), isAsync ? awaited(entered) : entered, node);
}

function readExcept(walker: PythonWalker, node: SyntaxNode): void {
  walker.facts.locals.inBranch(() => {
    const pattern = childOfType(node, "as_pattern");
    const caught = walker.read(firstPart(pattern));
    const types = caught.op === "tuple" ? caught.operands : [caught];
    assign(walker, pattern?.child("alias"), union(types.map((type) => instance(type))), node);
    walker.readAll(partsOf(node).filter((part) => part !== pattern));
  });
}

export const statementReaders: Readers<PythonWalker> = {
  assignment: readAssignment,
  type_alias_statement(walker, node) {
    const [name, value] = [firstPart(node.child("left")), node.child("right")];
    if (name && value) readTypeDefinition(walker, node, firstPart(name) ?? name, value);
  },
  import_statement: readImport,
  import_from_statement: readFromImport,
  ...forTypes("if_statement elif_clause", readIf),
  ...forTypes<PythonWalker>("else_clause case_clause", (walker, node) =>
    walker.facts.locals.inBranch(() => walker.readChildren(node)),
  ),
  assert_statement(walker, node) {
    walker.readChildren(node);
    narrow(walker, firstPart(node));
  },
  for_statement(walker, node) {
    assign(
      walker,
      node.child("left"),
      readIteration(walker, node, walker.read(node.child("right")), hasChild(node, "async")),
      node,
    );
    walker.read(node.child("body"));
    walker.read(node.child("alternative"));
  },
  with_item: readWithItem,
  except_clause: readExcept,
  global_statement(walker, node) {
    for (const name of partsOf(node)) walker.frame.globals.add(name.text);
  },
};
