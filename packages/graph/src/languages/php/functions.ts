/** Reads functions, methods, closures, and the properties that a constructor declares. */
import type { Token } from "../../facts/builder";
import { type Declaration, Flag, type Term } from "../../facts/model";
import { childOfType, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { either, parameterOf, signature, union, unknown } from "../../facts/terms";
import { callOperator } from "../../resolve/calls";
import { namespaceScope } from "./namespaces";
import { arrayOf, type DocTag, readTemplates, readType, tagFor } from "./types";
import { lastSegment, methodOf, type PhpWalker } from "./walker";

const maxInferredValues = 4;

/** The type of what has no written one: any of the values that it is given, if they are few. */
export function inferredFrom(values: readonly Term[]): Term {
  const objects = values.filter(({ op }) => op !== "none");
  return objects.length > maxInferredValues ? unknown : union(objects);
}

/** These speak only to PHP or to a checker. Nothing calls a declaration because of them. */
const inertAttribute =
  /^(Override|Deprecated|Attribute|ReturnTypeWillChange|AllowDynamicProperties|SensitiveParameter|NoDiscard|Pure)$/;

/** Reads the attributes of a declaration, through which a framework may call it. */
export function readAttributes(walker: PhpWalker, node: SyntaxNode, bearer?: Declaration): void {
  for (const attribute of partsOf(node.child("attributes")).flatMap(partsOf)) {
    const name = firstPart(attribute);
    if (!name) continue;
    const token = lastSegment(name);
    const type = walker.named("class", name.text);
    walker.facts.implicitCall(token, type);
    walker.facts.site("references", token, type);
    walker.read(attribute.child("parameters"));
    if (bearer && token.text === "Override") bearer.flags |= Flag.overrides;
    if (bearer && !inertAttribute.test(token.text)) walker.facts.annotate(bearer, token, type);
  }
}

/** Lets a class, a function or a method be found whatever the case in which it is written. */
export function publishInLowerCase(walker: PhpWalker, declaration: Declaration): void {
  const { name, scope, parent } = declaration;
  const key = name.toLowerCase();
  if (key !== name || scope === undefined) walker.facts.publish(declaration, [scope ?? parent?.inner ?? "", key]);
}

/** Declares a property of the class that is being read. Its name has no `$`, which is how most uses write it. */
export function declareProperty(walker: PhpWalker, variable: Token, node: SyntaxNode, flags = 0): Declaration {
  const { facts } = walker;
  const parent = walker.class?.declaration ?? facts.owner;
  const name = { text: variable.text.replace(/^&?\s*\$/, ""), startLine: variable.startLine };
  const property = facts.declare("field", name, node, { parent, flags, body: childOfType(node, "property_hook_list") });
  property.scope = undefined;
  facts.publish(property, [parent.inner, `$${name.text}`]);
  return property;
}

/** Reads the `get` and `set` hooks of a property, whose code counts as the property's. */
export function readHooks(walker: PhpWalker, node: SyntaxNode, property: Declaration): void {
  for (const hook of partsOf(childOfType(node, "property_hook_list"))) {
    walker.facts.inBody(property, () => {
      walker.facts.locals.variable("$value", property.type ?? unknown);
      readParameters(walker, hook, []);
      walker.returnsOf(undefined, () => walker.read(hook.child("body")));
    });
  }
}

function readParameters(walker: PhpWalker, owner: SyntaxNode, tags: readonly DocTag[], wanted?: Term): Term[] {
  return partsOf(owner.child("parameters")).map((node, at) => {
    const name = node.child("name");
    const variable = name?.text.replace(/^&\s*/, "") ?? "";
    readAttributes(walker, node);
    const written = readType(walker, node.child("type"), tagFor(tags, "param", variable));
    const type = either(written, parameterOf(wanted, at));
    walker.read(node.child("default_value"));
    walker.facts.locals.variable(variable, node.type === "variadic_parameter" ? arrayOf(type) : type);
    if (name && node.type === "property_promotion_parameter") {
      const property = declareProperty(walker, name, node);
      property.type = type;
      readHooks(walker, node, property);
    }
    return type;
  });
}

/** Reads the parameters and the body of any kind of function. */
function readCallable(walker: PhpWalker, node: SyntaxNode, tags: readonly DocTag[], wanted?: Term) {
  const parameters = readParameters(walker, node, tags, wanted);
  const returnTag = tags.find(({ tag }) => tag === "return");
  const written = readType(walker, node.child("return_type"), returnTag);
  const tested = walker.testedProperties;
  const returned = walker.returnsOf(written, () => {
    const value = walker.read(node.child("body"));
    if (node.type === "arrow_function") walker.result.returned.push(value);
  });
  walker.testedProperties = tested;
  const isInferred = !node.child("return_type") && !returnTag;
  return { parameters, result: isInferred ? inferredFrom(returned) : written };
}

export function readClosure(walker: PhpWalker, node: SyntaxNode, wanted?: Term): Term {
  const { result, parameters } = walker.facts.locals.inBlock(() => readCallable(walker, node, [], wanted));
  return signature(result, parameters);
}

function flagsOf(node: SyntaxNode): number {
  const isPrivate = childOfType(node, "visibility_modifier")?.text.toLowerCase() === "private";
  return (
    (hasChild(node, "static_modifier") ? Flag.static : 0) |
    (isPrivate ? Flag.final | Flag.internal : 0) |
    (node.child("body") ? 0 : Flag.bodiless)
  );
}

export function readFunction(walker: PhpWalker, node: SyntaxNode, tags: readonly DocTag[]): void {
  const { facts } = walker;
  const name = node.child("name");
  if (!name) return;
  const key = name.text.toLowerCase();
  const isMethod = node.type === "method_declaration";
  const declaration = isMethod
    ? facts.declare(key === "__construct" ? "constructor" : "method", name, node, { flags: flagsOf(node) })
    : facts.declare("function", name, node, { scope: namespaceScope("function", walker.namespace) });
  publishInLowerCase(walker, declaration);
  if (isMethod && key === "__invoke") facts.publish(declaration, [facts.owner.inner, callOperator]);
  facts.inBody(declaration, () => {
    readAttributes(walker, node, declaration);
    readTemplates(walker, tags, node);
    for (const { tag, text, startLine } of tags) {
      const [named] = (tag === "dataProvider" || tag === "depends" ? /^\w+/.exec(text) : undefined) ?? [];
      if (named) facts.site("references", { text: named, startLine }, methodOf(walker.thisValue, named), "implicit");
    }
    const { result, parameters } = readCallable(walker, node, tags);
    declaration.type = result;
    declaration.parameters = parameters;
  });
}
