import { groupBy } from "@x/common";
import type { Token } from "../../facts/builder";
import { type Declaration, fileScope, type Scope, Space, type Term } from "../../facts/model";
import type { SyntaxNode } from "../../facts/syntax";
import { union, unknown } from "../../facts/terms";
import { Walker } from "../../facts/walker";

export const exportsScope = fileScope;
/** The top-level names of files that are not modules. */
export const globalsScope = "js@globals";
/** The scope in which a file that is not a module is found by its path. */
export const scriptsScope = "js@scripts";
/** The export that `module.exports = x` and `export = x` make. */
export const wholeExport = "=";

export class ScriptWalker extends Walker {
  /** What `this` and `super` are in the code being read. */
  self: Term = unknown;
  parent: Term = unknown;
  /** Whether the file imports or exports anything. */
  isModule = false;
  /** The imported names, each with its module as that is written. */
  readonly imported = new Map<string, string>();
  /** For variables that are declared with no value, the values that are assigned to them later. */
  readonly assigned = new Map<Term, Term[]>();
  /** Functions and objects of the top level, to which members can be assigned. */
  readonly holders = new Map<string, Declaration>();
  /** How many calls the code being read is an argument of. */
  argumentDepth = 0;
  readonly #assignedFields = new Map<Declaration, { name: Token; node: SyntaxNode; value: Term }[]>();

  /** Notes `this.name = value`, which declares a field unless the class turns out to declare it. */
  assignField(owner: Declaration, name: Token, node: SyntaxNode, value: Term): void {
    const fields = this.#assignedFields.get(owner) ?? [];
    this.#assignedFields.set(owner, fields);
    fields.push({ name, node, value });
  }

  declareAssignedFields(owner: Declaration): void {
    const assigned = groupBy(this.#assignedFields.get(owner) ?? [], ({ name }) => name.text);
    this.#assignedFields.delete(owner);
    if (assigned.size === 0) return;
    for (const { name } of this.facts.membersOf(owner)) assigned.delete(name);
    for (const [first, ...others] of assigned.values()) {
      const type = union([first?.value ?? unknown, ...others.map(({ value }) => value)]);
      if (first) this.facts.declare("field", first.name, first.node, { parent: owner, type });
    }
  }

  /** Whether the code is JavaScript, whose types come from comments and assignments. */
  get isUntyped(): boolean {
    return this.parsed.grammar?.language === "javascript";
  }

  get exports(): Scope {
    return exportsScope(this.facts.path);
  }

  withSelf<Result>(self: Term, read: () => Result, parent = this.parent): Result {
    const outer = [this.self, this.parent] as const;
    [this.self, this.parent] = [self, parent];
    const result = read();
    [this.self, this.parent] = outer;
    return result;
  }

  /** Makes a value known to importers under a name. */
  export(name: Token | string, node: SyntaxNode, value: Term): void {
    this.isModule = true;
    this.facts.declare("alias", name, node, { scope: this.exports, type: value });
  }

  /** Declarations of one name outside functions share their members, as an interface and a namespace can. */
  mergedScope(name: string): Scope | undefined {
    const { owner, isLocal } = this.facts;
    return isLocal ? undefined : `${owner.inner}.${name}`;
  }

  /** The nearest doc comment's text. */
  docOf(node: SyntaxNode): string {
    let statement = node;
    while (statement.parent && !/^(program|class_body|object|statement_block)$/.test(statement.parent.type)) {
      if (/arguments|function/.test(statement.parent.type)) return "";
      statement = statement.parent;
    }
    const { text } = this.parsed;
    let end = statement.startOffset;
    while (end > 0 && text.charCodeAt(end - 1) <= 32) end--;
    return text.startsWith("*/", end - 2) ? text.slice(text.lastIndexOf("/*", end), end) : "";
  }

  /** What an identifier means where it is written. It records no edge. */
  nameOf(token: SyntaxNode, space: Space = Space.value): Term {
    return this.facts.name(token.text, space);
  }

  mention(token: SyntaxNode): Term {
    return this.facts.site("references", token, this.nameOf(token));
  }

  typeNamed(name: string): Term {
    return this.facts.name(name, Space.type);
  }
}

export function publishGlobals({ facts, isModule }: ScriptWalker): void {
  if (isModule) return;
  facts.publish(facts.file, [scriptsScope, facts.path]);
  for (const declaration of facts.outline.declarations) {
    if (declaration.scope === facts.file.inner) facts.publish(declaration, [globalsScope, declaration.name]);
  }
}
