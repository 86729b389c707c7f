import { Flag, type Term } from "../../facts/model";
import { hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, declared, local, member, self, term, unknown } from "../../facts/terms";
import { forTypes, inBlock, type Readers } from "../../facts/walker";
import { declareClass, declareProperty, readHeldValue } from "./classes";
import { awaited, readNarrowed } from "./expressions";
import { declareFunction, isFunctionNode, unwrapped } from "./functions";
import { destructure } from "./patterns";
import { type ScriptWalker, wholeExport } from "./script";

export const isImport = (node: SyntaxNode | undefined): boolean =>
  node?.type === "call_expression"
    ? /^(require|import)$/.test(node.child("function")?.text ?? "")
    : node !== undefined &&
      (/^(member|await|parenthesized)_expression$/.test(node.type) || castsToModule(node)) &&
      isImport(partsOf(node)[0]);

/** A cast to `any` or to `typeof import("m")` says no more of a module than its import does. */
export const castsToModule = (node: SyntaxNode): boolean =>
  node.type === "as_expression" && /^(any$|unknown$|typeof\b)/.test(partsOf(node)[1]?.text ?? "");

/** In `var app = module.exports = {}`, the value at the end. */
const finalValue = (node: SyntaxNode | undefined): SyntaxNode | undefined =>
  node?.type === "assignment_expression" ? finalValue(node.child("right")) : node;

function bindImported(walker: ScriptWalker, name: SyntaxNode, value: Term): void {
  const { facts } = walker;
  if (facts.isLocal) facts.locals.bind(name.text, value, "both");
  else facts.declare("alias", name, name, { type: value });
}

function readLocal(walker: ScriptWalker, pattern: SyntaxNode, initial: SyntaxNode | undefined, written?: Term): void {
  const value = walker.read(initial, written);
  if (!written && pattern.type === "identifier" && (!initial || value.op === "none")) {
    const values: Term[] = [];
    const variable = local(term("union", values));
    walker.assigned.set(variable, values);
    walker.facts.locals.bind(pattern.text, variable);
  } else {
    destructure(walker, pattern, written ?? value, (name, part) => walker.facts.locals.variable(name.text, part));
  }
}

function readDeclarator(walker: ScriptWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const [pattern, initial, annotation] = [node.child("name"), node.child("value"), node.child("type")];
  if (!pattern) return;
  const written = annotation && walker.read(annotation);
  const inner = unwrapped(initial);
  const isName = pattern.type === "identifier";
  const span = node.parent && partsOf(node.parent).length === 1 ? node.parent : node;
  const flags = node.parent?.children[0]?.type === "let" ? 0 : Flag.constant;
  if (isName && isFunctionNode(inner)) declareFunction(walker, "function", pattern, inner, { span, wanted: written });
  else if (isName && inner?.type === "class") declareClass(walker, pattern, inner);
  else if (isImport(initial))
    destructure(walker, pattern, walker.read(initial), (name, part) => bindImported(walker, name, part));
  else if (facts.isLocal) readLocal(walker, pattern, initial, written);
  else if (isName) {
    const variable = facts.declare("variable", pattern, span, { flags });
    const value = facts.inBody(variable, () => readHeldValue(walker, pattern.text, initial, written));
    variable.type = written ?? (value.op === "none" ? unknown : value);
    const made = finalValue(initial)?.type === "object" ? value.declaration : undefined;
    if (made) walker.holders.set(pattern.text, made);
  } else {
    const value = walker.read(initial, written);
    destructure(walker, pattern, written ?? value, (name, type) =>
      facts.declare("variable", name, span, { flags, type }),
    );
  }
}

/** `module.exports = value`, whose members are the module's named exports. */
export function exportWhole(walker: ScriptWalker, node: SyntaxNode, value: Term): Term {
  walker.export(wholeExport, node, value);
  walker.export("*", node, value);
  return value;
}

/** Assignments that declare: CommonJS exports, prototype methods, and members of top-level functions and objects. */
function readDeclaringAssignment(walker: ScriptWalker, node: SyntaxNode, left: SyntaxNode): Term | undefined {
  const [owner, name, right] = [left.child("object")?.text ?? "", left.child("property"), node.child("right")];
  if (!name || !right) return undefined;
  if (left.text === "module.exports") {
    const isUnnamed = isFunctionNode(right) && !right.child("name");
    const named = isUnnamed && declareFunction(walker, "function", name, right, { scope: walker.exports, span: node });
    return exportWhole(walker, node, named ? declared(named) : walker.read(right));
  }
  if (owner === "exports" || owner === "module.exports") {
    if (right.text === "void 0" || right.type === "undefined") return unknown;
    walker.isModule = true;
    return declared(declareProperty(walker, name, node, right, { scope: walker.exports, flags: Flag.constant }));
  }
  const holderName = owner.replace(/\.prototype$/, "");
  const parent = walker.facts.locals.current(holderName) ? undefined : walker.holders.get(holderName);
  if (!parent || (walker.facts.isLocal && !isFunctionNode(right))) return undefined;
  const isStatic = owner === holderName && parent.kind !== "object";
  const flags = Flag.constant | (isStatic ? Flag.static : 0);
  return declared(declareProperty(walker, name, node, right, { parent, flags, self: self(parent) }));
}

function readAssignment(walker: ScriptWalker, node: SyntaxNode): Term {
  const [left, right] = [node.child("left"), node.child("right")];
  const declaring = left?.type === "member_expression" ? readDeclaringAssignment(walker, node, left) : undefined;
  if (declaring || !left) return declaring ?? unknown;
  const target = walker.facts.asTarget("write", () => walker.read(left), node.type !== "assignment_expression");
  const variable = left.type === "identifier" ? walker.facts.locals.current(left.text) : undefined;
  const values = variable && walker.assigned.get(variable);
  const property = left.child("object")?.type === "this" ? left.child("property") : undefined;
  const isUntyped = values || (property && walker.isUntyped);
  const value = walker.read(right, isUntyped ? undefined : target);
  values?.push(value);
  const owner = walker.self.op === "self" ? walker.self.declaration : undefined;
  if (property && owner && isUntyped) walker.assignField(owner, property, node, value);
  return value;
}

function readLoop(walker: ScriptWalker, node: SyntaxNode): void {
  const { locals } = walker.facts;
  locals.inBlock(() => {
    const iterable = walker.read(node.child("right"));
    const iterator = hasChild(node, "await") ? "[Symbol.asyncIterator]" : "[Symbol.iterator]";
    if (hasChild(node, "of")) walker.facts.implicitMethod(node, iterable, iterator);
    const element = member(iterable, "@element");
    const item = hasChild(node, "in") ? builtin("string") : hasChild(node, "await") ? awaited(element) : element;
    if (node.child("kind"))
      destructure(walker, node.child("left"), item, (name, part) => locals.variable(name.text, part));
    walker.read(node.child("body"));
  });
}

/** `var` belongs to the function, not to the block that it is written in. */
function readVar(walker: ScriptWalker, node: SyntaxNode): void {
  walker.readChildren(node);
  const { block } = walker.facts.locals;
  const isNested = /^(if|for|for_in|while|try|else)_/.test(node.parent?.parent?.type ?? "");
  if (!isNested || !block.parent) return;
  for (const declarator of partsOf(node)) {
    const name = declarator.child("name")?.text ?? "";
    const value = walker.facts.locals.current(name);
    if (value) walker.facts.locals.bind(name, value, "value", { block: block.parent });
  }
}

export const statementReaders: Readers<ScriptWalker> = {
  variable_declarator: readDeclarator,
  variable_declaration: readVar,
  assignment_expression: readAssignment,
  augmented_assignment_expression: readAssignment,
  update_expression: (walker, node) => walker.facts.asTarget("write", () => walker.read(node.child("argument")), true),
  ...forTypes("statement_block for_statement switch_body", inBlock),
  for_in_statement: readLoop,
  catch_clause(walker, node) {
    const { locals } = walker.facts;
    locals.inBlock(() => {
      destructure(walker, node.child("parameter"), unknown, (name) => locals.variable(name.text, unknown));
      walker.read(node.child("body"));
    });
  },
  if_statement(walker, node) {
    walker.read(node.child("condition"));
    readNarrowed(walker, node.child("condition"), node.child("consequence"));
    walker.read(node.child("alternative"));
  },
};
