/** Finds the occurrences in a file that has a graph, by comparing the tokens of its tree with the extractor's facts. */
import { groupBy, memoize } from "@x/common";
import type { LanguageProfile } from "../../profile/profile";
import type { FactsBuilder } from "../builder";
import type { SyntaxNode } from "../syntax";
import type { Form, Occurrence } from "./model";
import { NamesByLine } from "./names-by-line";
import { hasTemplateMarks, Scanner } from "./scanner";

// Grammars name their nodes alike, so these patterns serve every language. A node that none matches is read as code.
const nodeKinds = Object.entries({
  inert:
    /comment|^(?:jsx_text|jsx_closing_element|text|regex|shebang|hash_bang_line|system_lib_string|lifetime|label|label_name|package_clause|package_declaration|variable_name|namespace_name)$|^char(?:acter)?_literal$/,
  string: /^(?:(?:raw_|interpreted_|template_|verbatim_|encapsed_)?string(?:_literal)?|text_block|heredoc_body)$/,
  symbol: /^simple_symbol$/,
  keyword:
    /^(?:this|self|super|true|false|null|none|nil|undefined|crate)$|^(?:primitive|predefined|void|boolean)_type$|number|integer|float|_specifier$/,
});

/** What is asked of nearly every node. It is worked out once for each type. */
const traitsOf = memoize((type: string) => ({
  kind: nodeKinds.find(([, pattern]) => pattern.test(type))?.[0] ?? "code",
  isIdentifier: type.endsWith("identifier"),
  isShorthand: type.startsWith("shorthand_property"),
  isDeclarator: type.endsWith("declarator"),
  isParameter: type.includes("parameter"),
  isSubstitution: /interpolation|substitution/.test(type),
  isImport: /import|include/.test(type),
  isOperation: type === "binary_expression" || type === "comparison_operator",
  isCase: /case|switch_label/.test(type),
}));

/** Calls whose first argument is a title or a message, even when it is a single word. */
const takesProse =
  /(?:^|\.|::)(?:describe|it|test|suite|bench|Run|print\w*|log|debug|info|warn(?:ing)?|\w*(?:Error|Exception))$/;

/** A node with more children is a list. Searching it for a callee, once for each item, would be quadratic. */
const maxPartsOfCall = 32;

/** Whether a string can only be text: documentation, a title, a message, or something to compare with. */
function isOnlyText({ parent, field }: SyntaxNode, start: number): boolean {
  if (!parent) return false;
  if (parent.type === "expression_statement" || parent.type === "literal_type") return true;
  const { isOperation, isCase } = traitsOf(parent.type);
  if (isOperation) {
    return parent.children.some(({ type }) => /^[=!]==?$/.test(type));
  }
  if (isCase) return field !== "body";
  if (parent.children[1]?.startOffset !== start || (parent.parent?.children.length ?? 0) > maxPartsOfCall) return false;
  const callee =
    parent.parent?.child("function") ?? parent.parent?.child("constructor") ?? parent.parent?.child("type");
  return !!callee && takesProse.test(callee.text.slice(-40));
}

/** Whether a name declares a parameter, as in a prototype or a function type, for which extractors bind nothing. */
function isParameterName(node: SyntaxNode): boolean {
  let declared = node;
  while (declared.parent && traitsOf(declared.parent.type).isDeclarator && declared.field !== "size") {
    declared = declared.parent;
  }
  const { field, parent } = declared;
  const isName = field === "name" || field === "pattern" || field === "declarator";
  return isName && !!parent && traitsOf(parent.type).isParameter;
}

/** Whether a name is that of an element of HTML, as in `<main>`. JSX reads only other tags as names in the program. */
const isHtmlTag = (node: SyntaxNode) =>
  node.field === "name" && !!node.parent?.type.startsWith("jsx_") && /^[a-z]/.test(node.text);

const isSubstitution = ({ type }: SyntaxNode) => traitsOf(type).isSubstitution;

function scanString(scanner: Scanner, node: SyntaxNode, importLines: ReadonlySet<number>, profile: LanguageProfile) {
  const { text, startOffset, parent } = node;
  const [opening = "", quotes = ""] = /^[^"'`]{0,4}("""|'''|["'`])/.exec(text) ?? [];
  const start = startOffset + opening.length;
  const end = Math.max(start, startOffset + (quotes ? text.lastIndexOf(quotes) : text.length));
  if (traitsOf(parent?.type ?? "").isImport || node.field === "source" || importLines.has(node.startLine)) {
    scanner.path(start, end, "string", "import");
  } else if (!isOnlyText(node, startOffset)) {
    // What is substituted into a string is read as code, so only the text around it can make the string markup.
    const parts = node.children.filter(isSubstitution);
    const around = () =>
      [start, ...parts.map(({ endOffset }) => endOffset)]
        .map((from, at) => scanner.text.slice(from, parts[at]?.startOffset ?? end))
        .join(" x");
    if (parts.length === 0 || hasTemplateMarks(around())) scanner.string(start, end);
  }
  for (const { 1: name = "", index } of profile.namesInStrings ? text.matchAll(profile.namesInStrings) : []) {
    scanner.add(name, startOffset + index, "code", "name");
  }
}

function scanTree(scanner: Scanner, root: SyntaxNode, facts: FactsBuilder, profile: LanguageProfile, isFile = true) {
  const imports = isFile ? facts.body.sites.filter(({ kind }) => kind === "imports") : [];
  const importLines = new Set(imports.map(({ line }) => line));
  const isInMarkup = facts.markup.some(({ literal }) => !literal);
  const markupLiterals = new Set(isFile ? facts.markup.map(({ literal }) => literal) : []);
  const { text } = scanner;
  let scanned = 0;
  let explained: NamesByLine | undefined;
  const namesWithFacts = () => (explained ??= new NamesByLine(facts));
  /** Text that is in no token was blanked so that the rest would parse. */
  const skipTo = (start: number, end: number) => {
    let at = scanned;
    while (at < start && text.charCodeAt(at) <= 32) at++;
    if (at < start && !isInMarkup) scanner.code(at, start, "code", profile.comments);
    scanned = Math.max(scanned, end);
  };
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const { startOffset, endOffset, children } = node;
    const traits = node.isNamed ? traitsOf(node.type) : undefined;
    const kind = traits?.kind ?? "keyword";
    if (kind !== "inert" && kind !== "string" && children.length > 0) {
      for (let at = children.length - 1; at >= 0; at--) waiting.push(children[at] as SyntaxNode);
      continue;
    }
    skipTo(startOffset, endOffset);
    if (!traits) continue;
    if (kind === "string") {
      if (!markupLiterals.has(node)) scanString(scanner, node, importLines, profile);
      waiting.push(...children.filter(isSubstitution));
    } else if (node.type === "text" && profile.codeInText) {
      scanner.template(startOffset, endOffset);
      for (const { 0: code, index } of node.text.matchAll(profile.codeInText)) {
        scanner.code(startOffset + index, startOffset + index + code.length, "template");
      }
    } else if (kind === "symbol") {
      // A symbol such as `:paid?` is a name in a string, unless the extractor has said what it means.
      const name = node.text.slice(1);
      if (!namesWithFacts().has(name, node.startLine)) scanner.add(name, startOffset, "string", "name");
    } else if (kind === "code" && !traits.isIdentifier) {
      scanner.code(startOffset, endOffset, "code", profile.comments);
    } else if (kind === "code" && !isParameterName(node) && !isHtmlTag(node)) {
      const form = traits.isShorthand ? "key" : scanner.formAt(startOffset, endOffset);
      // An assignment looks like a keyword argument, and a member may stand on the line after its dot.
      const { field } = node;
      const actual = form === "key" && field === "left" ? "name" : form;
      const isMember = (field === "field" || field === "property" || field === "attribute") && actual !== "key";
      scanner.add(node.text, startOffset, "code", isMember ? "member" : actual);
    }
  }
  skipTo(text.length, text.length);
}

function scanMarkup(scanner: Scanner, facts: FactsBuilder, profile: LanguageProfile): void {
  for (const { expressions, strings, unread } of facts.markup) {
    for (const { text, root, line } of expressions) {
      const inner = new Scanner(text);
      scanTree(inner, root, facts, profile, false);
      for (const found of inner.found) scanner.found.push({ ...found, line: found.line + line - 1 });
    }
    for (const { startOffset, endOffset } of strings) scanner.string(startOffset, endOffset);
    for (const { startOffset, endOffset } of unread) scanner.template(startOffset, endOffset);
  }
}

/** Where a line has more tokens of a name than facts, the facts are taken to explain the tokens in this order. */
const explainedFirst: readonly Form[] = ["member", "qualifier", "name", "key"];

function withoutExplained(found: readonly Occurrence[], builder: FactsBuilder): Occurrence[] {
  const { body, locals } = builder;
  const facts = new NamesByLine(builder);
  const left: Occurrence[] = [];
  const tokens = explainedFirst.map((): Occurrence[] => []);
  for (const occurrence of found) {
    const rank = occurrence.origin === "code" ? explainedFirst.indexOf(occurrence.form) : -1;
    (rank < 0 ? left : tokens[rank])?.push(occurrence);
  }
  for (const ofOneForm of tokens) {
    for (const occurrence of ofOneForm) {
      const { name, line, form } = occurrence;
      if (facts.take(name, line)) continue;
      // The uses of a local are sites, so a bare token that is left over is where the local is bound.
      if (form !== "name" || !locals.boundNames.has(name)) left.push(occurrence);
    }
  }
  // A region that did not parse is a gap already.
  const regions = groupBy(
    body.damaged.flatMap((region) => region.names.map((name) => ({ name, region }))),
    ({ name }) => name,
  );
  const isDamaged = ({ name, line }: Occurrence) =>
    regions.get(name)?.some(({ region }) => region.startLine <= line && line <= region.endLine);
  // A mention that explains no token of code was read from a string, as in the callable `[Cart::class, 'total']`.
  const inStrings = new Set(left.filter(({ origin }) => origin === "string").map(({ line }) => line));
  const mentions = new Set<string>();
  for (const { kind, role, name, line } of inStrings.size > 0 ? body.sites : []) {
    if (kind === "references" && role === "plain" && inStrings.has(line) && facts.has(name, line)) {
      mentions.add(`${line} ${name}`);
    }
  }
  const isMention = ({ origin, name, line }: Occurrence) =>
    origin === "string" && mentions.size > 0 && mentions.delete(`${line} ${name}`);
  return left.filter((occurrence) => !isDamaged(occurrence) && !isMention(occurrence));
}

export function occurrencesInCode(text: string, root: SyntaxNode, facts: FactsBuilder, profile: LanguageProfile) {
  const scanner = new Scanner(text);
  scanTree(scanner, root, facts, profile);
  scanMarkup(scanner, facts, profile);
  const exported = profile.defaultExport?.exec(text);
  if (exported) {
    // Exporting a name does not use it, so its token is only marked.
    const line = scanner.lineAt(exported.index);
    const token = scanner.found.find((one) => one.line === line && one.name === exported[1]);
    if (token) token.form = "default";
  }
  const found = withoutExplained(scanner.found, facts);
  const { nameSeparator } = profile;
  if (!nameSeparator) return found;
  return found.flatMap((whole) => {
    const parts = whole.form === "key" || whole.origin === "string" ? whole.name.split(nameSeparator) : [];
    const isJoined = parts.length > 1 && !parts.includes("");
    return isJoined ? [whole, ...parts.map((name): Occurrence => ({ ...whole, name, form: "key" }))] : whole;
  });
}
