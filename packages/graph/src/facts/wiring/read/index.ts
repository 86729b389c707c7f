/**
 * Finds the wires of a file. It runs after the language's extractor, whose terms it reuses for all that needs a lookup,
 * and reads from the syntax tree only what terms leave out: constant values, named arguments and the nesting of blocks.
 * In a file that uses no framework it reads only the constants, which another file's wires may need.
 */
import { groupBy, memoize } from "@x/common";
import type { FactsBuilder } from "../../builder";
import { type Declaration, isFunction, isSymbol, type Key } from "../../model";
import { type SyntaxNode, signatureOf } from "../../syntax";
import { declared } from "../../terms";
import type { Framework, Rule, Selector } from "../framework";
import {
  type Compound,
  type Expression,
  isWire,
  requestsName,
  selectedParts,
  valuesName,
  type Wire,
  wireKeys,
  wireOf,
  wiringScope,
} from "../wire";
import { ExpressionReader, type Invocation, type Visitor } from "./expressions";
import type { Draft } from "./recorder";
import { bearerOf, classAround, isOp, type Match, select } from "./selectors";
import { type ActiveFramework, activeIn, patternOf } from "./switches";
import { type WiringSyntax, wordsOf } from "./syntax";

type Form = "call" | "annotation" | "declaration";

const rulesByName = memoize(({ rules }: Framework) => {
  const entries = rules.flatMap((rule) => [
    ...wordsOf(rule.call).map((name) => ({ key: `call ${name}`, rule })),
    ...wordsOf(rule.annotation).map((name) => ({ key: `annotation ${name}`, rule })),
    ...(rule.declaration ? [{ key: "declaration", rule }] : []),
  ]);
  const byKey = groupBy(entries, ({ key }) => key);
  const wildcards = entries.filter(({ key }) => key.startsWith("call *"));
  return (form: Form, name: string): Rule[] => {
    const exact = byKey.get(form === "declaration" ? form : `${form} ${name}`) ?? [];
    const loose = form === "call" ? wildcards.filter(({ key }) => name.endsWith(key.slice("call *".length))) : [];
    return [...exact, ...loose].map(({ rule }) => rule);
  };
}, new WeakMap());

/** Whether an expression holds a literal that could be a path, a key or a name, rather than prose. */
function holdsText(value: Expression, pattern = /^\S{1,200}$/): boolean {
  if (typeof value === "string") return pattern.test(value);
  return (
    /^(join|first|list)$/.test(value.op) && (value.parts ?? []).slice(0, 8).some((part) => holdsText(part, pattern))
  );
}

const pathLike = /^(\/|https?:|api\/)\S*$/;
const urlNames = /(url|uri|path|endpoint|route|prefix|base)$/i;

function keysOf({ is, framework = "", channel }: Wire): Key[] {
  if (is === "route") return [[wiringScope, wireKeys.routes]];
  if (is === "mount" || is === "configure") return [[wiringScope, wireKeys.links(framework)]];
  return is === "listen" && channel ? [[wiringScope, wireKeys.listeners(channel)]] : [];
}

class WireFinder implements Visitor {
  readonly reader: ExpressionReader;
  readonly #hasRequests: boolean;
  readonly #nodes = new Map<Declaration, SyntaxNode>();

  constructor(
    private readonly facts: FactsBuilder,
    syntax: WiringSyntax,
    private readonly active: readonly ActiveFramework[],
  ) {
    this.reader = new ExpressionReader(facts, syntax, this, active.length > 0);
    this.#hasRequests = active.some(({ framework }) => framework.rules.some(({ is }) => is === "request"));
    if (active.length > 0) for (const { declaration, node } of facts.trail.declared) this.#nodes.set(declaration, node);
  }

  call(invocation: Invocation, value: Draft): Expression {
    const wires = this.#apply("call", { ...invocation, bearer: this.reader.owner });
    const routers = wires.filter(({ rule }) => /^(router|configure|mount|route)$/.test(rule.is));
    if (wires.length === 0 && value.parts?.some((part) => this.#isWorthPassing(part))) {
      const { recorder, owner } = this.reader;
      const keys: Key[] = [[wiringScope, wireKeys.calls(invocation.name)], ...this.#keysInFunction()];
      recorder.add({ is: "call", value }, invocation.node, owner, keys, invocation.token);
    }
    const parts = routers.map(({ declaration }): Compound => ({ op: "wire", term: declared(declaration) }));
    // A rule may have matched a namesake, so the call itself is the last resort.
    return parts.length > 0
      ? {
          op: "first",
          name: value.name,
          parts: [
            { op: "list", parts },
            { ...value, parts: [], receiver: undefined },
          ],
        }
      : value;
  }

  annotation(invocation: Invocation): void {
    const isKnown = this.active.some(
      ({ framework }) => rulesByName(framework)("annotation", invocation.name).length > 0,
    );
    const bearer = isKnown ? bearerOf(this.reader, invocation.node) : undefined;
    if (bearer) this.#apply("annotation", { ...invocation, bearer });
  }

  declaration(bearer: Declaration, node: SyntaxNode): void {
    if (this.active.length === 0 || !isSymbol(bearer)) return;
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
      : holdsText(value) || ((value === "" || op === "name" || op === "join") && urlNames.test(holder.name));
    const isWired =
      this.active.length > 0 &&
      (isFunction(holder)
        ? this.#looksLikeRouter(value)
        : typeof value !== "string" && value.op !== "unknown" && value.op !== "object");
    // Of the objects inside functions, only the literals that are passed to a rule matter, and those are read in place.
    const isPassing = !isSymbol(holder) && this.reader.frame !== undefined;
    if ((isPlain || isWired) && !isPassing)
      this.reader.recorder.add({ is: "value", value }, node, holder, [[holder.id, valuesName]]);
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

  #fits(rule: Rule, form: Form, match: Match): boolean {
    const passes = (pattern: string | undefined, text: () => string) =>
      pattern === undefined || patternOf(pattern).test(text());
    const heading = () => {
      const owner = classAround(match.bearer);
      const node = owner && this.#nodes.get(owner);
      return node ? signatureOf(node) : "";
    };
    return (
      (form !== "declaration" || passes(rule.declaration, () => match.name)) &&
      match.arguments.length >= (rule.arguments ?? 0) &&
      passes(rule.file, () => this.facts.path) &&
      passes(rule.receiver, () => match.receiver?.text.slice(-200) ?? "") &&
      passes(rule.inClass, heading) &&
      passes(rule.argumentText, () => match.arguments.map(({ text }) => text.slice(0, 200)).join(", ")) &&
      passes(rule.bearerKind, () => match.bearer.kind) &&
      (rule.when === undefined || select(this.reader, match, rule.when) !== undefined) &&
      select(this.reader, match, rule.unless) === undefined
    );
  }

  #apply(form: Form, match: Match): { rule: Rule; declaration: Declaration }[] {
    const found: { rule: Rule; declaration: Declaration }[] = [];
    for (const active of this.active) {
      const kinds = new Set<string>();
      for (const rule of rulesByName(active.framework)(form, match.name)) {
        if (kinds.has(rule.is) || !this.#fits(rule, form, match)) continue;
        kinds.add(rule.is);
        // A route is registered in the same words as a request is sent, and frameworks are listed before clients.
        const receiver: Compound = { op: "name", name: match.receiver?.text.replace(/\(.*/s, "") };
        const isRoute = found.some((one) => one.rule.is === "route");
        if (rule.is === "request" && isRoute && !this.#looksLikeRouter(receiver, [active.framework])) continue;
        const declaration = this.#record(active, rule, form, match);
        if (declaration) found.push({ rule, declaration });
      }
    }
    return found;
  }

  #record({ framework, needsProof }: ActiveFramework, rule: Rule, form: Form, match: Match): Declaration | undefined {
    const { reader } = this;
    const { is, kind, channel, absolute, actions, onlyDefined, replacesPrefix } = rule as Rule & Omit<Wire, "tokens">;
    const wire: Wire = { is, framework: framework.name, kind, channel, absolute, actions, onlyDefined, replacesPrefix };
    const selectors = rule as Partial<Record<(typeof selectedParts)[number], Selector>>;
    const isSent = is === "listen" || is === "send" || is === "run";
    const defaults: typeof selectors = {
      on: isSent ? undefined : form === "call" ? "@receiver" : ["@receiver", "@bearer"],
      handler: (is === "route" || is === "listen") && form !== "call" ? "@bearer" : undefined,
    };
    for (const part of selectedParts) wire[part] = select(reader, match, selectors[part] ?? defaults[part]);
    if (needsProof) wire.needsProof = true;
    const receiver = match.receiver?.text.slice(-80).replace(/.*[.>]/s, "");
    if (
      this.#looksLikeRouter(wire.on, [framework]) ||
      this.#looksLikeRouter({ op: "name", name: receiver }, [framework])
    )
      wire.looksLikeRouter = true;
    if (rule.is === "route" && rule.tokens) {
      const parts = Object.entries(rule.tokens).map(
        ([name, one]): Compound => ({ op: "named", name, parts: [select(reader, match, one) ?? ""] }),
      );
      wire.tokens = { op: "object", parts };
    }
    const isBlind = wire.on !== undefined && !wire.looksLikeRouter;
    if (is === "request" && (wire.url === undefined || (isBlind && !holdsText(wire.url, pathLike)))) return undefined;
    const isHandled =
      is === "listen" || (is === "route" && (!isBlind || !needsProof || holdsText(wire.path ?? "", pathLike)));
    if (isHandled) this.#nameHandler(wire.handler, wire, match);
    const keys = [...keysOf(wire), ...(is === "request" ? this.#keysInFunction() : [])];
    const owner = form === "call" ? reader.owner : (match.bearer.parent ?? match.bearer);
    return reader.recorder.add(wire, match.node, owner, keys, match.token);
  }

  #nameHandler(handler: Expression | undefined, wire: Wire, match: Match): void {
    const { op, frame, parts } = (handler ?? "") as Draft;
    if (op === "call" || op === "list") this.#nameHandler(parts?.at(-1), wire, match);
    if (!frame) return;
    const subject = [wire.path, wire.key].find((part) => typeof part === "string") ?? "handler";
    this.reader.recorder.nameFunction(
      frame,
      `${wire.is === "route" ? match.name.toUpperCase() : match.name} ${subject}`.trim(),
    );
  }
}

/** An extractor calls this last, with the tree that it has read. */
export function readWiring(facts: FactsBuilder, root: SyntaxNode, syntax: WiringSyntax): void {
  if (facts.frameworks.length === 0) return;
  const finder = new WireFinder(facts, syntax, activeIn(facts, root.text));
  finder.reader.read(root);
  finder.declaration(facts.file, root);
}
