/** Reads the template of a Vue file. */
import { type Declaration, Space, type Term } from "../../../facts/model";
import { partsOf, type SyntaxNode, unquoted } from "../../../facts/syntax";
import { declared, member, moduleNamed, self, unknown } from "../../../facts/terms";
import { keyOf } from "../patterns";
import { type Attribute, groupsOf, partOf, type Tag, tokensOf } from "./markup";
import { camelCase, pascalCase } from "./names";
import { register, registered } from "./registry";
import { elementOf, Template } from "./template";
import type { ComponentWalker } from "./walker";

const nativeTags = new Set(
  `a abbr address area article aside audio b base blockquote br button canvas caption circle cite code col colgroup component
  dd defs del details dialog div dl dt ellipse em embed fieldset figcaption figure footer form g h1 h2 h3 h4 h5 h6 header
  hr i iframe image img input kbd label legend li line link main mark menu meta nav object ol optgroup option output p path
  picture polygon polyline pre progress rect s script section select slot small source span strong style sub summary sup svg
  table tbody td template text textarea tfoot th thead time title tr track u ul use video`.split(/\s+/),
);
const globalName =
  /^(Math|Number|Date|Array|Object|Boolean|String|RegExp|Map|Set|JSON|Intl|BigInt|console|require|Infinity|NaN|isNaN|isFinite|parse(Int|Float)|(en|de)codeURI(Component)?)$/;

/** The component that an expression names or loads, as `Card` and `() => import("./Card.vue")` do. It records no edge. */
export function componentIn({ facts }: ComponentWalker, node: SyntaxNode | undefined): Term {
  if (node?.type.endsWith("identifier")) return facts.name(node.text);
  const path = /\bimport\(\s*(?:\/\*.*?\*\/\s*)?["']([^"']+)["']\s*\)(?!\s*\.)/.exec(node?.text ?? "")?.[1];
  return path ? member(moduleNamed(path, facts.file), "default") : unknown;
}

/** The entries of every `components` option under a node. */
function childrenIn(node: SyntaxNode): [name: string, value: SyntaxNode][] {
  const list = node.type === "pair" && keyOf(node.child("key")) === "components" ? node.child("value") : undefined;
  if (list?.type !== "object") return node.type === "statement_block" ? [] : node.namedChildren.flatMap(childrenIn);
  return partsOf(list).map((entry) => [
    pascalCase(keyOf(entry.child("key") ?? entry) ?? ""),
    entry.child("value") ?? entry,
  ]);
}

/** Records `Vue.component("name", Card)`, after which any template may use the name. */
export function readRegistration(walker: ComponentWalker, [name, value]: SyntaxNode[]): void {
  if (name?.type !== "string" || !value) return;
  const { facts } = walker;
  const alias = facts.declare("alias", "@registered", name, { parent: facts.file, type: componentIn(walker, value) });
  register(facts, alias, "tag", pascalCase(unquoted(name)));
}

class VueTemplate extends Template {
  readonly #children: Map<string, SyntaxNode>;
  /** With `<script setup>`, the template sees the script's top level. */
  readonly #hasSetup = this.walker.parsed.markup?.scripts.some(({ attributes }) => /\bsetup\b/.test(attributes));

  constructor(
    walker: ComponentWalker,
    readonly component: Declaration,
    root: SyntaxNode,
  ) {
    super(walker);
    this.#children = new Map(childrenIn(root));
  }

  readAll(root: SyntaxNode): void {
    const { walker, component } = this;
    const { facts } = walker;
    const seesScriptOnly = this.#hasSetup && !walker.hasOptions;
    // The props of `defineProps<Props>()` may be listed in another file, so a wildcard brings them into scope.
    if (seesScriptOnly) facts.declare("alias", "*", root, { type: self(component) });
    walker.freeName = (text, space) => {
      if (this.#isInScript(text) || globalName.test(text)) return facts.outsideOwner(() => facts.name(text, space));
      return seesScriptOnly && !text.startsWith("$") ? facts.name(text, space) : member(self(component), text, space);
    };
    this.bindName("$event");
    for (const token of tokensOf(this.source, "vue")) {
      if (token.is === "open") this.#readTag(token);
      else if (token.is === "close") this.close(token.name);
      else if (token.is === "expression") this.read(token.code);
    }
  }

  #isInScript(name: string): boolean {
    return !!this.#hasSetup && this.walker.declares(name);
  }

  #componentNamed(tag: string): Term {
    const { walker } = this;
    const { facts } = walker;
    const [head = "", ...rest] = tag.split(".");
    const name = pascalCase(head);
    const written = [head, name, camelCase(head)].find((one) => this.#isInScript(one));
    const listed = this.#children.get(name);
    return facts.outsideOwner(() => {
      if (written) return rest.reduce((owner, part) => member(owner, part), facts.name(written, Space.call));
      if (listed) return componentIn(walker, listed);
      return name === this.component.name ? declared(this.component) : registered(facts, "tag", name);
    });
  }

  #readTag(tag: Tag): void {
    const { name, attributes } = tag;
    this.open(name.text);
    const loop = attributes.find((one) => one.name.text === "v-for");
    if (loop) {
      const [patterns, list] = groupsOf(loop.value, /^\s*\(?(.*?)\)?\s+(?:in|of)\s(.*)$/ds) ?? [undefined, loop.value];
      this.bind(patterns, elementOf(this.read(list)));
    }
    const token = this.tokenOf(name, pascalCase(name.text.replace(/.*\./, "")));
    const child = nativeTags.has(name.text) ? undefined : this.readChild(token, this.#componentNamed(name.text));
    const slots = attributes.filter((one) => /^(#|v-slot\b|(slot-)?scope$)/.test(one.name.text));
    for (const attribute of attributes)
      if (attribute !== loop) this.#readAttribute(attribute, child, slots.includes(attribute));
    for (const { value } of slots) this.bind(value);
    this.readRaw(tag);
    if (name.text === "style" && tag.raw) {
      for (const { 1: code = "", indices } of tag.raw.content.text.matchAll(
        /v-bind\(\s*["']?(.*?)["']?\s*\)[^"')]*?[;}\n]/dg,
      )) {
        const start = indices?.[1]?.[0] ?? 0;
        this.read(partOf(tag.raw.content, start, start + code.length));
      }
    }
    if (tag.isEmpty) this.close(name.text);
  }

  #readAttribute(attribute: Attribute, child: Term | undefined, isSlot: boolean): void {
    const { name, value } = attribute;
    this.read(groupsOf(name, /\[(.+)\]/d)?.[0]);
    if (isSlot) return;
    const [, directive = "", argument = ""] = /^(v-[\w-]+:?|[:@.])?([\w-]*)/.exec(name.text) ?? [];
    const isBinding = /^(v-bind:|[:.]|)$/.test(directive);
    if (isBinding && argument) this.readInput(child, this.tokenOf(name, camelCase(argument)));
    const local = camelCase(directive);
    if (directive.startsWith("v-") && this.#isInScript(local)) this.read({ ...name, text: local });
    if (!directive) this.readPlain(attribute);
    else if (/^(@|v-on:)$/.test(directive)) this.readHandler(value);
    // `:title` alone is short for `:title="title"`.
    else this.read(isBinding && !value.text ? { ...name, text: camelCase(argument) } : value);
  }
}

export function readVueTemplate(walker: ComponentWalker, component: Declaration, root: SyntaxNode): void {
  const template = new VueTemplate(walker, component, root);
  template.within(component, "Vue", self(component), () => template.readAll(root));
}
