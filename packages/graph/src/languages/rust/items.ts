import { type Declaration, extensionScope, Flag, Space } from "../../facts/model";
import { childOfType, fieldsOf, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, instance, member, unknown } from "../../facts/terms";
import { forTypes, type Readers, skip } from "../../facts/walker";
import { bindPattern } from "./patterns";
import { publishTraitMethod } from "./traits";
import { boundsIn, lastNameIn, readGenerics } from "./types";
import type { RustWalker } from "./walker";

/** The attributes that do not hand a function to anyone. Any other is a procedural macro, or exports the function. */
const inertAttribute =
  /^(cfg|cfg_attr|inline|cold|doc|allow|expect|warn|deny|forbid|must_use|deprecated|track_caller|target_feature|test|bench|ignore|should_panic|(rustfmt|clippy)::\w+|(tracing::)?instrument)$/;

function readFunction(walker: RustWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const body = node.child("body");
  const isMethod = facts.owner.kind === "extension" || facts.owner.kind === "interface";
  const declaration = walker.declareItem(isMethod ? "method" : "function", node.child("name") ?? "", node, {
    flags: body ? 0 : Flag.bodiless,
  });
  if (
    /^([iu](8|16|32|64|128|size)|f32|f64|char|str|bool)$/.test(facts.owner.name) &&
    facts.owner.kind === "extension"
  ) {
    facts.publish(declaration, [extensionScope(facts.family, ""), declaration.name]);
  }
  publishTraitMethod(walker, declaration, node);
  for (const { text, startLine } of walker.attributesOf(node)) {
    const name = /^#\[(?:unsafe\()?([\w:]+)/.exec(text)?.[1];
    if (name && !inertAttribute.test(name))
      facts.annotate(declaration, { text: name, startLine }, member(unknown, name));
  }
  facts.inBody(declaration, () => {
    readGenerics(walker, node);
    for (const parameter of partsOf(node.child("parameters")).filter(({ type }) => type.endsWith("parameter"))) {
      const pattern = parameter.child("pattern");
      const type = parameter.type === "self_parameter" ? walker.self : walker.read(parameter.child("type"));
      if (pattern && pattern.type !== "self") {
        declaration.parameters = [...declaration.parameters, type];
        bindPattern(walker, pattern, type);
      } else {
        declaration.flags |= Flag.explicitSelf;
        facts.locals.variable("self", type);
      }
    }
    declaration.required = declaration.parameters.length;
    const result = node.child("return_type") ? walker.read(node.child("return_type")) : builtin("()");
    declaration.type = hasChild(childOfType(node, "function_modifiers"), "async") ? builtin("Future", result) : result;
    walker.returnsOf(result, () => walker.read(body, result));
  });
}

function readFields(walker: RustWalker, body: SyntaxNode | undefined): void {
  const { facts } = walker;
  for (const [at, type] of fieldsOf(body, "type").entries()) {
    facts.declare("field", `${at}`, type, { type: walker.read(type), flags: Flag.hidden });
  }
  for (const field of partsOf(body).filter(({ type }) => type === "field_declaration")) {
    facts.declare("field", field.child("name") ?? "", field, { type: walker.read(field.child("type")) });
  }
}

function readVariants(walker: RustWalker, body: SyntaxNode | undefined): void {
  const { facts } = walker;
  for (const node of partsOf(body).filter(({ type }) => type === "enum_variant")) {
    const [name = "", fields] = [node.child("name"), node.child("body")];
    if (!fields) facts.declare("field", name, node, { type: walker.self, flags: Flag.static });
    else facts.inMembers(facts.declare("class", name, node, { flags: Flag.variant }), () => readFields(walker, fields));
    walker.read(node.child("value"));
  }
}

/** The `pin_project` macros give a type methods whose results have the same fields as the type itself. */
function declareProjections(walker: RustWalker, node: SyntaxNode): void {
  const hasAttribute = walker.attributesOf(node).some(({ text }) => /^#\[(\w+::)?pin_project\b/.test(text));
  if (!hasAttribute && !walker.isInMacro("pin_project", node)) return;
  for (const name of ["project", "project_ref"]) {
    walker.facts.declare("method", name, node, { type: walker.self, flags: Flag.hidden });
  }
}

function readType(walker: RustWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const kind = node.type === "enum_item" ? "enum" : node.type === "trait_item" ? "interface" : "class";
  const type = walker.declareItem(kind, node.child("name") ?? "", node);
  const body = node.child("body");
  facts.inMembers(type, () => {
    readGenerics(walker, node);
    declareProjections(walker, node);
    if (kind !== "interface") return (kind === "enum" ? readVariants : readFields)(walker, body);
    const supertraits = partsOf(node.child("bounds")).filter(
      ({ text }) => !/^('|\?|(Send|Sync|Sized)$)|Debug$/.test(text),
    );
    type.bases = supertraits.map((bound) => facts.asSupertype(() => walker.read(bound)));
    walker.readChildren(body);
  });
}

/** The name of the type to which an `impl` adds members. It is empty for a blanket `impl`, which serves every type. */
function targetName(node: SyntaxNode, target: SyntaxNode): string {
  const inner = /^(reference|pointer|dynamic)_type$/.test(target.type)
    ? (target.child("type") ?? target.child("trait"))
    : undefined;
  if (inner) return targetName(node, inner) || "&";
  if (target.type === "array_type") return "@Slice";
  const isParameter = partsOf(node.child("type_parameters")).some(
    (parameter) => (parameter.child("name") ?? parameter).text === target.text,
  );
  // `impl<T: Trait> Trait for Box<T>` only passes calls on, so they are better attributed to the trait.
  const forwards = /^(Box|Arc|Rc|Pin)<[A-Z]>$/.test(target.text);
  return isParameter ? "" : forwards ? "&" : lastNameIn(target).text.slice(0, 80);
}

function readImplementedTrait(walker: RustWalker, node: SyntaxNode, extension: Declaration, written: SyntaxNode): void {
  const { facts } = walker;
  let trait = facts.asSupertype(() => walker.read(written));
  // The library describes `Iterator` and `Deref` with their associated type as an argument.
  const associated = partsOf(node.child("body")).find(
    (item) => item.type === "type_item" && /^(Item|Target|Output)$/.test(item.child("name")?.text ?? ""),
  );
  if (associated && /^(Iterator|Deref|Future)$/.test(lastNameIn(written).text)) {
    trait = builtin(
      lastNameIn(written).text,
      instance(member(walker.self, associated.child("name")?.text ?? "", Space.type)),
    );
  } else if (/^(IntoIterator|\w+Iterator|AsRef|AsMut|Borrow|Into)$/.test(lastNameIn(written).text)) {
    extension.bases = [trait];
    return;
  }
  facts.extendWith(extension, trait);
  if (extension.name === "") walker.blanketTraits.add(lastNameIn(written).text);
}

function readImpl(walker: RustWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const [target, trait] = [node.child("type"), node.child("trait")];
  if (!target) return;
  const flags = walker.flagsOf(node);
  const extension = facts.extension(targetName(node, walker.aliased.get(target.text) ?? target), node);
  extension.flags = flags;
  facts.inMembers(extension, () => {
    readGenerics(walker, node);
    extension.type = walker.read(target);
    if (trait && !hasChild(node, "!")) readImplementedTrait(walker, node, extension, trait);
    walker.readChildren(node.child("body"));
  });
}

/** A trait that is implemented for every type offers its default methods to all of them. */
export function publishBlanketMethods({ facts, blanketTraits }: RustWalker): void {
  for (const method of facts.outline.declarations) {
    if (
      method.kind === "method" &&
      method.parent?.kind === "interface" &&
      blanketTraits.has(method.parent.name) &&
      !(method.flags & Flag.bodiless)
    ) {
      facts.publish(method, [extensionScope(facts.family, ""), method.name]);
    }
  }
}

export const itemReaders: Readers<RustWalker> = {
  attribute_item(walker, node) {
    walker.attributes = [...walker.attributesOf(node), node];
  },
  ...forTypes("function_item function_signature_item", readFunction),
  ...forTypes("struct_item union_item enum_item trait_item", readType),
  impl_item: readImpl,
  ...forTypes<RustWalker>("type_item associated_type", (walker, node) => {
    const alias = walker.declareItem("type", node.child("name") ?? "", node);
    const aliased = node.child("type");
    if (aliased && walker.facts.owner.kind !== "extension") walker.aliased.set(alias.name, aliased);
    walker.facts.inMembers(alias, () => {
      readGenerics(walker, node);
      if (node.type === "type_item") alias.type = walker.read(node.child("type"));
      else alias.bases = boundsIn(walker, node.child("bounds"));
    });
  }),
  ...forTypes<RustWalker>("const_item static_item", (walker, node) => {
    const isMember = walker.facts.owner.kind === "extension" || walker.facts.owner.kind === "interface";
    const constant = walker.declareItem(isMember ? "field" : "variable", node.child("name") ?? "", node);
    walker.facts.inBody(constant, () => {
      const type = walker.read(node.child("type"));
      const isPerThread = node.type === "static_item" && walker.isInMacro("thread_local", node);
      constant.type = isPerThread ? builtin("LocalKey", type) : type;
      walker.read(node.child("value"), type);
    });
  }),
  ...forTypes("inner_attribute_item line_comment block_comment lifetime label visibility_modifier", skip),
};
