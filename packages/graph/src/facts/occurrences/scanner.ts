/** Reads names out of text with no grammar: code, strings, templates and configuration. */
import { escapePattern, memoize } from "@x/common";
import { type CommentSyntax, slashComments } from "../../profile/comments";
import { baseNameOf, type Form, type Occurrence, type Origin } from "./model";

const word = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const words = new RegExp(word, "gu");
const dottedName = String.raw`${word}(?:(?:\.|::?|#|@|->|\\+)${word})*`;
const dottedNames = new RegExp(dottedName, "gu");
/** `total`, `-total`, `shop.views:total` or `Cart#total`, and nothing else. */
const onlyName = new RegExp(`^[-+@#:.&]?${dottedName}$`, "u");
/** Code in a string, such as `tick()` or `@guard.allows(#id)`. */
const onlyCall = new RegExp(String.raw`^[@#!]?${dottedName}\(.*\);?$`, "u");
/** `user-created` or `chat message`. No symbol has such a name, but an event or a job may. */
const onlyLabel = /^[\w.:]+(?:(?:-[\w.:]+)+| [\w.:]+)$/;
const onlyPath = /^(?:[\w@~$.{}-]*\/[\w@~$./{}[\]+-]*[\w\]]|[\w.-]+\.[a-z]{1,6})$/;
const paths = /(?<![\w@~$./-])[\w@~$./-]*[\w-]\.[a-z]{1,6}\b(?![./(])/g;
/** A name that no sentence would hold: it has a dot, an underscore or a capital inside it. */
const unlikeProse = /[\p{L}\p{N}](?:[._:#]+\p{L})|\p{Ll}\p{Lu}/u;
/** Longer strings are data or prose, unless they hold markup. */
const longestName = 300;

export const hasTemplateMarks = (text: string) => /\{\{|\{%|<%|[$#]\{|<[a-zA-Z][\w:.-]*(?:>|\s+[@:*[(#\w])/.test(text);

/** The parts of a template that may hold code. Each has a bound, so that a mark which is never closed costs little. */
const templateParts = new RegExp(
  [
    String.raw`\{#\s[^]{0,4000}?#\}|\{\{-?\s*(?:!|/\*)[^]{0,4000}?\}\}|<%--[^]{0,4000}?--%>|<!--(?:(?!\{[{%]|<%)[^]){0,4000}?-->`,
    String.raw`(?<style><style\b[^>]{0,400}>[^<]*)`,
    String.raw`(?<=<script\b[^<>]{0,400})>(?<script>[^]*?)(?:</script|$)`,
    String.raw`(?<code>\{\{[^]{0,4000}?\}\}|\{%[^]{0,4000}?%\}|<%[^]{0,20000}?%>|<\?(?!xml)[^]{0,20000}?\?>|\{(?:[^{}]|\{[^{}]{0,2000}\}){0,4000}\})`,
    String.raw`(?<=\s)(?<attribute>[^\s"'<>={}]{1,80})=(?<value>"[^"]{0,4000}"|'[^']{0,4000}')`,
    String.raw`<(?<tag>[A-Z][\w.]*|[a-z]\w*(?:-\w+)+)`,
    // Razor and Velocity start an expression with a sign, in the middle of text.
    String.raw`(?<!\w)[@$](?<signed>[A-Za-z_][\w.]*(?:\([^\n<]{0,400}\))?)`,
  ].join("|"),
  "dg",
);

/** Attributes whose value is prose, or means something to the browser alone. Any other may hold an expression. */
const inertAttribute =
  /^(?:class|style|id|for|type|title|alt|placeholder|label|content|rel|role|lang|method|target|value|width|height|charset|autocomplete|d|fill|stroke|viewBox|xmlns.*|aria-.*)$/;
const linkAttribute = /^(?:src|href|action)$/;

const lexerOf = memoize(({ line, block }: CommentSyntax) => {
  const comments = [
    ...(block ? [`${escapePattern(block[0])}[^]*?(?:${escapePattern(block[1])}|$)`] : []),
    ...line.map((mark) => `${escapePattern(mark)}.*`),
  ];
  const strings = String.raw`"""[^]*?"""|"(?:[^"\\\n]|\\.){0,2000}"|(?<![\w'])'(?:[^'\\\n]|\\.){0,2000}'`;
  return new RegExp([...comments, `(${strings})`, String.raw`(?<!\p{N})(${word})`].join("|"), "gu");
}, new WeakMap());

/** Whether two characters are `->` or `::`. */
const isJoiner = (first: string | undefined, second: string | undefined) =>
  (first === "-" && second === ">") || (first === ":" && second === ":");

const noComments: CommentSyntax = { line: [] };

/** Collects the occurrences of one file. Every method takes a range of offsets into its text. */
export class Scanner {
  readonly found: Occurrence[] = [];
  readonly #lineStarts = [0];
  #lastLine = 1;

  constructor(readonly text: string) {
    for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) this.#lineStarts.push(at + 1);
  }

  lineAt(offset: number): number {
    // Most names are on the line of the one before.
    const last = this.#lastLine;
    if ((this.#lineStarts[last - 1] ?? 0) <= offset && offset < (this.#lineStarts[last] ?? Infinity)) return last;
    let low = 0;
    let high = this.#lineStarts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    this.#lastLine = low + 1;
    return low + 1;
  }

  add(name: string, offset: number, origin: Origin, form: Form, qualifier = ""): void {
    if (name) this.found.push({ name, line: this.lineAt(offset), origin, form, qualifier });
  }

  /** How the name at a range is written, judged by the punctuation around it. */
  formAt(start: number, end: number): Form {
    // This runs for every name in the repository, so it compares characters instead of matching patterns.
    const { text } = this;
    const last = start > 0 ? text[start - 1] : "";
    const lastButOne = start > 1 ? text[start - 2] : "";
    if (last === "." ? lastButOne !== "." : isJoiner(lastButOne, last)) return "member";
    const next = text.charAt(end);
    const nextButOne = text.charAt(end + 1);
    const joined = next === "." ? nextButOne : isJoiner(next, nextButOne) ? text.charAt(end + 2) : "";
    if (joined && /\w/.test(joined)) return "qualifier";
    if (next === ":") return nextButOne === ":" ? "name" : "key";
    const sign = next === " " ? end + 1 : end;
    return text.charAt(sign) === "=" && !"=>".includes(text.charAt(sign + 1) || " ") ? "key" : "name";
  }

  /** Reads code: every word outside comments, and what its strings may name. */
  code(start: number, end: number, origin: Origin, comments = noComments): void {
    for (const { 1: quoted, 2: name, index } of this.text.slice(start, end).matchAll(lexerOf(comments))) {
      const at = start + index;
      if (name) {
        const form = this.formAt(at, at + name.length);
        // With no grammar, `a ? b : c` and `b = 1` cannot be told from keys.
        this.add(name, at, origin, form === "key" && origin !== "template" ? "name" : form);
        if (name.startsWith("$")) this.add(name.slice(1), at, origin, form);
      } else if (quoted?.includes("{") && origin !== "code") {
        this.template(at + 1, at + quoted.length - 1, origin);
      } else if (quoted) {
        this.string(at + 1, at + quoted.length - 1, origin === "template" || origin === "code" ? "string" : origin);
      }
    }
  }

  /** Reads the content of a string. A sentence names nothing. A name, a label, a path, a call or markup may. */
  string(start: number, end: number, origin: Origin = "string"): void {
    const content = this.text.slice(start, end);
    const isShort = content.length <= longestName;
    if (isShort && onlyPath.test(content)) this.path(start, end, origin);
    if (isShort && onlyName.test(content)) this.dotted(start, end, origin);
    else if (isShort && origin === "string" && onlyLabel.test(content)) this.add(content, start, origin, "name");
    else if (isShort && onlyCall.test(content)) this.dotted(start, start + content.indexOf("("), origin, end);
    else if (hasTemplateMarks(content)) this.template(start, end);
  }

  path(start: number, end: number, origin: Origin, form: Form = "file"): void {
    const path = this.text.slice(start, end);
    this.add(baseNameOf(path), start, origin, form, path);
  }

  /** Reads `a.b.c`, and then the arguments that may follow it up to `argumentsEnd`. */
  dotted(start: number, end: number, origin: Origin, argumentsEnd = end): void {
    let qualifier = "";
    for (const { 0: name, index } of this.text.slice(start, end).matchAll(words)) {
      const isLast = start + index + name.length === end;
      this.add(name, start + index, origin, qualifier ? "member" : isLast ? "name" : "qualifier", qualifier);
      qualifier = name;
    }
    if (argumentsEnd > end) this.code(end, argumentsEnd, origin);
  }

  /** Reads markup. Its text is prose, and its scripts, expressions, components and most attributes are not. */
  template(start: number, end: number, origin: Origin = "template"): void {
    for (const { groups = {}, indices } of this.text.slice(start, end).matchAll(templateParts)) {
      const rangeOf = (group: string, inset = 0): [number, number] => {
        const [from, to] = indices?.groups?.[group] ?? [0, 0];
        return [start + from + inset, start + to - inset];
      };
      const { script, code, attribute, value = "", tag, signed } = groups;
      if (script) {
        this.code(...rangeOf("script"), "script", slashComments);
        if (/\{[{%]|<%/.test(script)) this.template(...rangeOf("script"), origin);
      } else if (code) this.code(...rangeOf("code", 1), origin);
      else if (signed) this.code(...rangeOf("signed"), origin);
      else if (tag)
        this.add(
          tag.replace(/(?:^|-)(\w)/g, (_, first) => first.toUpperCase()),
          rangeOf("tag")[0],
          origin,
          "name",
        );
      else if (attribute) {
        const range = rangeOf("value", 1);
        if (!inertAttribute.test(attribute) && !linkAttribute.test(attribute) && !/\{[{%]/.test(value))
          this.code(...range, origin);
        else if (linkAttribute.test(attribute) && onlyPath.test(value.slice(1, -1))) this.path(...range, origin);
        else this.template(...range, origin);
      }
    }
  }

  /** Reads settings or a build script: keys, values that are one name, paths, and names that no sentence would hold. */
  config(comments: CommentSyntax): void {
    const marks = comments.line.map((mark) => String.raw`(?<!\S)${escapePattern(mark)}.*`);
    if (comments.block?.[0] === "<!--") marks.push("<!--[^]*?(?:-->|$)");
    const text = this.text.replace(new RegExp([...marks, String.raw`\bhttps?://[^\s"'<]+`].join("|"), "g"), (part) =>
      " ".repeat(part.length),
    );
    for (const { 0: name, index: start } of text.matchAll(dottedNames)) {
      const end = start + name.length;
      const [before, after] = [text.slice(Math.max(0, start - 4), start), text.slice(end, end + 4)];
      if (/^["']?\s?[:=]/.test(after) && !unlikeProse.test(name.replaceAll("_", "").toLowerCase())) {
        this.add(name, start, "config", "key");
      } else if (
        unlikeProse.test(name) ||
        (/(?:["'>[,]|[:=,-] ?)$/.test(before) && /^(?:["'<\],]| *(?:\r?\n|$))/.test(after))
      ) {
        if (name.length <= longestName && !/\w-$/.test(before)) this.dotted(start, end, "config");
      }
    }
    for (const { 0: path, index } of text.matchAll(paths)) this.path(index, index + path.length, "config");
  }
}
