/** Reads classes, interfaces, traits and enums, with their properties and constants. */
import { type Declaration, Flag, type Term } from "../../facts/model";
import { childOfType, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { all, builtin, declared, either, instance, unknown } from "../../facts/terms";
import { declareProperty, publishInLowerCase, readAttributes, readFunction, readHooks } from "./functions";
import { namespaceScope, traitUsersScope } from "./namespaces";
import { type DocTag, readDocType, readTemplates, readType, variableOf, withTags } from "./types";
import { lastSegment, methodOf, type PhpWalker } from "./walker";

export const isName = ({ type }: SyntaxNode): boolean =>
  type === "name" || type === "qualified_name" || type === "relative_name";

/** Reads the names of a clause such as `extends`. A tag such as `@extends Box<Egg>` gives the type arguments. */
function readSupertypes(walker: PhpWalker, clause: SyntaxNode | undefined, tags: readonly DocTag[]): Term[] {
  return partsOf(clause)
    .filter(isName)
    .map((name) => {
      const token = lastSegment(name);
      const type = walker.facts.site("implements", token, walker.named("class", name.text));
      const generic = tags.find(
        ({ tag, text }) => /^(template-)?(extends|implements|use)$/.test(tag) && text.startsWith(`${name.text}<`),
      );
      const documented = readDocType(walker, generic);
      return documented.op === "instance" ? documented : instance(type);
    });
}

/** `A::open insteadof B` and `B::open as force` each give the class a name that stands for one trait's method. */
function readTraitRule(walker: PhpWalker, rule: SyntaxNode, traits: readonly Term[]): void {
  const [subject, ...rest] = partsOf(rule);
  const [trait, method = subject] = subject?.type === "name" ? [] : partsOf(subject);
  if (!method) return;
  const type = methodOf(trait ? instance(walker.mentionClass(trait)) : all(traits), method.text);
  walker.facts.site("references", method, type);
  const isChoice = rule.type === "use_instead_of_clause";
  if (isChoice) for (const loser of rest.filter(isName)) walker.mentionClass(loser);
  const name = isChoice ? method : rest.find(isName);
  if (name) publishInLowerCase(walker, walker.facts.declare("alias", name, rule, { type }));
}

function readTraitUse(walker: PhpWalker, node: SyntaxNode, tags: readonly DocTag[]): Term[] {
  const { facts } = walker;
  const traits = readSupertypes(walker, node, tags);
  for (const trait of traits) {
    const name = trait.operands[0]?.name;
    if (name) facts.publish(facts.owner, [traitUsersScope, name.toLowerCase()]);
  }
  for (const rule of partsOf(childOfType(node, "use_list"))) readTraitRule(walker, rule, traits);
  return traits;
}

function readProperties(walker: PhpWalker, node: SyntaxNode, tags: readonly DocTag[]): void {
  for (const element of partsOf(node).filter(({ type }) => type === "property_element")) {
    const name = element.child("name");
    if (!name) continue;
    const property = declareProperty(walker, name, node, hasChild(node, "static_modifier") ? Flag.static : 0);
    walker.facts.inBody(property, () => {
      readAttributes(walker, node, property);
      const tag = tags.find((one) => one.tag === "var");
      property.type = readType(walker, node.child("type"), tag);
      const initial = walker.read(element.child("default_value"));
      if (tag || node.child("type")) return;
      const values = element.child("default_value") ? [initial] : [];
      walker.class?.untyped.set(property.name, { declaration: property, values });
    });
    readHooks(walker, node, property);
  }
}

/** Reads `const A = 1, B = 2;`, in a class or in a namespace. */
export function readConstants(walker: PhpWalker, node: SyntaxNode): void {
  const { facts } = walker;
  for (const element of partsOf(node).filter(({ type }) => type === "const_element")) {
    const [name, value] = partsOf(element);
    if (!name) continue;
    const constant = walker.class
      ? facts.declare("field", name, node, { flags: Flag.static })
      : facts.declare("variable", name, node, { scope: namespaceScope("const", walker.namespace) });
    constant.type = facts.inBody(constant, () => either(readType(walker, node.child("type")), walker.read(value)));
  }
}

function readEnumCase(walker: PhpWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const type = instance(declared(facts.owner));
  const constant = facts.declare("field", node.child("name") ?? "", node, { type, flags: Flag.static });
  facts.inBody(constant, () => {
    readAttributes(walker, node, constant);
    walker.read(node.child("value"));
  });
}

/** `@property Door $door` types what `__get` returns. It is no symbol, and a property that is written comes first. */
function readMagicProperties(walker: PhpWalker, node: SyntaxNode, tags: readonly DocTag[]): void {
  for (const tag of tags) {
    const text = /^property(-read)?$/.test(tag.tag) ? variableOf(tag.text) : undefined;
    if (!text) continue;
    const property = declareProperty(walker, { text, startLine: tag.startLine }, node, Flag.hidden | Flag.optional);
    property.type = readDocType(walker, tag);
  }
}

const isProperty = ([{ type }]: [SyntaxNode, DocTag[]]) => type === "property_declaration";

function readMembers(walker: PhpWalker, declaration: Declaration, node: SyntaxNode, tags: readonly DocTag[]): void {
  const outer = walker.class;
  const context = { declaration, parent: unknown, untyped: new Map() };
  walker.class = context;
  readAttributes(walker, node, declaration);
  readTemplates(walker, tags, node);
  const extended = readSupertypes(walker, childOfType(node, "base_clause"), tags);
  const implemented = readSupertypes(walker, childOfType(node, "class_interface_clause"), tags);
  if (declaration.kind === "enum") implemented.push(builtin("BackedEnum", instance(declared(declaration))));
  context.parent = extended[0] ?? unknown;
  const traits: Term[] = [];
  const members = [...withTags(node.child("body")?.children ?? [])];
  // Properties are read first, so that a method above one can still tell what is assigned to it.
  for (const [member, memberTags] of members.filter(isProperty)) readProperties(walker, member, memberTags);
  for (const [member, memberTags] of members) {
    if (member.type === "method_declaration") readFunction(walker, member, memberTags);
    else if (member.type === "use_declaration") traits.push(...readTraitUse(walker, member, memberTags));
    else if (member.type === "enum_case") readEnumCase(walker, member);
    else if (member.type !== "property_declaration") walker.read(member);
  }
  readMagicProperties(walker, node, tags);
  // A trait's method hides the one that the class inherits.
  declaration.bases = [...traits, ...extended, ...implemented];
  walker.class = outer;
}

export function readClass(walker: PhpWalker, node: SyntaxNode, tags: readonly DocTag[]): void {
  const kind =
    node.type === "interface_declaration" ? "interface" : node.type === "enum_declaration" ? "enum" : "class";
  const scope = namespaceScope("class", walker.namespace);
  const declaration = walker.facts.declare(kind, node.child("name") ?? "", node, { scope });
  // The graph has no kind for a trait, so it is a class with this mark.
  if (node.type === "trait_declaration") declaration.shape = "trait";
  publishInLowerCase(walker, declaration);
  walker.facts.inMembers(declaration, () => readMembers(walker, declaration, node, tags));
}

export function readAnonymousClass(walker: PhpWalker, node: SyntaxNode): Term {
  const { facts } = walker;
  walker.read(childOfType(node, "arguments"));
  const declaration = facts.declare("class", "class@anonymous", node, { scope: facts.owner.id });
  facts.inMembers(declaration, () => readMembers(walker, declaration, node, []));
  facts.call({ text: "class", startLine: node.startLine }, declared(declaration), [], walker.read);
  return instance(declared(declaration));
}
