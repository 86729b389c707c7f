import type { DeclareOptions, Token } from "../../facts/builder";
import { type Declaration, Flag, type Term } from "../../facts/model";
import { childOfType, fieldsOf, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { all, builtin, classOf, declared, instance, member, self, superOf, unknown } from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import { declareFunction, isFunctionNode, unwrapped } from "./functions";
import { keyOf } from "./patterns";
import type { ScriptWalker } from "./script";
import { documentedType, readTypeArguments, readTypeParameters } from "./types";

function nameOf(walker: ScriptWalker, node: SyntaxNode): Token | undefined {
  const key = node.child("name") ?? node.child("property") ?? node.child("key");
  if (key?.type === "computed_property_name") walker.read(firstPart(key));
  const text = keyOf(key);
  return key && { text: text ?? key.text, startLine: key.startLine };
}

/** The type that a supertype, or the context of a literal, gives a member. */
const inheritedType = ({ bases }: Declaration, name: string) =>
  bases.length > 0 ? member(all(bases), name) : undefined;

/** Notes the decorators of a declaration, through which a framework may call it. */
function noteDecorators({ facts }: ScriptWalker, declaration: Declaration, decorators: readonly SyntaxNode[]): void {
  for (const decorator of decorators) {
    const text = /^@([\w$.]+)/.exec(decorator.text)?.[1] ?? "";
    const [head = "", ...rest] = text.split(".");
    const callee = rest.reduce((owner, name) => member(owner, name), facts.name(head));
    facts.annotate(declaration, { text, startLine: decorator.startLine }, callee);
  }
}

function overridingFlagsOf(node: SyntaxNode, name: string): number {
  if (hasChild(node, "override_modifier")) return Flag.overrides;
  const isPrivate = name.startsWith("#") || childOfType(node, "accessibility_modifier")?.text === "private";
  return isPrivate ? Flag.internal : 0;
}

function readMethod(walker: ScriptWalker, node: SyntaxNode, owner: Declaration): Declaration {
  const name = nameOf(walker, node) ?? {
    text: node.type === "call_signature" ? "@call" : "@new",
    startLine: node.startLine,
  };
  const isStatic = hasChild(node, "static");
  const isAccessor = hasChild(node, "get") || hasChild(node, "set");
  const flags =
    (isStatic ? Flag.static : 0) |
    (isAccessor ? Flag.getter : 0) |
    (name.text[0] === "@" ? Flag.hidden : 0) |
    (hasChild(node, "set") ? Flag.setter : 0) |
    overridingFlagsOf(node, name.text);
  walker.readAll(fieldsOf(node, "decorator"));
  return declareFunction(
    walker,
    name.text === "constructor" && owner.kind === "class" ? "constructor" : "method",
    name,
    node,
    {
      flags,
      self: isStatic ? classOf(self(owner)) : self(owner),
      wanted: owner.kind === "object" ? inheritedType(owner, name.text) : undefined,
    },
  );
}

/** A property with a value: a method if that is a function, another name if it is a name, and otherwise a field. */
export function declareProperty(
  walker: ScriptWalker,
  name: Token,
  node: SyntaxNode,
  value: SyntaxNode | undefined,
  options: DeclareOptions & { wanted?: Term; self?: Term },
): Declaration {
  const { facts } = walker;
  const inner = unwrapped(value);
  if (isFunctionNode(inner)) {
    const kind = options.scope === walker.exports ? "function" : "method";
    return declareFunction(walker, kind, name, inner, { ...options, span: node });
  }
  const isFixed = ((options.flags ?? 0) & Flag.constant) !== 0;
  if (isFixed && (value?.type === "identifier" || value?.type === "shorthand_property_identifier")) {
    return facts.declare("alias", name, node, { ...options, type: walker.mention(value) });
  }
  // The fields of literals inside functions are too many, and too short-lived, to be symbols.
  const isPassing = facts.owner.kind === "object" && facts.enclosing(({ kind }) => /function|method|constr/.test(kind));
  const flags = (options.flags ?? 0) | (isPassing || walker.argumentDepth > 0 ? Flag.hidden : 0);
  const field = facts.declare(options.scope === walker.exports ? "variable" : "field", name, node, {
    ...options,
    flags,
  });
  const initial = facts.inBody(field, () => walker.read(value, options.type ?? options.wanted));
  field.type ??= initial;
  return field;
}

function readField(walker: ScriptWalker, node: SyntaxNode, owner: Declaration): void {
  const name = nameOf(walker, node);
  if (!name) return;
  for (const decorator of fieldsOf(node, "decorator")) walker.read(decorator);
  const isStatic = hasChild(node, "static");
  const flags = (isStatic ? Flag.static : 0) | overridingFlagsOf(node, name.text);
  const annotation = node.child("type");
  const written = firstPart(annotation);
  if (written?.type === "function_type" && node.type === "property_signature") {
    declareFunction(walker, "method", name, written, { span: node });
    return;
  }
  const type = annotation
    ? walker.read(annotation)
    : documentedType(walker, /@type\s+{([^}]+)}/.exec(walker.docOf(node))?.[1]);
  const inside = isStatic ? classOf(self(owner)) : self(owner);
  const field = walker.withSelf(inside, () =>
    declareProperty(walker, name, node, node.child("value"), { flags, type, wanted: type }),
  );
  noteDecorators(walker, field, fieldsOf(node, "decorator"));
}

function readMembers(walker: ScriptWalker, owner: Declaration, body: SyntaxNode | undefined): void {
  const parts = partsOf(body);
  // TypeScript's grammar puts a method's decorators before it, and JavaScript's inside it.
  const decorators: SyntaxNode[] = [];
  for (const part of parts) {
    if (part.type === "decorator") decorators.push(part);
    if (/^(method_definition|(abstract_)?method_signature|call_signature)$/.test(part.type))
      noteDecorators(walker, readMethod(walker, part, owner), [
        ...decorators.splice(0),
        ...fieldsOf(part, "decorator"),
      ]);
    else if (/^((public_)?field_definition|property_signature)$/.test(part.type)) readField(walker, part, owner);
    else if (part.type === "index_signature") {
      walker.read(childOfType(part, "mapped_type_clause"));
      walker.facts.declare("field", "@index", part, { type: walker.read(part.child("type")), flags: Flag.hidden });
    } else if (part.type === "construct_signature") readMethod(walker, part, owner);
    else walker.withSelf(classOf(self(owner)), () => walker.read(part));
  }
}

function readHeritage(walker: ScriptWalker, node: SyntaxNode): Term[] {
  const { facts } = walker;
  const clauses = partsOf(childOfType(node, "class_heritage") ?? childOfType(node, "extends_type_clause"));
  return clauses.flatMap((clause) => {
    if (clause.type === "implements_clause" || node.type === "interface_declaration") {
      const types = clause.type === "implements_clause" ? partsOf(clause) : [clause];
      return types.map((type) => facts.asSupertype(() => walker.read(type)));
    }
    const base = clause.type === "extends_clause" ? clause.child("value") : clause;
    return facts.asSupertype(() => instance(walker.read(base), readTypeArguments(walker, clause)));
  });
}

export function declareClass(
  walker: ScriptWalker,
  name: Token | undefined,
  node: SyntaxNode,
  scope?: DeclareOptions["scope"],
) {
  const { facts } = walker;
  const kind = node.type === "interface_declaration" ? "interface" : "class";
  const inner = name && walker.mergedScope(name.text);
  const type = facts.declare(kind, name ?? "(class)", node, { inner, scope });
  if (name && !facts.isLocal) walker.holders.set(name.text, type);
  const exported = node.parent?.type === "export_statement" ? node.parent : undefined;
  noteDecorators(walker, type, [...fieldsOf(exported, "decorator"), ...fieldsOf(node, "decorator")]);
  facts.inMembers(type, () => {
    for (const decorator of fieldsOf(node, "decorator")) walker.read(decorator);
    type.typeParameters = readTypeParameters(walker, node);
    type.bases = readHeritage(walker, node);
    walker.withSelf(self(type), () => readMembers(walker, type, node.child("body")), superOf(type));
    walker.declareAssignedFields(type);
  });
  return declared(type);
}

function readObject(walker: ScriptWalker, node: SyntaxNode, wanted?: Term, holder?: string): Term {
  const { facts } = walker;
  const object = facts.declare("object", "", node);
  if (holder) walker.holders.set(holder, object);
  const spreads: Term[] = [];
  object.bases = wanted && wanted !== unknown ? [wanted] : [];
  const [contract] = object.bases;
  const isMethod = (part: SyntaxNode) => part.type === "method_definition" || isFunctionNode(part.child("value"));
  if (contract && (holder || partsOf(node).some(isMethod))) {
    facts.site("implements", { text: "", startLine: node.startLine }, contract, "implicit");
  }
  facts.inMembers(object, () => {
    for (const part of partsOf(node)) {
      const name = part.type === "pair" ? nameOf(walker, part) : part;
      if (part.type === "method_definition") readMethod(walker, part, object);
      else if (part.type === "spread_element") spreads.unshift(walker.read(firstPart(part)));
      else if (name && !part.isError) {
        const options = { flags: Flag.constant, wanted: inheritedType(object, name.text), self: self(object) };
        if (options.wanted && !isMethod(part)) facts.site("references", name, options.wanted, "key");
        declareProperty(walker, name, part, part.child("value") ?? part, options);
      }
    }
  });
  object.bases = [...spreads, ...object.bases];
  return declared(object);
}

/** Reads the initial value of a top-level variable, so that members which are assigned to it later are found. */
export const readHeldValue = (walker: ScriptWalker, name: string, node: SyntaxNode | undefined, wanted?: Term): Term =>
  node?.type === "object" ? readObject(walker, node, wanted, name) : walker.read(node, wanted);

function readTypeAlias(walker: ScriptWalker, node: SyntaxNode): Term {
  const { facts } = walker;
  const value = node.child("value");
  const alias = facts.declare("type", node.child("name") ?? "", node, {
    body: value?.type === "object_type" ? value : undefined,
  });
  facts.inMembers(alias, () => {
    alias.typeParameters = readTypeParameters(walker, node);
    if (value?.type === "object_type") readMembers(walker, alias, value);
    else alias.type = walker.read(value);
  });
  return declared(alias);
}

/** An unnamed type has no type arguments of its own, so it takes on those that are in scope. */
function readObjectType(walker: ScriptWalker, node: SyntaxNode): Term {
  const { facts } = walker;
  const generic = facts.enclosing(({ typeParameters }) => typeParameters.length > 0);
  const object = facts.declare("object", "", node);
  object.typeParameters = generic?.typeParameters ?? [];
  facts.inMembers(object, () => readMembers(walker, object, node));
  return declared(object);
}

function readEnum(walker: ScriptWalker, node: SyntaxNode): Term {
  const { facts } = walker;
  const type = facts.declare("enum", node.child("name") ?? "", node);
  facts.inMembers(type, () => {
    for (const part of partsOf(node.child("body"))) {
      facts.declare("field", part.child("name") ?? part, part, { type: builtin("number"), flags: Flag.static });
      walker.read(part.child("value"));
    }
  });
  return declared(type);
}

function readNamespace(walker: ScriptWalker, node: SyntaxNode): Term {
  const name = node.child("name");
  if (!name) return unknown;
  const namespace = walker.facts.declare("module", name, node, { inner: walker.mergedScope(name.text) });
  walker.facts.inMembers(namespace, () => walker.readChildren(node.child("body")));
  return declared(namespace);
}

export const classReaders: Readers<ScriptWalker> = {
  ...forTypes<ScriptWalker>("class_declaration abstract_class_declaration interface_declaration", (walker, node) =>
    declareClass(walker, node.child("name"), node),
  ),
  class: (walker, node) => walker.facts.locals.inBlock(() => declareClass(walker, node.child("name"), node)),
  object: readObject,
  object_type: readObjectType,
  type_alias_declaration: readTypeAlias,
  enum_declaration: readEnum,
  ...forTypes("internal_module module", readNamespace),
};
