import { memoize } from "@x/common";
import type { DeclareOptions, Token } from "../../facts/builder";
import { type Declaration, type DeclarationKind, Flag, type Term } from "../../facts/model";
import { firstPart, hasChild, type SyntaxNode } from "../../facts/syntax";
import { declared, self, unknown } from "../../facts/terms";
import { Walker } from "../../facts/walker";

/** The default build has every feature, and is for Linux on a 64-bit processor. */
const isSet = (option: string) =>
  /^(feature|target_has_atomic|unix$|debug_assertions$)|"(linux|unix|x86_64|64|little|gnu)"$/.test(option);

/** Evaluates the predicate of a `cfg` attribute. */
function holds(predicate: string): boolean {
  let text = predicate.replace(/\w+(\s*=\s*"[^"]*")?(?![\w(])/g, (option) => (isSet(option) ? "1" : "0"));
  for (let before = ""; before !== text; ) {
    before = text;
    text = text.replace(/(all|any|not)\(([01,\s]*)\)/g, (_, operator, values) =>
      (operator === "any" ? values.includes("1") : !values.includes(operator === "all" ? "0" : "1")) ? "1" : "0",
    );
  }
  return text.trim() !== "0";
}

export class RustWalker extends Walker {
  /** The attributes that precede the item being read. */
  attributes: SyntaxNode[] = [];
  /** The names of the traits that the file implements for every type. */
  readonly blanketTraits = new Set<string>();

  /** What the type aliases so far stand for, since an `impl` for one is an `impl` for that. */
  readonly aliased = new Map<string, SyntaxNode>();
  readonly #fragments = new Map<string, SyntaxNode | undefined>();

  /** Where a macro's name is written. Every type asks, so the text is searched only once. */
  readonly #invocationsOf = memoize((name: string) =>
    Array.from(this.parsed.text.matchAll(new RegExp(`${name}!`, "g")), ({ index }) => index),
  );

  /** The expression that a text is, if it is one. */
  parseExpression(text: string): SyntaxNode | undefined {
    if (!this.#fragments.has(text)) {
      const root = this.parsed.parseFragment(`${text};`);
      this.#fragments.set(text, root && !root.hasError ? firstPart(firstPart(root)) : undefined);
    }
    return this.#fragments.get(text);
  }

  /** `Self`, as a value. */
  get self(): Term {
    const owner = this.facts.enclosing(({ kind }) => /^(extension|interface|class|enum)$/.test(kind));
    return owner ? self(owner) : unknown;
  }

  /** The attributes of an item. Those that were left over from something else are dropped. */
  attributesOf(node: SyntaxNode): SyntaxNode[] {
    const own: SyntaxNode[] = [];
    let end = node.startOffset;
    for (const attribute of this.attributes.toReversed()) {
      const between =
        attribute.parent === node.parent &&
        attribute.endOffset <= end &&
        this.parsed.text.slice(attribute.endOffset, end);
      if (between === false || !/^(\s|\/\/.*)*$/.test(between)) break;
      own.unshift(attribute);
      end = attribute.startOffset;
    }
    return own;
  }

  /** Whether an item is written inside `name! { … }`. The chunker blanks such wrappers, so only the text shows them. */
  isInMacro(name: string, node: SyntaxNode): boolean {
    const { text } = this.parsed;
    const start = this.#invocationsOf(name).findLast((offset) => offset <= node.startOffset) ?? -1;
    const before = start === -1 ? "" : text.slice(start + name.length + 1, node.startOffset);
    if (!/^\s*\{/.test(before)) return false;
    let depth = 0;
    for (const [brace] of before.matchAll(/[{}]/g)) {
      depth += brace === "{" ? 1 : -1;
      if (depth === 0) return false;
    }
    return node.parent?.type === "source_file" || (node.parent?.startOffset ?? 0) <= start;
  }

  flagsOf(node: SyntaxNode): number {
    let flags =
      this.facts.owner.flags & (this.facts.owner.kind === "extension" ? Flag.test | Flag.optional : Flag.test);
    for (const { text } of this.attributesOf(node)) {
      const predicate = /^#\[cfg\((.{0,500})\)\]$/s.exec(text)?.[1];
      if (predicate && !holds(predicate)) flags |= Flag.optional;
      if (/^#\[(cfg\((all\()?test\b|(\w+::)*(test|bench|rstest)\b)/.test(text)) flags |= Flag.test;
    }
    return flags | (hasChild(node, "visibility_modifier") ? 0 : Flag.private);
  }

  /** Declares an item. In a function, an item is in scope throughout its block. */
  declareItem(
    kind: DeclarationKind,
    name: Token | string,
    node: SyntaxNode,
    options: DeclareOptions = {},
  ): Declaration {
    const { facts } = this;
    const flags = this.flagsOf(node) | (options.flags ?? 0);
    const item = facts.declare(kind, name, node, { ...options, flags, start: this.attributesOf(node)[0] });
    if (facts.isLocal && (kind === "function" || kind === "variable")) {
      facts.locals.bind(item.name, declared(item), "value", { hoisted: true });
    }
    return item;
  }
}
