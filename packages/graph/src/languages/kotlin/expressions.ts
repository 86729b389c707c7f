/** Reads names, literals and operators. */
import type { Token } from "../../facts/builder";
import { Space, type Term } from "../../facts/model";
import { childOfType, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, either, instance, none, superOf, tuple, union, unknown } from "../../facts/terms";
import { forTypes, type Readers, skip } from "../../facts/walker";
import { qualifiedName } from "../java/packages";
import { readAssuming, smartCast, withSmartCast } from "./control";
import { typeIn } from "./types";
import { ask, assignedSpace, type KotlinWalker, tokenOf } from "./walker";

const boolean = builtin("Boolean");
/** The grammar reads these keywords as names. */
const keywords = new Map(Object.entries({ true: boolean, false: boolean, null: none, break: none, continue: none }));
const arithmetic: Record<string, string> = { "+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem" };
const unary: Record<string, string> = { "+": "unaryPlus", "-": "unaryMinus", "!": "not", "++": "inc", "--": "dec" };

function readName(walker: KotlinWalker, written: Token, space: Space = Space.data): Term {
  const token = tokenOf(written);
  const known = keywords.get(written.text) ?? walker.facts.locals.current(token.text);
  return known ?? walker.facts.site("references", token, walker.name(token.text, space));
}

/** `A::f`, `a::f`, `::f` or `A::class`. */
function readReference(walker: KotlinWalker, node: SyntaxNode): Term {
  const [first, name] = [node.children[0], node.children.at(-1)];
  const isVariable = first?.type === "user_type" && /^[a-z]\w*$/.test(first.text);
  const owner = isVariable ? readName(walker, first) : first?.isNamed ? readQualifier(walker, first) : undefined;
  if (!name || name.text === "class") return builtin("KClass", either(instance(owner ?? unknown), owner ?? unknown));
  const token = tokenOf(name);
  const held = owner && either(instance(owner), owner);
  const term = held ? walker.member(held, token.text, Space.call) : walker.name(token.text, Space.call);
  return walker.facts.site("references", token, term);
}

/** Reads a name or a member and gives what it denotes, which may be a class or a package and so no value. */
function readPath(walker: KotlinWalker, node: SyntaxNode, space: Space = Space.data): Term {
  if (node.type === "identifier") return readName(walker, node, space);
  const [owner, name] = partsOf(node);
  if (!name) return walker.read(owner);
  const head = /^([a-z]\w*)(?:\.[a-z]\w*){2,}\.[A-Z]\w*$/.exec(node.text)?.[1];
  const isQualified = head && !walker.facts.locals.current(head);
  const token = tokenOf(name);
  const term = isQualified
    ? qualifiedName(walker.facts, node.text)
    : walker.member(readQualifier(walker, owner), token.text, space);
  return walker.facts.site("references", token, term);
}

const isPath = (node: SyntaxNode) =>
  node.type === "identifier" || (node.type === "navigation_expression" && !hasChild(node, "::"));

function readValue(walker: KotlinWalker, node: SyntaxNode): Term {
  if (!isPath(node)) return readReference(walker, node);
  const path = readPath(walker, node);
  // The wiring needs the constant itself, and not its type, to find the text of a path.
  if (/\b[A-Z][A-Z\d_]+$/.test(node.text.slice(-80))) walker.noteTerm(node, path);
  return path.op === "name" || path.op === "member" ? withSmartCast(walker, node, ask("@value", path)) : path;
}

/** Reads what stands before a dot. A class stays a class here, since its nested classes can follow. */
export function readQualifier(walker: KotlinWalker, node: SyntaxNode | undefined): Term {
  // The grammar binds the sign of `!a.b()` to `a`.
  if (node?.type === "unary_expression" && node.children[0]?.field === "operator") {
    return readQualifier(walker, node.child("argument"));
  }
  if (!node || !isPath(node)) return walker.read(node);
  if (
    /^(com|org|net|io|javax?|kotlinx?)(\.[a-z]\w*)+$/.test(node.text) &&
    !walker.facts.locals.current(node.text.split(".")[0] ?? "")
  ) {
    const written = walker.member(readQualifier(walker, firstPart(node)), partsOf(node)[1]?.text ?? "", Space.data);
    return either(ask("@value", written), qualifiedName(walker.facts, node.text));
  }
  const isClass = /^[A-Z]/.test((partsOf(node).at(-1) ?? node).text);
  return isClass ? readPath(walker, node) : readValue(walker, node);
}

function readBinary(walker: KotlinWalker, node: SyntaxNode, wanted?: Term): Term {
  const [first, sign, second] = [node.child("left"), node.child("operator") ?? node, node.child("right")];
  const left = walker.read(first);
  if (sign.text === "&&" || sign.text === "||") {
    readAssuming(walker, first, sign.text === "&&", second);
    return boolean;
  }
  const right = walker.read(second, wanted);
  if (sign.text === "?:") return right === none ? left : union([left, right]);
  const method = arithmetic[sign.text];
  if (method) return walker.operator(sign, left, method, [right]);
  if (/^[<>]/.test(sign.text)) walker.operator(sign, left, "compareTo", [right]);
  return boolean;
}

function readAssignment(walker: KotlinWalker, node: SyntaxNode): Term {
  const [target, sign, source] = [node.child("left"), node.child("operator") ?? node, node.child("right")];
  const method = arithmetic[sign.text.slice(0, -1)];
  if (method) {
    const [left, right] = [walker.read(target), walker.read(source)];
    for (const name of [`${method}Assign`, method]) walker.operator(sign, left, name, [right]);
  } else if (target?.type === "index_expression") {
    const [holder = unknown, ...indexes] = walker.readAll(partsOf(target));
    walker.operator(sign, holder, "set", [...indexes, walker.read(source)]);
  } else {
    walker.read(source, target && isPath(target) ? readPath(walker, target, assignedSpace) : walker.read(target));
  }
  return builtin("Unit");
}

/** The names of `"$name"` are found in the text, since the grammar does not mark them. */
function readString(walker: KotlinWalker, node: SyntaxNode): Term {
  for (const part of partsOf(node)) {
    if (part.type !== "string_content") walker.read(part);
    else if (part.text.includes("$")) {
      for (const [at, line] of part.text.split("\n").entries()) {
        for (const [text] of line.matchAll(/(?<=(?<!\\)\$)[\p{L}_][\p{L}\p{N}_]*/gu)) {
          if (text !== "this") readName(walker, { text, startLine: part.startLine + at });
        }
      }
    }
  }
  return builtin("String");
}

export const expressionReaders: Readers<KotlinWalker> = {
  ...forTypes("identifier navigation_expression", readValue),
  callable_reference: readReference,
  this_expression(walker, node) {
    const label = firstPart(node)?.text;
    const terms = walker.receiverTerms((one) => one.kind !== "static" && (!label || one.label === label));
    return ask("@this", tuple(terms));
  },
  super_expression(walker, node) {
    const label = childOfType(node, "identifier")?.text;
    const owner = walker.facts.enclosing(
      ({ kind, name }) => /^(class|interface|enum|object)$/.test(kind) && (!label || name === label),
    );
    return typeIn(node) ? walker.read(typeIn(node)) : superOf(owner ?? walker.facts.file);
  },
  binary_expression: readBinary,
  assignment: readAssignment,
  unary_expression(walker, node) {
    const [operand, method] = [walker.read(node.child("argument")), unary[node.child("operator")?.text ?? ""]];
    return method ? walker.operator(node, operand, method) : operand;
  },
  index_expression(walker, node) {
    const [holder = unknown, ...indexes] = partsOf(node).map((part, at) =>
      at === 0 ? ask("@value", readQualifier(walker, part)) : walker.read(part),
    );
    return walker.operator(node, holder, "get", indexes);
  },
  range_expression(walker, node) {
    const [from = unknown, ...to] = walker.readAll(partsOf(node));
    return walker.operator(node, from, hasChild(node, "..") ? "rangeTo" : "rangeUntil", to);
  },
  in_expression(walker, node) {
    const item = walker.read(node.child("left"));
    walker.operator(node, walker.read(node.child("right")), "contains", [item]);
    return boolean;
  },
  is_expression(walker, node) {
    walker.readChildren(node);
    return boolean;
  },
  as_expression(walker, node) {
    walker.read(node.child("left"));
    const type = walker.read(node.child("right"));
    if (hasChild(node, "as")) smartCast(walker, node.child("left"), type);
    return type;
  },
  ...forTypes<KotlinWalker>(
    "parenthesized_expression annotated_expression labeled_expression spread_expression value_argument",
    (walker, node, wanted) => {
      for (const part of partsOf(node)) if (part.type === "annotation") walker.read(part);
      return walker.read(partsOf(node).at(-1), wanted);
    },
  ),
  ...forTypes("string_literal multiline_string_literal", readString),
  character_literal: () => builtin("Char"),
  number_literal: (_, { text }) => builtin(`${/u/i.test(text) ? "U" : ""}${/l$/i.test(text) ? "Long" : "Int"}`),
  float_literal: (_, { text }) => builtin(/f$/i.test(text) ? "Float" : "Double"),
  ...forTypes("line_comment block_comment label", skip),
};
