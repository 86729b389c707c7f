/**
 * Declares the members that Lombok generates. They are no symbols: each stands for the field or the class that it comes
 * from, so `crate.getWeight()` is an edge to the field `weight`, and has that field's type.
 */
import type { FactsBuilder } from "../../facts/builder";
import { type Declaration, Flag, has, type Term } from "../../facts/model";
import { childOfType, fieldsOf, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { declared, instance, none, unknown } from "../../facts/terms";
import { annotationsOf } from "./annotations";

interface Field {
  declaration: Declaration;
  node: SyntaxNode;
  /** It is final or `@NonNull`, and has no initial value. */
  isRequired: boolean;
}

/** A class that is being given members. */
interface Host {
  facts: FactsBuilder;
  type: Declaration;
  node: SyntaxNode;
  members: readonly Declaration[];
}

const capitalised = (name: string) => name.charAt(0).toUpperCase() + name.slice(1);
const isFinal = (node: SyntaxNode) => hasChild(childOfType(node, "modifiers"), "final");
const typeOf = ({ declaration }: Field) => declaration.type ?? unknown;

/** Adds a method, or with no `result` a constructor. Lombok leaves out one that the class writes itself. */
function generate(
  host: Host,
  origin: Declaration,
  name: string,
  parameters: readonly Term[],
  result?: Term,
  flags = 0,
) {
  const isWritten = (one: Declaration) =>
    one.kind === "method" && one.name === name && one.parameters.length === parameters.length;
  if (host.members.some(isWritten)) return;
  const member = host.facts.declare(result ? "method" : "constructor", name, host.node, {
    parent: host.type,
    type: result,
    flags: flags | Flag.hidden | Flag.generated,
  });
  Object.assign(member, { bases: [declared(origin)], parameters, required: parameters.length });
  member.shape = parameters.map(() => "?").join();
}

function generateAccessors(host: Host, field: Field): void {
  const { declaration, node } = field;
  const [own, shared] = [annotationsOf(node), annotationsOf(host.node)];
  const flags = declaration.flags & Flag.static;
  const wants = (name: string, ...bundles: string[]) => {
    const annotation = own.get(name) ?? (flags ? undefined : shared.get(name));
    return annotation ? !/\bNONE\b/.test(annotation.text) : !flags && bundles.some((bundle) => shared.has(bundle));
  };
  const style = (own.get("Accessors") ?? shared.get("Accessors"))?.text ?? "";
  const isFluent = /fluent\s*=\s*true/.test(style);
  const isBoolean = node.child("type")?.text === "boolean";
  const stem = capitalised(isBoolean ? declaration.name.replace(/^is(?=[A-Z])/, "") : declaration.name);
  const named = (prefix: string) => (isFluent ? declaration.name : prefix + stem);
  const self = instance(declared(host.type));
  if (wants("Getter", "Data", "Value"))
    generate(host, declaration, named(isBoolean ? "is" : "get"), [], typeOf(field), flags);
  if (wants("Setter", "Data") && !isFinal(node)) {
    const isChained = isFluent || /chain\s*=\s*true/.test(style);
    generate(host, declaration, named("set"), [typeOf(field)], isChained ? self : none, flags);
  }
  if (wants("With")) generate(host, declaration, `with${stem}`, [typeOf(field)], self);
}

function generateBuilder(host: Host, fields: readonly Field[], annotation: SyntaxNode): void {
  const { facts, type, node, members } = host;
  const option = (key: string) => new RegExp(`\\b${key}\\s*=\\s*"(\\w+)"`).exec(annotation.text)?.[1];
  const name = option("builderClassName") ?? `${type.name}Builder`;
  const builder =
    members.find((one) => one.kind === "class" && one.name === name) ??
    facts.declare("class", name, node, { parent: type, flags: Flag.hidden });
  const made = instance(declared(builder));
  const inner = {
    ...host,
    type: builder,
    members: facts.membersOf(builder),
  };
  const prefix = option("setterPrefix");
  for (const field of fields) {
    const { declaration } = field;
    generate(
      inner,
      declaration,
      prefix ? prefix + capitalised(declaration.name) : declaration.name,
      [typeOf(field)],
      made,
    );
  }
  generate(inner, type, option("buildMethodName") ?? "build", [], instance(declared(type)));
  generate(host, type, option("builderMethodName") ?? "builder", [], made, Flag.static);
  if (/toBuilder\s*=\s*true/.test(annotation.text)) generate(host, type, "toBuilder", [], made);
}

export function declareLombokMembers(facts: FactsBuilder, type: Declaration, node: SyntaxNode): void {
  const importsLombok = ({ type, text }: SyntaxNode) => type === "import_declaration" && /\slombok\./.test(text);
  let root = node;
  while (root.parent) root = root.parent;
  if (!root.children.some(importsLombok) && !node.text.includes("@lombok.")) return;
  const members = facts.membersOf(type);
  const host = { facts, type, node, members };
  const body = node.child("body");
  const fields = partsOf(childOfType(body, "enum_body_declarations") ?? body).flatMap((part) =>
    fieldsOf(part, "declarator").flatMap((declarator) => {
      const declaration = members.find(({ kind, name }) => kind === "field" && name === declarator.child("name")?.text);
      const isRequired = !declarator.child("value") && (isFinal(part) || annotationsOf(part).has("NonNull"));
      return declaration ? { declaration, node: part, isRequired } : [];
    }),
  );
  for (const field of fields) generateAccessors(host, field);
  const annotations = annotationsOf(node);
  const own = fields.filter(({ declaration }) => !has(declaration, Flag.static));
  const builder = annotations.get("Builder") ?? annotations.get("SuperBuilder");
  if (builder) generateBuilder(host, own, builder);
  const constructors = {
    NoArgsConstructor: [],
    RequiredArgsConstructor: own.filter(({ isRequired }) => isRequired),
    AllArgsConstructor: own,
  };
  for (const [name, taken] of Object.entries(constructors)) {
    if (annotations.has(name)) generate(host, type, type.name, taken.map(typeOf));
  }
}
