import { Flag, Space, type Term } from "../../facts/model";
import { childOfType, firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import { apply, builtin, declared, either, instance, member, moduleNamed, signature, unknown } from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import type { CWalker } from "./walker";

export const pointerTo = (type: Term): Term => builtin("@Pointer", type);

/** The last name in `a::b<T>::c`, without its template arguments. */
export function lastNameIn(node: SyntaxNode): SyntaxNode {
  const inner = /^(qualified_identifier|template_\w+)$/.test(node.type)
    ? node.child("name")
    : node.type === "dependent_name"
      ? firstPart(node)
      : undefined;
  return inner ? lastNameIn(inner) : node;
}

const readTemplateArguments = (walker: CWalker, node: SyntaxNode) => walker.readAll(partsOf(node.child("arguments")));

/** What a name denotes, qualified or not. Its qualifiers get edges; the last name is left to the caller. */
export function readName(walker: CWalker, node: SyntaxNode | undefined, space: Space, owner?: Term): Term {
  const { facts } = walker;
  if (!node) return unknown;
  if (node.type === "qualified_identifier") {
    const scope = node.child("scope");
    const qualifier = scope ? readName(walker, scope, Space.qualifier, owner) : moduleNamed("", facts.file);
    if (scope)
      facts.site(
        "references",
        lastNameIn(scope),
        qualifier.op === "apply" ? (qualifier.operands[0] ?? unknown) : qualifier,
      );
    return readName(walker, node.child("name"), space, qualifier);
  }
  if (node.type.startsWith("template_")) {
    return apply(readName(walker, node.child("name"), space, owner), readTemplateArguments(walker, node));
  }
  if (node.type === "dependent_name") return readName(walker, firstPart(node), space, owner);
  if (owner) return member(owner, node.text, space);
  return (space === Space.qualifier && facts.locals.current(node.text, Space.type)) || facts.name(node.text, space);
}

export function readNamedType(walker: CWalker, node: SyntaxNode): Term {
  const type = readName(walker, node, Space.type);
  walker.facts.site("references", lastNameIn(node), type.op === "apply" ? (type.operands[0] ?? unknown) : type);
  // A container's `iterator` is described as a field that holds one.
  return /iterator$/.test(lastNameIn(node).text) ? either(instance(type), type) : instance(type);
}

/** The type that a declaration starts with. `auto` has none. */
export function readBaseType(walker: CWalker, node: SyntaxNode | undefined): Term | undefined {
  if (!node || node.type === "placeholder_type_specifier") return undefined;
  return node.type === "qualified_identifier" ? readNamedType(walker, node) : walker.read(node);
}

export interface Declarator {
  name: SyntaxNode | undefined;
  type: Term;
  /** The declarator with the parameters, when it is a function that is declared. */
  callable: SyntaxNode | undefined;
}

const innerOf = (node: SyntaxNode) =>
  node.child("declarator") ??
  (/(reference|parenthesized|attributed|variadic)_declarator$/.test(node.type)
    ? partsOf(node).find(({ type }) => type !== "ms_call_modifier")
    : undefined);

/** Unwraps `*name[3]` or `(*name)(int)` from the outside in, building the type as it goes. */
export function readDeclarator(walker: CWalker, outermost: SyntaxNode | undefined, base: Term): Declarator {
  let [node, type] = [outermost, base];
  let callable: SyntaxNode | undefined;
  for (; node?.type.endsWith("declarator") && node.type !== "structured_binding_declarator"; node = innerOf(node)) {
    const isPointer = /(pointer|array)_declarator$/.test(node.type);
    if (isPointer && callable) type = signature(type, readParameterTypes(walker, callable));
    else if (isPointer) type = pointerTo(type);
    if (isPointer) callable = undefined;
    if (node.type.endsWith("function_declarator")) callable = node;
    walker.read(node.child("size"));
  }
  return { name: node, type, callable };
}

export const parametersOf = (callable: SyntaxNode | undefined): SyntaxNode[] =>
  partsOf(callable?.child("parameters")).filter(
    ({ type, text }) => type.endsWith("parameter_declaration") && text !== "void",
  );

/** Reads parameters, and binds their names in the current block. */
export function readParameters(walker: CWalker, callable: SyntaxNode | undefined): Term[] {
  return parametersOf(callable).map((parameter) => {
    const base = readBaseType(walker, parameter.child("type")) ?? unknown;
    const { name, type, callable: takes } = readDeclarator(walker, parameter.child("declarator"), base);
    walker.read(parameter.child("default_value"));
    const held = takes ? signature(type) : type;
    if (name) walker.facts.locals.variable(name.text, held);
    return held;
  });
}

const readParameterTypes = (walker: CWalker, callable: SyntaxNode) =>
  walker.facts.locals.inBlock(() => readParameters(walker, callable));

/** The parameter types as text, without names, qualifiers or defaults. */
export const shapeOf = (callable: SyntaxNode): string =>
  parametersOf(callable)
    .map(
      (parameter) =>
        `${parameter.child("type")?.text}${
          parameter
            .child("declarator")
            ?.text.replace(/\[.*?\]/g, "*")
            .replace(/[^*&]/g, "") ?? ""
        }`,
    )
    .join()
    .replace(/\w*::|\b(struct|enum|const|typename)\b|\s/g, "");

/** Runs `read` inside the qualifiers of a name such as `A::B::f`, which bring their members into scope. */
export function inQualifiers<Result>(walker: CWalker, name: SyntaxNode, node: SyntaxNode, read: () => Result): Result {
  const { facts } = walker;
  const [scope, rest] = [name.child("scope"), name.child("name")];
  if (name.type !== "qualified_identifier" || !rest) return read();
  if (!scope) return inQualifiers(walker, rest, node, read);
  const ownerName = lastNameIn(scope).text;
  const extension = facts.extension(ownerName, node, instance(facts.name(ownerName, Space.qualifier)));
  return facts.inMembers(extension, () => inQualifiers(walker, rest, node, read));
}

/** The name that `typedef struct { … } name` gives. */
function typedefName({ parent }: SyntaxNode): SyntaxNode | undefined {
  const declarator = parent?.type === "type_definition" ? parent.child("declarator") : undefined;
  return declarator?.type === "type_identifier" ? declarator : undefined;
}

function readRecordBody(walker: CWalker, node: SyntaxNode, name: SyntaxNode | undefined): Term {
  const { facts } = walker;
  const flags = walker.ambientFlags | (name?.type === "template_type" ? Flag.optional : 0);
  // C has no nested scopes: a struct inside a struct is as visible as its owner.
  const scope = walker.parsed.language === "c" && !facts.isLocal ? facts.file.inner : undefined;
  const type = name
    ? facts.declare("class", lastNameIn(name), node, { flags, scope })
    : facts.declare("object", "", node);
  const outer = facts.owner;
  facts.inMembers(type, () => {
    walker.adoptTemplateParameters();
    const bases = partsOf(childOfType(node, "base_class_clause")).filter((base) => /type|identifier/.test(base.type));
    type.bases = facts.outsideOwner(() => bases.map((base) => facts.asSupertype(() => readNamedType(walker, base))));
    walker.readChildren(node.child("body"));
  });
  const isBare = !name && node.parent?.type === "field_declaration" && !node.parent.child("declarator");
  if (isBare) outer.bases = [...outer.bases, declared(type)];
  return name ? instance(declared(type)) : declared(type);
}

function readRecord(walker: CWalker, node: SyntaxNode): Term {
  const name = node.child("name") ?? typedefName(node);
  if (node.child("body"))
    return name
      ? inQualifiers(walker, name, node, () => readRecordBody(walker, node, name))
      : readRecordBody(walker, node, name);
  if (!name) return unknown;
  const isForward =
    name.type === "type_identifier" &&
    !node.parent?.child("declarator") &&
    !/parameter|descriptor/.test(node.parent?.type ?? "");
  if (!isForward) return readNamedType(walker, name);
  walker.facts.declare("class", name, node, { flags: Flag.bodiless | Flag.hidden | walker.ambientFlags });
  return unknown;
}

function readEnum(walker: CWalker, node: SyntaxNode): Term {
  const { facts } = walker;
  const [name, body] = [node.child("name") ?? typedefName(node), node.child("body")];
  if (!body) return name ? readNamedType(walker, name) : unknown;
  const declaration = name && facts.declare("enum", lastNameIn(name), node, { flags: walker.ambientFlags });
  const type = declaration ? instance(declared(declaration)) : builtin("int");
  const isScoped = /^enum\s+(class|struct)/.test(node.text);
  const enumerators = partsOf(body).flatMap((part) => (part.type.startsWith("preproc") ? partsOf(part) : [part]));
  for (const enumerator of enumerators.filter((part) => part.type === "enumerator")) {
    const constant = facts.declare("variable", enumerator.child("name") ?? "", enumerator, {
      type,
      parent: isScoped ? declaration : undefined,
    });
    if (declaration && !isScoped) facts.publish(constant, [declaration.inner, constant.name]);
    walker.read(enumerator.child("value"));
  }
  return type;
}

export const typeReaders: Readers<CWalker> = {
  ...forTypes("type_identifier template_type", readNamedType),
  primitive_type: (_, { text }) => builtin(text),
  sized_type_specifier: (_, { text }) =>
    builtin(/char|double|long|short|unsigned/.exec(text.replace(/^unsigned /, ""))?.[0] ?? "unsigned"),
  type_descriptor(walker, node) {
    const { type, callable } = readDeclarator(
      walker,
      node.child("declarator"),
      readBaseType(walker, node.child("type")) ?? unknown,
    );
    return callable ? signature(type, readParameterTypes(walker, callable)) : type;
  },
  dependent_type: (walker, node) => readBaseType(walker, firstPart(node)),
  decltype: (walker, node) => walker.read(firstPart(node)),
  ...forTypes("struct_specifier class_specifier union_specifier", readRecord),
  enum_specifier: readEnum,
};
