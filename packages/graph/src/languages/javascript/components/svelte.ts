/** Reads the markup of a Svelte file. It sees the top level of the scripts, and what its own blocks bind. */
import type { Declaration, Term } from "../../../facts/model";
import { declared, unknown } from "../../../facts/terms";
import { awaited } from "../expressions";
import { type Attribute, expressionsIn, findSign, groupsOf, type Piece, partOf, type Tag, tokensOf } from "./markup";
import { elementOf, Template } from "./template";
import type { ComponentWalker } from "./walker";

class SvelteTemplate extends Template {
  /** The value of the nearest `{#await}`, for its `{:then}`. */
  #promised: Term = unknown;

  readAll(component: Declaration): void {
    // A snippet can be rendered before it is written.
    for (const [, name = ""] of this.source.text.matchAll(/\{#snippet\s+([\w$]+)/g)) this.bindName(name);
    for (const token of tokensOf(this.source, "svelte")) {
      if (token.is === "open") this.#readTag(token, component);
      else if (token.is === "close") this.close(token.name);
      else if (token.is === "expression") this.#readBraces(token.code);
    }
  }

  #readBraces(code: Piece): void {
    const [keyword, rest = code] = groupsOf(code, /^\s*(:else\s+if\b|[#:@]\w+|\.\.\.)(.*)$/ds) ?? [];
    const name = keyword?.text ?? "";
    if (name.startsWith("#")) this.open(`/${name.slice(1)}`);
    if (name === "#each") {
      const [list, patterns] = groupsOf(rest, /^(.*)\sas\s(.*)$/ds) ?? [rest];
      const keyStart = findSign(patterns?.text ?? "", "(");
      this.bind(patterns && partOf(patterns, 0, keyStart), elementOf(this.read(list)));
      this.read(patterns && partOf(patterns, keyStart));
    } else if (name === "#await") {
      const [promise, outcome, pattern] = groupsOf(rest, /^(.*)\s(then|catch)\b(.*)$/ds) ?? [rest];
      this.#promised = awaited(this.read(promise));
      this.bind(pattern, outcome?.text === "then" ? this.#promised : unknown);
    } else if (name === ":then" || name === ":catch") {
      this.bind(rest, name === ":then" ? this.#promised : unknown);
      this.#promised = unknown;
    } else if (name === "#snippet") this.bind(groupsOf(rest, /\((.*)\)/ds)?.[0]);
    else if (name === "@const") {
      const equals = findSign(rest.text, "=");
      this.bind(partOf(rest, 0, equals), this.read(partOf(rest, equals + 1)));
    } else if (name === "@attach") this.readHandler(rest);
    else this.read(rest);
  }

  #readTag(tag: Tag, component: Declaration): void {
    const { name, attributes } = tag;
    this.open(name.text);
    if (name.text === "svelte:self") this.readChild(this.tokenOf(name, component.name), declared(component));
    else if (/^[A-Z]|\./.test(name.text)) this.readHandler(name);
    const slots = attributes.filter((one) => one.name.text.startsWith("let:"));
    for (const attribute of attributes) if (!slots.includes(attribute)) this.#readAttribute(attribute);
    for (const slot of slots) this.bind(expressionsIn(slot.value, "svelte")[0] ?? partOf(slot.name, "let:".length));
    this.readRaw(tag);
    if (tag.isEmpty) this.close(name.text);
  }

  #readAttribute(attribute: Attribute): void {
    const { name, value } = attribute;
    const [directive, subject] = groupsOf(name, /^(\w+):([^|]+)/d) ?? [];
    const expressions = expressionsIn(value, "svelte");
    if (subject && /^(use|transition|in|out|animate)$/.test(directive?.text ?? "")) this.readHandler(subject);
    else if (!value.text && /^(bind|class|style)$/.test(directive?.text ?? "")) this.read(subject);
    if (expressions.length === 0) this.readPlain(attribute);
    const isEvent = /^on(:|[A-Z]|[a-z]{3,}$)/.test(name.text) && !/^(online|only)/.test(name.text);
    for (const code of expressions) {
      if (isEvent) this.readHandler(code);
      else this.#readBraces(code);
    }
  }
}

export function readSvelteTemplate(walker: ComponentWalker, component: Declaration): void {
  const template = new SvelteTemplate(walker);
  template.within(component, "Svelte", unknown, () => template.readAll(component));
}
