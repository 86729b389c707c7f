/** Reads an Angular template. A name that it does not bind is a member of its component. */
import { type Declaration, Space, type Term } from "../../../facts/model";
import type { SyntaxNode } from "../../../facts/syntax";
import { builtin, call, instance, member, unknown } from "../../../facts/terms";
import { type Attribute, expressionsIn, findSign, groupsOf, type Piece, partOf, type Tag, tokensOf } from "./markup";
import { registered } from "./registry";
import { elementOf, Template } from "./template";
import type { ComponentWalker } from "./walker";

/**
 * Makes pipes parse as TypeScript, by writing `^` for the colon before each argument: `a | date:"short"` becomes
 * `a | date^"short"`. Angular has no operator `^`, and it binds more tightly than `|`.
 */
function withoutPipeColons(text: string): string {
  const fresh = () => ({ isPiped: false, questions: 0 });
  const outer: ReturnType<typeof fresh>[] = [];
  let level = fresh();
  return text.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|\|\||\?[?.]|[|?:,()[\]{}]/g, (sign) => {
    if ("([{".includes(sign)) outer.push(level);
    if ("([{,".includes(sign)) level = fresh();
    else if (")]}".includes(sign)) level = outer.pop() ?? fresh();
    else if (sign === "|") level.isPiped = true;
    else if (sign === "?") level.questions++;
    else if (sign === ":" && level.questions > 0) level.questions--;
    else if (sign === ":" && level.isPiped) return "^";
    return sign;
  });
}

/** Splits the head of a block, or the value of a structural directive, at its semicolons and commas. */
function clausesOf(head: Piece): Piece[] {
  const clauses: Piece[] = [];
  for (let start = 0; start < head.text.length; ) {
    const end = findSign(head.text, ";,", start);
    clauses.push(partOf(head, start, end));
    start = end + 1;
  }
  return clauses;
}

/** A template may call a method such as `delete()`, which TypeScript parses only after a dot. */
const reservedCallee = /(?<![\w$.])(?:delete|export|import|continue|break|new|default|switch|return|do|try)\(/g;

const isCustomElement = (tag: string) => tag.includes("-") && !/^ng-(container|template|content)$/.test(tag);
/** Clauses that hold no expression: names of other templates, triggers of `@defer`, and names for a loop's counters. */
const inertClause = /^\s*(then|else|(prefetch |hydrate )?(on|never)|minimum|after)\b/;
const counter = /^\s*(index|count|first|last|even|odd)\s*$/;

class AngularTemplate extends Template {
  readAll(component: Term): void {
    const { walker } = this;
    walker.freeName = (text, space) =>
      /^\$(event|any|index|count|first|last|even|odd)$/.test(text) ? unknown : member(component, text, space);
    walker.pipe = (name, value) => {
      const transform = member(instance(registered(walker.facts, "pipe", name.text)), "transform", Space.call);
      const result = walker.facts.site("calls", name, call(transform, [value]));
      // What `async` takes out of an observable may be anything of ours.
      return name.text === "async" ? unknown : result;
    };
    const tokens = tokensOf(this.source, "angular");
    for (const token of tokens) if (token.is === "open") this.#bindReferences(token);
    for (const token of tokens) {
      if (token.is === "open") this.#readTag(token);
      else if (token.is === "close") this.close(token.name);
      else if (token.is === "expression") this.read(token.code);
      else this.#readBlock(token.name, token.head);
    }
  }

  override read(code: Piece | undefined): Term {
    return super.read(code && { ...code, text: withoutPipeColons(code.text).replace(reservedCallee, "this.$&") });
  }

  /** `#name` stands for its element, or for a directive on it, throughout the template. */
  #bindReferences({ name: { text: tag }, attributes }: Tag): void {
    for (const { name, value } of attributes) {
      if (!name.text.startsWith("#")) continue;
      const element = isCustomElement(tag) ? instance(registered(this.walker.facts, "selector", tag)) : builtin("");
      this.bindName(name.text.slice(1), value.text ? unknown : element);
    }
  }

  #readBlock(name: string, head: Piece): void {
    if (name === "let") {
      const equals = findSign(head.text, "=");
      this.bind(partOf(head, 0, equals), this.read(partOf(head, equals + 1)));
    } else {
      this.open("}");
      this.#readClauses(head);
    }
  }

  /** Reads `let item of items; trackBy: byId`, `item of items; track item.id` or `user$ | async as user`. */
  #readClauses(head: Piece): void {
    let value: Term = unknown;
    for (const [at, clause] of clausesOf(head).entries()) {
      const [item, list] = groupsOf(clause, /^\s*(?:let\s+)?([\w$]+)\s+of\s(.*)$/ds) ?? [];
      const variable = /^\s*(?:let\s+([\w$]+)\s*(?:=.*)?|([\w$]+)\s*=\s*\$?\w+\s*)$/s.exec(clause.text);
      if (item) this.bindName(item.text, elementOf(this.read(list)));
      else if (variable) this.bindName(variable[1] ?? variable[2] ?? "");
      else if (!inertClause.test(clause.text)) {
        const [body = clause, alias] = groupsOf(clause, /^(.*?)(?:^|\s)as\s+([\w$]+)\s*$/ds) ?? [];
        const key = at === 0 ? /^\s*when\s(.*)$/ds : /^\s*(?:prefetch |hydrate )?\w+(?:\s*:|\s)(.+)$/ds;
        if (at > 0 && counter.test(body.text)) value = builtin("");
        else if (body.text.trim()) value = this.read(groupsOf(body, key)?.[0] ?? body);
        if (alias) this.bindName(alias.text, value);
      }
    }
  }

  #readTag(tag: Tag): void {
    const { name, attributes } = tag;
    this.open(name.text);
    for (const attribute of attributes) {
      if (attribute.name.text.startsWith("*")) this.#readClauses(attribute.value);
      else if (attribute.name.text.startsWith("let-")) this.bindName(attribute.name.text.slice("let-".length));
    }
    const selected = isCustomElement(name.text) && registered(this.walker.facts, "selector", name.text);
    const child = selected ? this.readChild(this.tokenOf(name), selected) : undefined;
    for (const attribute of attributes) this.#readAttribute(name.text, attribute, child);
    this.readRaw(tag);
    if (tag.isEmpty) this.close(name.text);
  }

  #readAttribute(tag: string, attribute: Attribute, child: Term | undefined): void {
    const { facts } = this.walker;
    const { name, value } = attribute;
    if (/^(#|let-|i18n\b)/.test(name.text)) return;
    const token = this.tokenOf(name, name.text.replace(/^(bind-|on-|bindon-)|[*()[\]]/g, ""));
    if (!/^(class|style|id|attr|aria)\b/.test(token.text)) {
      this.readInput(child, token);
      for (const selector of [`[${token.text}]`, `${tag}[${token.text}]`])
        facts.site("references", token, registered(facts, "selector", selector), "implicit");
    }
    if (name.text.startsWith("*")) return;
    const expressions = token.text === name.text ? expressionsIn(value, "angular") : [value];
    if (expressions.length === 0) this.readPlain(attribute);
    for (const code of expressions) this.read(code);
  }
}

/** Reads a template as the body of `owner`. `literal` is the string that holds it, if it is not the file itself. */
export function readAngularTemplate(
  walker: ComponentWalker,
  owner: Declaration,
  component: Term,
  literal?: SyntaxNode,
) {
  const template = new AngularTemplate(walker, literal);
  template.within(owner, "Angular", component, () => template.readAll(component));
}
