import { Space, type Term } from "../../facts/model";
import { fieldsOf, firstPart, partsOf, type SyntaxNode, unquoted } from "../../facts/syntax";
import {
  apply,
  builtin,
  either,
  implied,
  instance,
  itemOf,
  local,
  member,
  none,
  parameterOf,
  spread,
  union,
  unknown,
} from "../../facts/terms";
import { forTypes, type Readers, skip } from "../../facts/walker";
import { isFunctionNode } from "./functions";
import { readDynamicImport, readModule, readScriptPath } from "./imports";
import type { ScriptWalker } from "./script";
import { castsToModule, isImport } from "./statements";
import { readTypeArguments } from "./types";

export const awaited = (value: Term): Term => either(implied(value, "@await"), value);

/** The callee, and the token that names it. */
function readCallee(walker: ScriptWalker, node: SyntaxNode | undefined): [Term, SyntaxNode | undefined] {
  switch (node?.type) {
    case "identifier":
      return [walker.nameOf(node, Space.call), node];
    case "member_expression": {
      const property = node.child("property");
      return [member(walker.read(node.child("object")), property?.text ?? "", Space.call), property];
    }
    case "super":
      return [walker.parent.declaration?.bases[0]?.operands[0] ?? unknown, node];
    case "non_null_expression":
      return readCallee(walker, firstPart(node));
    case "subscript_expression":
      return [local(walker.read(node)), node.child("object")?.child("property") ?? node.child("object")];
    default:
      return [walker.read(node), undefined];
  }
}

const takesContext = (node: SyntaxNode) => isFunctionNode(node) || node.type === "object";

function readCall(walker: ScriptWalker, node: SyntaxNode): Term {
  const target = node.child("function") ?? node.child("constructor");
  const list = node.child("arguments");
  const args = list?.type === "template_string" ? [list] : partsOf(list);
  const [first] = args;
  if (first?.type === "string" && (target?.type === "import" || target?.text === "require")) {
    const module = readModule(walker, first);
    return target.type === "import" ? readDynamicImport(walker, node, module) : either(member(module, "="), module);
  }
  if (first?.type === "string") readScriptPath(walker, target?.text ?? "", first, args[1]);
  // The grammar reads `await f<T>()` as a call of `await f`.
  const isAwaited = target?.type === "await_expression";
  const [callee, token] = readCallee(walker, isAwaited ? firstPart(target) : target);
  const isNamed = token !== undefined && token.children.length === 0;
  walker.argumentDepth++;
  const generic = apply(callee, readTypeArguments(walker, node));
  const result = walker.facts.call(isNamed ? token : undefined, generic, args, walker.read, takesContext);
  walker.argumentDepth--;
  return isAwaited ? awaited(result) : result;
}

function readBinary(walker: ScriptWalker, node: SyntaxNode, wanted?: Term): Term {
  const operator = node.child("operator")?.text;
  const left = walker.read(node.child("left"));
  if (operator === "&&") return readNarrowed(walker, node.child("left"), node.child("right"), wanted);
  const right = walker.read(node.child("right"), wanted);
  return operator === "||" || operator === "??" ? union([left, right]) : builtin(operator === "+" ? "" : "number");
}

/** Applies what a true condition says of its variables. */
function narrow(walker: ScriptWalker, condition: SyntaxNode | undefined): void {
  const operator = condition?.child("operator")?.text;
  const [left, right] = partsOf(condition);
  if (condition?.type === "parenthesized_expression" || operator === "&&") {
    narrow(walker, left);
    narrow(walker, right);
  } else if (operator === "instanceof" && left?.type === "identifier" && right?.children.length === 0) {
    walker.facts.locals.narrow(
      left.text,
      instance(right.type === "this" ? walker.self : walker.facts.name(right.text)),
    );
  }
}

/** Reads code that runs only when the condition holds. */
export function readNarrowed(
  walker: ScriptWalker,
  condition: SyntaxNode | undefined,
  node: SyntaxNode | undefined,
  wanted?: Term,
) {
  if (!condition?.text.includes("instanceof")) return walker.read(node, wanted);
  return walker.facts.locals.inBlock(() => {
    narrow(walker, condition);
    return walker.read(node, wanted);
  });
}

function readCast(walker: ScriptWalker, node: SyntaxNode, wanted?: Term): Term {
  const [first, second] = partsOf(node);
  const [value, annotation] = node.type === "type_assertion" ? [second, firstPart(first)] : [first, second];
  const type = annotation && walker.read(annotation);
  const actual = walker.read(value, type ?? wanted);
  if (castsToModule(node) && isImport(value)) return either(actual, type ?? unknown);
  return type && node.type !== "satisfies_expression" ? type : actual;
}

function readElement(walker: ScriptWalker, node: SyntaxNode): void {
  const name = node.child("name");
  if (name && (name.type === "member_expression" || /^[A-Z]/.test(name.text))) {
    const [component, token] = readCallee(walker, name);
    walker.facts.call(token, component, [], walker.read);
    const props = parameterOf(component, 0);
    for (const attribute of fieldsOf(node, "attribute")) {
      const key = attribute.type === "jsx_attribute" ? firstPart(attribute) : undefined;
      if (key) walker.facts.site("references", key, member(props, key.text), "key");
    }
  }
  for (const attribute of node.children) if (attribute.field === "attribute") walker.read(attribute);
}

function readSubscript(walker: ScriptWalker, node: SyntaxNode): Term {
  const owner = walker.read(node.child("object"));
  const index = node.child("index");
  walker.read(index);
  if (index?.type === "number") return itemOf(owner, Number(index.text) | 0);
  if (index?.type !== "string") return member(owner, "@index");
  const key = { text: unquoted(index), startLine: index.startLine };
  return walker.facts.site("references", key, member(owner, key.text), "implicit");
}

const maxSampledItems = 4;

export const expressionReaders: Readers<ScriptWalker> = {
  identifier: (walker, node) => walker.mention(node),
  this: (walker) => walker.self,
  super: (walker) => walker.parent,
  member_expression(walker, node) {
    const owner = walker.read(node.child("object"));
    const property = node.child("property");
    if (property?.text === "prototype") return either(instance(owner), owner);
    return property && walker.facts.site("references", property, member(owner, property.text));
  },
  subscript_expression: readSubscript,
  ...forTypes("call_expression new_expression", readCall),
  await_expression: (walker, node) => awaited(walker.read(firstPart(node))),
  ...forTypes<ScriptWalker>("parenthesized_expression non_null_expression", (walker, node, wanted) =>
    walker.read(firstPart(node), wanted),
  ),
  sequence_expression: (walker, node) => walker.readAll(partsOf(node)).at(-1),
  ...forTypes("as_expression satisfies_expression type_assertion", readCast),
  binary_expression: readBinary,
  ternary_expression(walker, node, wanted) {
    const condition = node.child("condition");
    walker.read(condition);
    const chosen = readNarrowed(walker, condition, node.child("consequence"), wanted);
    return union([chosen, walker.read(node.child("alternative"), wanted)]);
  },
  array(walker, node, wanted) {
    const item = wanted && member(wanted, "@index");
    const items = partsOf(node).map((part) =>
      part.type === "spread_element" ? member(walker.read(firstPart(part)), "@element") : walker.read(part, item),
    );
    return builtin("Array", union(items.slice(0, maxSampledItems)));
  },
  spread_element(walker, node) {
    walker.readChildren(node);
    return spread;
  },
  template_string(walker, node) {
    walker.readChildren(node);
    return builtin("string");
  },
  string: () => builtin("string"),
  number: () => builtin("number"),
  regex: () => builtin("RegExp"),
  ...forTypes("true false", () => builtin("boolean")),
  ...forTypes("null undefined", () => none),
  ...forTypes("jsx_opening_element jsx_self_closing_element", readElement),
  ...forTypes("jsx_closing_element comment", skip),
};
