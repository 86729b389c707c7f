/** Picks the parts of a wire out of a match, as its rule's selectors say. */

import { posix } from "node:path";
import type { Declaration } from "../../model";
import type { SyntaxNode } from "../../syntax";
import { declared } from "../../terms";
import type { Selector } from "../framework";
import { type Compound, type Expression, isOp, replaced } from "../wire";
import type { ExpressionReader } from "./expressions";
import { type Invocation, invocationOf } from "./invocations";
import type { Draft } from "./recorder";
import { patternOf } from "./switches";
import { wordsOf } from "./syntax";
import { joinOf } from "./texts";

/** A call, an annotation or a declaration that a rule may match. */
export interface Match extends Invocation {
  bearer: Declaration;
}

const pointerTo = (declaration: Declaration): Compound => ({
  op: "wire",
  name: declaration.name,
  term: declared(declaration),
});

export function classAround(declaration: Declaration | undefined): Declaration | undefined {
  let found = declaration;
  while (found && found.kind !== "class" && found.kind !== "interface") found = found.parent;
  return found;
}

/** The declaration that an annotation stands before, or is a part of. */
export function bearerOf(reader: ExpressionReader, annotation: SyntaxNode): Declaration | undefined {
  for (let node: SyntaxNode | undefined = annotation; node?.parent; node = node.parent) {
    const siblings = node.parent.namedChildren;
    const isSkipped = (one: SyntaxNode) =>
      one.type === node?.type || reader.roleOf(one) === "annotations" || one.type.endsWith("comment");
    const next = siblings.slice(siblings.indexOf(node) + 1).find((one) => !isSkipped(one));
    const found = [next, node.parent].flatMap((one) => reader.recorder.declarationsAt(one) ?? []);
    const bearer = found.find(({ kind }) => kind !== "typeParameter" && kind !== "alias");
    if (bearer) return bearer;
  }
  return undefined;
}

function annotationsAround(reader: ExpressionReader, { node, bearer }: Match): SyntaxNode[] {
  const inside = (parent: SyntaxNode | undefined, depth: number): SyntaxNode[] =>
    (parent?.namedChildren ?? []).flatMap((child) =>
      reader.roleOf(child) === "annotations" ? child : depth > 0 ? inside(child, depth - 1) : [],
    );
  const isListed = node.parent?.type.endsWith("_list") || node.parent?.type.endsWith("_group");
  const near = isListed ? inside(node.parent?.parent, 1) : inside(node.parent, 0);
  return near.filter((one) => Math.abs(one.startLine - node.startLine) < 40 && bearerOf(reader, one) === bearer);
}

function laterInChain(reader: ExpressionReader, node: SyntaxNode): Invocation[] {
  const next = [node.parent, node.parent?.parent]
    .map((outer) => (outer && reader.roleOf(outer) === "calls" ? invocationOf(reader.syntax, outer) : undefined))
    .find((outer) => outer?.receiver === node);
  return next ? [next, ...laterInChain(reader, next.node)] : [];
}

/** From the nearest. */
function earlierInChain(reader: ExpressionReader, { receiver }: Invocation): Invocation[] {
  const before = receiver && reader.roleOf(receiver) === "calls" ? invocationOf(reader.syntax, receiver) : undefined;
  return before ? [before, ...earlierInChain(reader, before)] : [];
}

/** The calls in whose blocks the code being read lies, and the earlier calls of their chains, from the outermost. */
function enclosingCalls(reader: ExpressionReader): Invocation[] {
  const calls: Invocation[] = [];
  for (let frame = reader.frame; frame; frame = frame.outer) {
    let node = frame.declaration?.kind === "object" || !frame.declaration ? frame.node.parent : undefined;
    while (node && reader.roleOf(node) !== "calls") node = node.parent;
    for (let call = node && invocationOf(reader.syntax, node); call; ) {
      // An earlier call with a block of its own is a sibling, as `/a` is in `path("/a", a -> …).path("/b", b -> …)`.
      const isSibling = call.node !== node && call.arguments.some((one) => reader.roleOf(one) === "functions");
      // The block is still being read, so it cannot be selected.
      const { startOffset, endOffset } = frame.node;
      const others = call.arguments.filter((one) => one.endOffset <= startOffset || one.startOffset >= endOffset);
      if (!isSibling) calls.unshift({ ...call, arguments: others });
      call =
        reader.roleOf(call.receiver) === "calls" && call.receiver
          ? invocationOf(reader.syntax, call.receiver)
          : undefined;
    }
  }
  return calls;
}

function selectNamed(args: readonly Expression[], name: string): Expression | undefined {
  const entries = args.flatMap((value) => (isOp(value, "object") || isOp(value, "list") ? (value.parts ?? []) : value));
  const entry = entries.find((one) => isOp(one, "named") && one.name === name) as Compound | undefined;
  return entry?.parts?.[0];
}

export const argumentTextOf = (match: Invocation): string =>
  match.arguments.map(({ text }) => text.slice(0, 200)).join(", ");

function selectWord(reader: ExpressionReader, match: Match, word: string): Expression | undefined {
  const owner = classAround(match.bearer);
  switch (word) {
    case "@name":
      return match.name;
    case "@file":
      return reader.facts.path;
    case "@receiver":
      return match.receiver && reader.read(match.receiver);
    case "@block":
      return reader.frame ? ({ op: "wire", frame: reader.frame } as Draft) : pointerTo(reader.facts.file);
    case "@bearer":
      return pointerTo(match.bearer);
    case "@bearerName":
      return match.bearer.name;
    case "@heading":
      return reader.recorder.headingOf(match.bearer);
    case "@arguments":
      return argumentTextOf(match);
    case "@class":
      return owner && pointerTo(owner);
    case "@className":
      return owner?.name;
    case "@module":
      return { op: "module", parts: [`./${posix.basename(reader.facts.path)}`] };
    case "@key":
    case "@value": {
      const pair = match.arguments.map(reader.read).find((one) => isOp(one, "named"));
      return word === "@key" ? pair?.name : pair?.parts?.[0];
    }
    case "@root":
      return { op: "root" };
    default:
      return selectNamed(match.arguments.map(reader.read), word);
  }
}

const listOf = (parts: readonly (Expression | undefined)[]): Expression | undefined => {
  const written = parts.filter((part) => part !== undefined);
  return written.length > 1 ? { op: "list", parts: written } : written[0];
};

/** Undefined if the part is not written. */
export function select(reader: ExpressionReader, match: Match, selector: Selector | undefined): Expression | undefined {
  const inner = (one: Selector) => select(reader, match, one);
  const wrap = (op: Compound["op"], of: Selector, ...more: (Expression | undefined)[]): Expression | undefined => {
    const parts = [inner(of), ...more];
    return parts.every((part) => part !== undefined) ? { op, parts } : undefined;
  };
  const within = (calls: readonly (Invocation | undefined)[], names: string, part: Selector) =>
    calls.flatMap((call) =>
      call && wordsOf(names).includes(call.name) ? (select(reader, { ...call, bearer: match.bearer }, part) ?? []) : [],
    );
  const positional = () => match.arguments.map(reader.read).filter((value) => !isOp(value, "named"));
  if (selector === undefined) return undefined;
  if (typeof selector === "number") return positional().at(selector);
  if (typeof selector === "string") return selectWord(reader, match, selector);
  if ("length" in selector) return selector.map(inner).find((value) => value !== undefined);
  if ("from" in selector) return listOf(positional().slice(selector.from, selector.to));
  if ("text" in selector) return selector.text;
  if ("all" in selector) return listOf(selector.all.map(inner));
  if ("join" in selector) return joinOf(selector.join.map((part) => inner(part) ?? ""));
  if ("replace" in selector) {
    const text = inner(selector.of);
    if (typeof text === "string") return replaced(text, selector.replace, selector.with);
    return text && { op: "replace", parts: [text, selector.replace, selector.with] };
  }
  if ("if" in selector) {
    const { matches } = selector;
    const value = inner(selector.if);
    const holds =
      matches === undefined ? value !== undefined : typeof value === "string" && patternOf(matches).test(value);
    return holds ? inner(selector.use) : undefined;
  }
  if ("argument" in selector) {
    const { argument } = selector;
    const call = inner(selector.of);
    const args = isOp(call, "call") ? (call.parts ?? []) : [];
    return typeof argument === "number" ? args.at(argument) : listOf(args.slice(argument.from));
  }
  if ("ownerOf" in selector) return (inner(selector.ownerOf) as Compound | undefined)?.receiver;
  if ("withSettings" in selector) {
    const text = inner(selector.withSettings);
    return typeof text === "string" && !text.includes("${") ? text : wrap("withSettings", selector.withSettings);
  }
  if ("aliased" in selector) {
    const annotation: Draft = { op: "name", name: match.name, node: match.token, owner: reader.owner };
    return { op: "aliased", name: selector.aliased, parts: [annotation] };
  }
  if ("file" in selector) return wrap("file", selector.file);
  if ("routerNamed" in selector) return wrap("routerNamed", selector.routerNamed);
  if ("member" in selector) {
    const { member } = selector;
    const owner = inner(selector.of) as Draft | undefined;
    const isLiteral = owner?.op === "object" && owner.parts?.every((part) => isOp(part, "named"));
    if (isLiteral && typeof member === "string") return selectNamed([owner], member);
    return wrap("member", selector.of, typeof member === "string" ? member : inner(member.named));
  }
  if ("module" in selector) return wrap("module", selector.module);
  if ("classNamed" in selector) return wrap("classNamed", selector.classNamed);
  if ("chained" in selector) return listOf(within(laterInChain(reader, match.node), selector.chained, selector.select));
  if ("earlier" in selector) return within(earlierInChain(reader, match), selector.earlier, selector.select)[0];
  if ("annotation" in selector) {
    const annotations = annotationsAround(reader, match).map((node) => invocationOf(reader.syntax, node));
    return listOf(within(annotations, selector.annotation, selector.select));
  }
  if ("enclosing" in selector) {
    const parts = within(enclosingCalls(reader), selector.enclosing, selector.select);
    return parts.length > 1 ? joinOf(parts.flatMap((part, at) => (at ? [selector.separator, part] : part))) : parts[0];
  }
  const callee = reader.recorder.termAt(match.node)?.operands[0];
  const term =
    "parameterType" in selector
      ? match.bearer.parameters[selector.parameterType]
      : callee?.op === "apply"
        ? callee.operands[selector.typeArgument + 1]
        : undefined;
  return term && { op: "name", term };
}
