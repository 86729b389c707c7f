/**
 * The graph of a language that has a grammar and no resolver, such as Swift or one that a host registered.
 *
 * The chunker's tags give its definitions and its calls. Nothing is known of scopes, imports or types, so a call is
 * `ambiguous`, with the definitions of its name in the same language as candidates, and is never `resolved`. Queries
 * have no profile for such a language, so they never call an answer about it complete.
 */
import { type DefinitionTag, type Tag, tagsOf } from "@x/chunker/internal";
import type { FactsBuilder } from "../facts/builder";
import { methodsScope } from "../facts/keys";
import { type Declaration, type DeclarationKind, isFunction, Space } from "../facts/model";
import { call, member, unknown } from "../facts/terms";
import type { Language } from "../resolve/language";
import { external } from "../resolve/values";

function kindOf({ kind, owner }: DefinitionTag, parent: Declaration): DeclarationKind {
  const isMember = parent.kind === "class" || parent.kind === "type";
  if (kind === "function" && (isMember || (owner && parent.kind !== "module"))) return "method";
  if (kind === "function" || kind === "method" || kind === "class" || kind === "type" || kind === "module") return kind;
  return isMember ? "field" : "variable";
}

function define(facts: FactsBuilder, tag: DefinitionTag): void {
  const { name, owner, nameNode, first, last, signature } = tag;
  // An unlisted holder puts the owner into the qualified name: `Oven.bake`.
  const parent = owner ? facts.declare("object", owner, first) : facts.owner;
  const token = { text: name, startLine: nameNode.startLine };
  const declaration = facts.declare(kindOf(tag, facts.owner), token, last, { parent, start: first, signature });
  // Calls by name look among a family's methods, where the catalogue lists only methods by itself.
  if (declaration.kind === "function" || declaration.kind === "class" || declaration.kind === "type") {
    facts.publish(declaration, [methodsScope(facts.family), name]);
  }
  const read = () => record(facts, tag.tags);
  if (isFunction(declaration)) facts.inBody(declaration, read);
  else facts.inMembers(declaration, read);
}

function record(facts: FactsBuilder, tags: readonly Tag[]): void {
  for (const tag of tags) {
    if (tag.is === "definition") define(facts, tag);
    else facts.site("calls", tag.name, call(member(unknown, tag.name.text, Space.method)));
  }
}

export const namesOnly = (language: string): Language => ({
  names: [language],
  family: language,
  comments: { line: [] },
  overloads: "arguments",
  library: "",
  findModule: () => external(),
  extract: (facts, { grammar }, root) => record(facts, grammar ? tagsOf(root, grammar) : []),
});
