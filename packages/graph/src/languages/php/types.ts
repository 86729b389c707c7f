/**
 * Reads types, both those in the code and those in doc comments. The first kind is a subset of the second, so one small
 * parser reads the text of either: `?Door`, `Door[]|null`, `array<int, Door>`, `callable(Door): Key`.
 */
import type { Token } from "../../facts/builder";
import { Space, type Term } from "../../facts/model";
import type { SyntaxNode } from "../../facts/syntax";
import { all, builtin, classOf, either, instance, none, signature, union, unknown } from "../../facts/terms";
import type { PhpWalker } from "./walker";

/** A tag of a doc comment. `text` is what follows its name, and `phpstan-` or `psalm-` is taken off the name. */
export interface DocTag extends Token {
  tag: string;
}

/** The tags of a comment. Those written for a type checker come first, since they are the more exact. */
export function tagsIn(comment: SyntaxNode | undefined): DocTag[] {
  if (!comment?.text.includes("@")) return [];
  const tags: DocTag[] = [];
  const exact: DocTag[] = [];
  for (const [at, line] of comment.text.split("\n").entries()) {
    const [, checker, tag, text = ""] = /^[\s/*]*@(phpstan-|psalm-|phan-)?([\w-]+)\s*(.*)/.exec(line) ?? [];
    if (tag) (checker ? exact : tags).push({ tag, text, startLine: comment.startLine + at });
  }
  return [...exact, ...tags];
}

/** Nothing can be called on a scalar, so it counts as `none`, which a union leaves out. */
const scalar =
  /^(null|void|never|true|false|bool(ean)?|int(eger)?|float|double|string|resource|scalar|numeric|array-key|[\w-]+-(string|int)|-?\d.*|["'].*)$/;
const arrayLike = /^((non-empty-)?(array|list)|iterable)$/;
const standardContainer =
  /^\\?(Traversable|Iterator|IteratorAggregate|Generator|Array(Access|Object|Iterator)|Spl(Queue|Stack|DoublyLinkedList|FixedArray))$/;
const maxTypeDepth = 16;

export const arrayOf = (item: Term): Term => builtin("array", item);

class TypeParser {
  readonly #tokens: string[];
  #at = 0;

  constructor(
    private readonly walker: PhpWalker,
    private readonly source: Token,
    private readonly role: "plain" | "implicit",
  ) {
    this.#tokens = source.text.match(/'[^']*'|"[^"]*"|\[\]|::|[$\p{L}\p{N}_\\-]+|\s\(|\S/gu) ?? [];
  }

  #accept(token: string): boolean {
    if (this.#tokens[this.#at]?.trim() !== token) return false;
    this.#at++;
    return true;
  }

  read(depth = 0): Term {
    if (depth > maxTypeDepth) return unknown;
    const options: Term[] = [];
    do {
      const parts = [this.#readArray(depth)];
      while (!/^[$.]/.test(this.#tokens[this.#at + 1] ?? "$") && this.#accept("&")) parts.push(this.#readArray(depth));
      options.push(all(parts));
    } while (this.#accept("|"));
    return union(options);
  }

  #readArray(depth: number): Term {
    this.#accept("?");
    let type = this.#readNamed(depth);
    while (this.#accept("[]")) type = arrayOf(type);
    return type;
  }

  /** Reads types up to a closing bracket. What is no type, such as the name of a parameter, is passed over. */
  #readList(closer: string, depth: number): Term[] {
    const types: Term[] = [];
    while (this.#at < this.#tokens.length && !this.#accept(closer)) {
      // An entry of a shape starts with its key, as in `array{door?: Door}`.
      const colon = this.#tokens.slice(this.#at, this.#at + 3).indexOf(":");
      if (closer === "}" && colon > 0) this.#at += colon + 1;
      types.push(this.read(depth + 1));
      while (this.#at < this.#tokens.length && this.#tokens[this.#at] !== closer && !this.#accept(",")) this.#at++;
    }
    return types;
  }

  #readNamed(depth: number): Term {
    if (this.#accept("(")) {
      const [inner = unknown, ...more] = this.#readList(")", depth);
      // A conditional type, `($a is X ? Y : Z)`, starts with a variable or a template and is not followed.
      return more.length > 0 || this.#tokens.includes("is") ? unknown : inner;
    }
    const text = this.#tokens[this.#at++] ?? "";
    const word = text.toLowerCase();
    if (/^(callable|\\?closure)$/.test(word) && this.#tokens[this.#at] === "(") {
      this.#at++;
      const parameters = this.#readList(")", depth);
      return signature(this.#accept(":") ? this.#readArray(depth + 1) : unknown, parameters);
    }
    const args = this.#accept("<") ? this.#readList(">", depth) : [];
    if (this.#accept("{")) {
      this.#readList("}", depth);
      return arrayLike.test(word) ? arrayOf(unknown) : unknown;
    }
    if (word === "class-string" && args[0]) return classOf(args[0]);
    if (scalar.test(word)) return none;
    // The type of the values comes after that of the keys, which may be left out.
    const item = args[1] ?? args[0];
    if (arrayLike.test(word)) return arrayOf(item ?? unknown);
    return this.#classType(text, item && standardContainer.test(text) ? [item] : args);
  }

  #classType(text: string, args: Term[]): Term {
    const { walker, source, role } = this;
    const isTrait = walker.class?.declaration.shape === "trait";
    if (/^(static|\$this)$/i.test(text) || (isTrait && text === "self")) return walker.thisValue;
    const template = walker.facts.locals.current(text, Space.type);
    if (template) return instance(template);
    const isClass = /^[\p{L}_\\][^-]*$/u.test(text) && !/^(mixed|object|callable)$/i.test(text);
    if (!isClass || walker.typeAliases.has(text)) return unknown;
    const type = walker.mentionClass({ text, startLine: source.startLine }, role);
    if (this.#accept("::")) return unknown;
    const [item] = args;
    return item && /^\\?(Traversable|Iterator|Generator)$/.test(text)
      ? all([instance(type), arrayOf(item)])
      : instance(type, args);
  }
}

/** The type at the start of a tag's text. A doc comment can be wrong, so only a name of ours gives an edge. */
export const readDocType = (walker: PhpWalker, tag: Token | undefined): Term =>
  tag ? new TypeParser(walker, tag, "implicit").read() : unknown;

/** The type of a declaration. PHP checks the written one, so the comment wins only where it can say more. */
export function readType(walker: PhpWalker, written: SyntaxNode | undefined, tag?: Token): Term {
  const checked = written ? new TypeParser(walker, written, "plain").read() : unknown;
  const documented = readDocType(walker, tag);
  const saysMore = /array|iterable/i.test(written?.text ?? "") || /^(\S*[<&(]|static|\$this)/.test(tag?.text ?? "");
  return saysMore ? either(documented, checked) : either(checked, documented);
}

/** Declares the `@template`s of the class or function that is being read. */
export function readTemplates(walker: PhpWalker, tags: readonly DocTag[], node: SyntaxNode): void {
  const seen = new Set<string>();
  for (const { tag, text, startLine } of tags) {
    const [, name, bound] = /^(\w+)(?:\s+(?:of|as)\s+(.*))?/.exec(text) ?? [];
    if (!name || seen.has(name)) continue;
    if (tag === "type" || tag === "import-type") walker.typeAliases.add(/\bas (\w+)/.exec(text)?.[1] ?? name);
    if (!/^template(-co\w+)?$/.test(tag)) continue;
    seen.add(name);
    const parameter = walker.facts.typeParameter({ text: name, startLine }, node);
    if (bound) parameter.bases = [readDocType(walker, { text: bound, startLine })];
  }
}

/** The tag that describes a variable, as `@param Door $door` does. */
export const tagFor = (tags: readonly DocTag[], wanted: string, variable: string): DocTag | undefined =>
  tags.find(({ tag, text }) => tag === wanted && variableOf(text) === variable && !text.startsWith(variable));

export const variableOf = (text: string): string | undefined =>
  /\$(?!this\b)[\p{L}\p{N}_]+(?![^(]*\):)/u.exec(text)?.[0];

/** The tags of the doc comment before each node. It is found in one pass, since a node does not know its neighbours. */
export function* withTags(nodes: readonly SyntaxNode[]): Generator<[SyntaxNode, DocTag[]]> {
  let tags: DocTag[] = [];
  for (const node of nodes) {
    if (node.type === "comment") {
      if (node.text.startsWith("/*")) tags = [...tagsIn(node), ...tags];
    } else if (node.isNamed) {
      yield [node, tags];
      tags = [];
    }
  }
}
