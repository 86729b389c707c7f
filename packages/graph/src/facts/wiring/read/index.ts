/**
 * Finds the wires of a file. It runs after the language's extractor, whose terms it reuses for all that needs a lookup,
 * and reads from the syntax tree only what terms leave out: constant values, named arguments and the nesting of blocks.
 * In a file that uses no framework it reads only the constants, which another file's wires may need.
 */
import type { FactsBuilder } from "../../builder";
import { type Declaration, isFunction, isSymbol, type Key } from "../../model";
import type { SyntaxNode } from "../../syntax";
import { declared } from "../../terms";
import type { Rule, Selector } from "../framework";
import { methodIn } from "../urls";
import {
  borneName,
  type Compound,
  copiedOptions,
  type Expression,
  fieldValueName,
  inheritedRequestsKey,
  isOp,
  isWire,
  namedRoute,
  receiverName,
  requestsName,
  selectedParts,
  superCallName,
  valuesName,
  type Wire,
  wireKeys,
  wireOf,
  wiringScope,
} from "../wire";
import { ExpressionReader, urlNames, type Visitor } from "./expressions";
import { type Invocation, invocationOf } from "./invocations";
import { type Draft, unknownExpression } from "./recorder";
import { bearerOf, classAround, type Match, select } from "./selectors";
import { type ActiveFramework, activeIn, patternOf } from "./switches";
import type { WiringSyntax } from "./syntax";
import { type Form, fits, rulesNamed, splitByArgument } from "./triggers";

/** Whether an expression holds a literal that could be a path, a key or a name, rather than prose. */
function holdsText(value: Expression, pattern = /^\S{1,200}$/): boolean {
  if (typeof value === "string") return pattern.test(value);
  return (
    /^(join|first|list)$/.test(value.op) && (value.parts ?? []).slice(0, 8).some((part) => holdsText(part, pattern))
  );
}

const pathLike = new RegExp(`^(/|https?:|api/|${namedRoute})\\S*$`);

/** The texts that an expression may be, as far as they are written in it. */
function literalsIn(value: Expression | undefined): string[] {
  if (typeof value !== "object") return value === undefined ? [] : [value];
  if (value.op === "list") return value.parts?.flatMap(literalsIn) ?? [];
  const joined = value.op === "join" ? value.parts?.flatMap(literalsIn).join("") : undefined;
  return joined ? [joined] : [];
}

function keysOf({ is, framework = "", channel, on, key }: Wire, bearer: Declaration | undefined): Key[] {
  if (is === "route") return [[wiringScope, wireKeys.routes], ...(bearer ? [[bearer.id, borneName(is)] as const] : [])];
  if (is === "describe" || is === "alias") {
    const described = isOp(on, "wire") ? on.term?.declaration : undefined;
    return described ? [[described.id, borneName(is)]] : [];
  }
  if (is === "router" && typeof key === "string") return [[wiringScope, wireKeys.routers(key)]];
  if (is === "mount" || is === "configure") return [[wiringScope, wireKeys.links(framework)]];
  return is === "listen" && channel ? [[wiringScope, wireKeys.listeners(channel)]] : [];
}

const describesRoute = ({ parts = [] }: Compound) =>
  ["method", "path"].every((field) => parts.some((part) => isOp(part, "named") && part.name === field));

/** The members of `this` that a URL is made of: the one that it starts with, and those whose names fit `later`. */
function ownMembersIn(value: Expression | undefined, isFirst = true, later = urlNames): string[] {
  if (typeof value !== "object") return [];
  const { name = "", receiver, parts = [] } = value;
  if (isOp(receiver, "name") && receiver.name === "this" && (isFirst || later.test(name))) return [name];
  return parts.filter((part) => part !== "").flatMap((part, at) => ownMembersIn(part, isFirst && at === 0, later));
}

interface Found {
  rule: Rule;
  declaration: Declaration;
}

/** What a match stands for if it makes a router or adds to one. */
function routersAmong(wires: readonly Found[], otherwise: Compound): Compound | undefined {
  const parts = wires
    .filter(({ rule }) => /^(router|configure|mount|route)$/.test(rule.is))
    .map(({ declaration }): Compound => ({ op: "wire", term: declared(declaration) }));
  return parts.length > 0
    ? { op: "first", name: otherwise.name, parts: [{ op: "list", parts }, otherwise] }
    : undefined;
}

class WireFinder implements Visitor {
  readonly reader: ExpressionReader;
  readonly #hasRequests: boolean;
  readonly #hasEntries: boolean;
  /** The names of the fields and methods that this file gives a value, so far. */
  readonly #valued = new Set<string>();

  constructor(
    private readonly facts: FactsBuilder,
    private readonly source: string,
    syntax: WiringSyntax,
    private readonly active: readonly ActiveFramework[],
  ) {
    this.reader = new ExpressionReader(facts, syntax, this, active.length > 0);
    this.#hasRequests = active.some(({ framework }) => framework.rules.some(({ is }) => is === "request"));
    this.#hasEntries = active.some(({ framework }) => framework.rules.some(({ entry }) => entry));
  }

  call(invocation: Invocation, value: Draft): Expression {
    const match = { ...invocation, bearer: this.reader.owner };
    const link = this.#linkAt(match);
    if (link) return link;
    const wires = this.#apply("call", match);
    const { recorder, owner } = this.reader;
    if (invocation.name === "super" && owner.parent && value.parts?.some((part) => holdsText(part, /^[\w/-]+$/))) {
      recorder.add({ is: "value", value }, invocation.node, owner, [[owner.parent.id, superCallName]]);
    }
    const isExtension = this.reader.syntax.receiverModifier && this.#looksLikeRouter(value.receiver);
    if (wires.length === 0 && (isExtension || value.parts?.some((part) => this.#isWorthPassing(part)))) {
      const receiver: Compound[] = isExtension
        ? [{ op: "named", name: receiverName, parts: [value.receiver ?? ""] }]
        : [];
      const call = { ...value, parts: [...(value.parts ?? []), ...receiver] };
      const keys: Key[] = [[wiringScope, wireKeys.calls(invocation.name)], ...this.#keysInFunction()];
      recorder.add({ is: "call", value: call }, invocation.node, owner, keys, invocation.token);
    }
    // A rule may have matched a namesake, so the call itself is the last resort.
    return routersAmong(wires, { ...value, parts: [], receiver: undefined }) ?? value;
  }

  #linkAt(match: Match): Expression | undefined {
    for (const { framework } of this.active) {
      for (const rule of rulesNamed(framework, "call", match.name)) {
        if (rule.is === "link" && fits(this.reader, this.source, rule, match))
          return select(this.reader, match, { join: [{ text: namedRoute }, rule.key] });
      }
    }
    return undefined;
  }

  transparentCall(invocation: Invocation): void {
    this.#apply("call", { ...invocation, bearer: this.reader.owner });
  }

  mayRegister({ text }: SyntaxNode): boolean {
    const registers = (name: string) =>
      this.active.some(({ framework }) =>
        rulesNamed(framework, "call", name).some(({ is }) => is === "route" || is === "mount"),
      );
    return this.active.length > 0 && [...text.matchAll(/\w+(?=[( ])/g)].some(([name]) => registers(name));
  }

  object(node: SyntaxNode, value: Draft): Expression {
    const field = value.parts?.find((part) => isOp(part, "named") && this.#hasRules("object", part.name ?? ""));
    if (!isOp(field, "named")) return value;
    const match = { node, token: node, name: field.name ?? "", receiver: undefined, arguments: [node] };
    return routersAmong(this.#apply("object", { ...match, bearer: this.reader.owner }), unknownExpression) ?? value;
  }

  entry(node: SyntaxNode, key: SyntaxNode, value: SyntaxNode): void {
    if (!this.#hasEntries) return;
    const { reader } = this;
    let around = node.parent?.parent;
    while (around && !reader.roleOf(around)?.match(/^(calls|lists|objects|functions)$/)) around = around.parent;
    const call = around && reader.roleOf(around) === "calls" ? invocationOf(reader.syntax, around) : undefined;
    if (around && !call) return;
    const { name, receiver } = call ?? { name: reader.owner.name, receiver: undefined };
    this.#apply("entry", { node, token: node, name, receiver, arguments: [key, value], bearer: reader.owner });
  }

  #hasRules(form: Form, name: string): boolean {
    return this.active.some(({ framework }) => rulesNamed(framework, form, name).length > 0);
  }

  annotation(invocation: Invocation): void {
    const isKnown = this.#hasRules("annotation", invocation.name);
    const bearer = isKnown ? bearerOf(this.reader, invocation.node) : undefined;
    if (bearer) this.#apply("annotation", { ...invocation, bearer });
  }

  declaration(bearer: Declaration, node: SyntaxNode): void {
    if (this.active.length === 0 || !(isSymbol(bearer) || bearer.kind === "alias")) return;
    this.#apply("declaration", {
      node,
      token: node,
      name: bearer.kind === "file" ? "@file" : bearer.name,
      receiver: undefined,
      arguments: [],
      bearer,
    });
  }

  value(holder: Declaration, value: Expression, node: SyntaxNode): void {
    const { op, parts } = value as Compound;
    const isPlain = isFunction(holder)
      ? holdsText(value, /^\S*\/\S*$/) || (op === "join" && parts?.some((part) => isOp(part, "parameter")))
      : holdsText(value) || ((value === "" || /^(name|join|parameter)$/.test(op)) && urlNames.test(holder.name));
    const isWired =
      this.active.length > 0 &&
      (isFunction(holder)
        ? this.#looksLikeRouter(value)
        : typeof value !== "string" && value.op !== "unknown" && (value.op !== "object" || describesRoute(value)));
    // Of the objects inside functions, only the literals that are passed to a rule matter, and those are read in place.
    const isPassing = !isSymbol(holder) && this.reader.frame !== undefined;
    if (isPassing || !(isPlain || isWired)) return;
    const kept =
      op === "object"
        ? { op, parts: parts?.filter((part) => isOp(part, "named") && holdsText(part.parts?.[0] ?? "")) }
        : value;
    this.reader.recorder.add({ is: "value", value: kept }, node, holder, [[holder.id, valuesName]]);
    // A method that builds a URL from a field with no value leaves that URL to its subclasses too.
    const isLeftOpen = isFunction(holder) && ownMembersIn(value, true, /./).some((name) => !this.#valued.has(name));
    if (value !== "" && op !== "parameter" && !isLeftOpen) this.#valued.add(holder.name);
  }

  inheritedField(name: string, value: string, node: SyntaxNode): void {
    const { recorder, owner } = this.reader;
    if (!owner.parent || !holdsText(value)) return;
    recorder.add({ is: "value", value }, node, owner, [[owner.parent.id, fieldValueName(name)]]);
  }

  fieldValue(target: SyntaxNode, value: Expression): void {
    if (!isOp(value, "first") || !this.#looksLikeRouter(value)) return;
    const { recorder, owner, read } = this.reader;
    const on = read(target) as Draft;
    recorder.add({ is: "value", on, value }, target, owner, [[wiringScope, wireKeys.assigned(on.name ?? "")]]);
  }

  #looksLikeRouter(value: Expression | undefined, frameworks = this.active.map(({ framework }) => framework)): boolean {
    if (typeof value !== "object") return false;
    if (value.op === "list" || value.op === "named")
      return value.parts?.some((part) => this.#looksLikeRouter(part, frameworks)) ?? false;
    if (value.op === "first") {
      // The result of a matched call is a router only to the framework whose rule matched.
      const [matched] = value.parts ?? [];
      const isOwn = (part: Expression) => {
        const wire = isOp(part, "wire") ? part.term?.declaration : undefined;
        return !wire || !isWire(wire) || frameworks.some(({ name }) => name === wireOf(wire).framework);
      };
      return isOp(matched, "list") && (matched.parts ?? []).some(isOwn);
    }
    return frameworks.some(
      ({ routers }) => routers && [value.name, value.type].some((word) => word && patternOf(routers).test(word)),
    );
  }

  /** Whether an argument may be a router or a URL, which a function of ours could wire up. */
  #isWorthPassing(value: Expression): boolean {
    if (this.#looksLikeRouter(value)) return true;
    if (!this.#hasRequests) return false;
    if (typeof value === "string" || value.op === "join") {
      if (holdsText(value, pathLike)) return true;
    }
    if (typeof value === "string") return false;
    if (value.op === "parameter") return urlNames.test(value.name ?? "");
    return /^(join|object|named)$/.test(value.op) && (value.parts?.some((part) => this.#isWorthPassing(part)) ?? false);
  }

  #keysInFunction(): Key[] {
    let frame = this.reader.frame;
    while (frame && !(frame.declaration && isSymbol(frame.declaration))) frame = frame.outer;
    return frame?.declaration ? [[frame.declaration.id, requestsName]] : [];
  }

  #apply(form: Form, match: Match): Found[] {
    const found: Found[] = [];
    for (const active of this.active) {
      const kinds = new Set<string>();
      for (const rule of rulesNamed(active.framework, form, match.name)) {
        if (rule.is === "link" || kinds.has(rule.is) || !fits(this.reader, this.source, rule, match)) continue;
        if (rule.is === "send" && rule.mayReach && found.some((one) => one.rule.is === "send")) continue;
        kinds.add(rule.is);
        // A route is registered in the same words as a request is sent, and frameworks are listed before clients.
        const receiver: Compound = { op: "name", name: match.receiver?.text.replace(/\(.*/s, "") };
        const isRoute = found.some((one) => one.rule.is === "route");
        if (rule.is === "request" && isRoute && !this.#looksLikeRouter(receiver, [active.framework])) continue;
        for (const one of rule.eachArgument ? splitByArgument(this.reader, match) : [match]) {
          const declaration = this.#record(active, rule, form, one);
          if (declaration) found.push({ rule, declaration });
        }
      }
    }
    return found;
  }

  #record({ framework, needsProof }: ActiveFramework, rule: Rule, form: Form, match: Match): Declaration | undefined {
    const { reader } = this;
    const { is } = rule;
    const wire: Wire = { is, framework: framework.name };
    for (const option of copiedOptions)
      if (option in rule) Object.assign(wire, { [option]: Reflect.get(rule, option) });
    if (form === "annotation") wire.annotation = match.name;
    const isBorne = form === "annotation" || form === "declaration";
    const selectors = rule as Partial<Record<(typeof selectedParts)[number], Selector>>;
    const isSent = is === "listen" || is === "send" || is === "run";
    const defaults: typeof selectors = {
      on: isSent ? undefined : isBorne ? ["@receiver", "@bearer"] : "@receiver",
      handler: (is === "route" || is === "listen") && isBorne ? "@bearer" : undefined,
    };
    for (const part of selectedParts) wire[part] = select(reader, match, selectors[part] ?? defaults[part]);
    if (needsProof) wire.needsProof = true;
    const receiver = match.receiver?.text.slice(-80).replace(/.*[.>]/s, "");
    if (
      this.#looksLikeRouter(wire.on, [framework]) ||
      this.#looksLikeRouter({ op: "name", name: receiver }, [framework])
    )
      wire.looksLikeRouter = true;
    if ("tokens" in rule && rule.tokens) {
      const parts = Object.entries(rule.tokens).flatMap(([name, selector]): Compound | [] => {
        const value = select(reader, match, selector) ?? (is === "route" ? "" : undefined);
        return value === undefined ? [] : { op: "named", name, parts: [value] };
      });
      wire.tokens = { op: "object", parts };
    }
    const isBlind = wire.on !== undefined && !wire.looksLikeRouter;
    // A helper may put the base before the path, as in `url("/notes")`.
    const path = isOp(wire.url, "call") && /url$/i.test(wire.url.name ?? "") ? wire.url.parts?.[0] : wire.url;
    if (is === "request" && (wire.url === undefined || (isBlind && !holdsText(path ?? "", pathLike)))) return undefined;
    const isHandled =
      is === "listen" || (is === "route" && (!isBlind || !needsProof || holdsText(wire.path ?? "", pathLike)));
    if (isHandled) this.#nameHandler(wire.handler, wire, match);
    const keys = keysOf(wire, form === "annotation" ? match.bearer : undefined);
    if (is === "request") keys.push(...this.#keysInFunction());
    if (classAround(reader.owner) && ownMembersIn(wire.url).some((name) => !this.#valued.has(name))) {
      keys.push(inheritedRequestsKey(this.facts.family));
    }
    const owner = isBorne ? (match.bearer.parent ?? match.bearer) : reader.owner;
    return reader.recorder.add(wire, match.node, owner, keys, match.token);
  }

  #nameHandler(handler: Expression | undefined, wire: Wire, match: Match): void {
    const { op, frame, parts } = (handler ?? "") as Draft;
    if (op === "call" || op === "list") this.#nameHandler(parts?.at(-1), wire, match);
    if (!frame) return;
    const [subject = "handler"] = [wire.path, wire.key].flatMap(literalsIn);
    const [method = "ANY"] = literalsIn(wire.method).flatMap((text) => methodIn(text) ?? []);
    this.reader.recorder.nameFunction(frame, `${wire.is === "route" ? method : match.name} ${subject}`.trim());
  }
}

/** An extractor calls this last, with the tree that it has read. */
export function readWiring(facts: FactsBuilder, root: SyntaxNode, syntax: WiringSyntax): void {
  if (facts.frameworks.length === 0) return;
  const { text } = root;
  const finder = new WireFinder(facts, text, syntax, activeIn(facts, text));
  finder.reader.read(root);
  finder.declaration(facts.file, root);
}
