/**
 * What the three flavours of templates share. Each expression is parsed by itself and read as any script is, at its real
 * line. What cannot be parsed is recorded as damaged, and so stays a gap.
 */
import { LineTable } from "@x/chunker/internal";
import type { Token } from "../../../facts/builder";
import type { Block } from "../../../facts/locals";
import { type Declaration, Space, type Term } from "../../../facts/model";
import type { ReadMarkup } from "../../../facts/occurrences/markup";
import { firstPart, identifiersIn, partsOf, type SyntaxNode } from "../../../facts/syntax";
import { call, instance, member, unknown } from "../../../facts/terms";
import { destructure } from "../patterns";
import type { Attribute, Piece, Tag } from "./markup";
import type { ComponentWalker } from "./walker";

const namePath = /^\s*[\w$]+(\??\.[\w$]+)*\s*$/;
/** Attributes whose value is prose, or means something to the browser alone. */
const inertAttribute =
  /^(class|style|id|for|type|title|alt|placeholder|label|lang|rel|role|target|width|height|d|fill|stroke|aria-.*)$/;

export class Template {
  readonly markup: ReadMarkup;
  readonly #lines: LineTable;
  /** The open elements and blocks, each with the local names that were in scope before it. */
  readonly #open: { name: string; outer: Block }[] = [];

  /** `literal` is the string that holds the template, if it is not the file itself. */
  constructor(
    readonly walker: ComponentWalker,
    literal?: SyntaxNode,
  ) {
    this.markup = { literal, expressions: [], strings: [], unread: [] };
    this.#lines = new LineTable(walker.parsed.text);
    walker.facts.markup.push(this.markup);
  }

  /** The text of the template. */
  get source(): Piece {
    const { literal } = this.markup;
    const { text } = this.walker.parsed;
    const [startOffset, endOffset] = literal ? [literal.startOffset + 1, literal.endOffset - 1] : [0, text.length];
    return { text: text.slice(startOffset, endOffset), startOffset, endOffset };
  }

  /** Reads the template, so that its edges start from `owner` and say which framework wires them. */
  within(owner: Declaration, framework: string, self: Term, read: () => void): void {
    const { walker } = this;
    const { sites } = walker.facts.body;
    const count = sites.length;
    // The fields of a literal in a template are no symbols, as those of an argument are not.
    walker.argumentDepth++;
    walker.facts.inBody(owner, () => walker.withSelf(self, read));
    walker.argumentDepth--;
    walker.freeName = undefined;
    walker.pipe = undefined;
    for (const site of sites.slice(count)) site.via = `${framework} template`;
  }

  tokenOf({ startOffset, text: written }: Piece, text = written): Token {
    return { text, startLine: this.#lines.lineAt(startOffset) };
  }

  open(name: string): void {
    this.#open.push({ name, outer: this.walker.facts.locals.block });
  }

  /** Ends the nearest element or block of a name, with all that was left open inside it. */
  close(name: string): void {
    const at = this.#open.findLastIndex((one) => one.name === name);
    const [closed] = at === -1 ? [] : this.#open.splice(at);
    if (closed) this.walker.facts.locals.block = closed.outer;
  }

  /** Gives a name a value until the open element or block ends. What was read before does not see it. */
  bindName(name: string, value: Term = unknown): void {
    const { locals } = this.walker.facts;
    locals.block = { parent: locals.block, isLocal: true, bindings: undefined };
    locals.variable(name, value);
  }

  /** Binds a list of patterns, such as `{ id }, index`. The first takes `value`. */
  bind(patterns: Piece | undefined, value: Term = unknown): void {
    if (!patterns?.text.trim()) return;
    this.#parse(patterns, [`(${patterns.text}) => 0`], (root) => {
      for (const [at, parameter] of partsOf(firstPart(firstPart(root))?.child("parameters")).entries()) {
        const written = parameter.child("type");
        const type = written ? this.walker.read(written) : at === 0 ? value : unknown;
        destructure(this.walker, parameter.child("pattern") ?? parameter, type, (name, part) =>
          this.bindName(name.text, part),
        );
      }
      return unknown;
    });
  }

  /** Reads an expression, or statements, and gives its value. */
  read(code: Piece | undefined): Term {
    if (!code?.text.trim()) return unknown;
    return this.#parse(code, [`(${code.text}\n)`, code.text], (root) => {
      const values = partsOf(root).map((one) => (one.type === "expression_statement" ? firstPart(one) : one));
      return values.map((value) => this.walker.read(value)).at(-1) ?? unknown;
    });
  }

  /** Reads what runs on an event. A bare name is called. */
  readHandler(code: Piece): void {
    this.read(namePath.test(code.text) ? { ...code, text: `${code.text}()` } : code);
  }

  /** Notes an attribute that holds no expression. Its value may still name something, as any string may. */
  readPlain({ name, value }: Attribute): void {
    if (value.text && !inertAttribute.test(name.text)) this.markup.strings.push(value);
  }

  /** Notes an element that holds neither markup, styles nor a script that was parsed, such as a Pug template. */
  readRaw({ name, raw }: Tag): void {
    const isParsed = this.walker.parsed.markup?.scripts.some((one) => one.startOffset === raw?.content.startOffset);
    if (raw && !isParsed && name.text !== "style") this.markup.unread.push(raw.whole);
  }

  /** Records the use of a child component, and gives the term for its instance. */
  readChild(name: Token, component: Term): Term {
    this.walker.facts.site("calls", name, call(component));
    return instance(component);
  }

  /** Records that an attribute sets, or listens to, a member of a child component. */
  readInput(child: Term | undefined, name: Token): void {
    if (child) this.walker.facts.site("references", name, member(child, name.text, Space.data), "implicit");
  }

  /** Reads the first of several wordings of a piece that parses. */
  #parse(piece: Piece, wordings: string[], read: (root: SyntaxNode) => Term): Term {
    const { facts, parsed } = this.walker;
    const { startLine } = this.tokenOf(piece);
    for (const text of wordings) {
      const root = parsed.parseFragment(text);
      if (!root || root.hasError) continue;
      this.markup.expressions.push({ text, root, line: startLine });
      return facts.inFragment({ startLine }, () => read(root));
    }
    const endLine = this.#lines.lineAt(Math.max(piece.startOffset, piece.endOffset - 1));
    facts.body.damaged.push({ startLine, endLine, names: identifiersIn(piece.text) });
    return unknown;
  }
}

export const elementOf = (list: Term): Term => member(list, "@element");
