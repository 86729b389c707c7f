import type { DeclareOptions, Token } from "../../facts/builder";
import { type Declaration, type DeclarationKind, Flag, type Term } from "../../facts/model";
import { hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import {
  builtin,
  declared,
  either,
  none,
  parameterOf,
  resultOf,
  self as selfOf,
  signature,
  union,
  unknown,
} from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import { awaited } from "./expressions";
import { destructure } from "./patterns";
import type { ScriptWalker } from "./script";
import { documentedType, readTypeParameters } from "./types";

type Callable = Pick<Declaration, "parameters" | "typeParameters" | "required" | "flags"> & { type: Term };

export const isFunctionNode = (node: SyntaxNode | undefined): node is SyntaxNode & { isNamed: true } =>
  node?.type === "arrow_function" || node?.type === "function_expression" || node?.type === "generator_function";

/** Looks through parentheses and casts. */
export function unwrapped(node: SyntaxNode | undefined): SyntaxNode | undefined {
  const isWrapper = /^(parenthesized|as|satisfies)_expression$/.test(node?.type ?? "");
  return isWrapper ? unwrapped(partsOf(node)[0]) : node;
}

function readParameters(walker: ScriptWalker, node: SyntaxNode, wanted: Term | undefined, doc: string) {
  const lone = node.child("parameter");
  const shape = { parameters: [] as Term[], required: 0, flags: 0 };
  for (const parameter of lone ? [lone] : partsOf(node.child("parameters"))) {
    const pattern = parameter.child("pattern") ?? parameter;
    const annotation = parameter.child("type");
    if (pattern.type === "this") {
      walker.self = walker.read(annotation);
      continue;
    }
    for (const decorator of parameter.children) if (decorator.type === "decorator") walker.read(decorator);
    const name = (pattern.child("left") ?? pattern).text;
    const documented =
      doc && /^\w+$/.test(name) ? new RegExp(`@param\\s+{([^}]+)}\\s+\\[?${name}\\b(?!\\.)`).exec(doc) : null;
    const written = annotation ? walker.read(annotation) : documentedType(walker, documented?.[1]);
    const initial = walker.read(parameter.child("value"), written);
    const type = written ?? either(parameterOf(wanted, shape.parameters.length), initial);
    const isRest = pattern.type === "rest_pattern";
    destructure(walker, pattern, isRest && !written ? builtin("Array", unknown) : type, (token, value) =>
      walker.facts.locals.variable(token.text, value),
    );
    const isOptional = parameter.type === "optional_parameter" || pattern.type === "assignment_pattern";
    if (isRest) shape.flags |= Flag.variadic;
    else if (!isOptional && !parameter.child("value")) shape.required++;
    shape.parameters.push(isRest ? unknown : (written ?? unknown));
    if (hasChild(parameter, "accessibility_modifier") || hasChild(parameter, "readonly")) {
      walker.facts.declare("field", pattern, parameter, { type, parent: walker.facts.owner.parent });
    }
  }
  return shape;
}

const maxInferredReturns = 6;

/** Reads anything with parameters. `wanted` is the function type that the context expects. */
function readCallable(walker: ScriptWalker, node: SyntaxNode, wanted: Term | undefined): Callable {
  const doc = walker.isUntyped ? walker.docOf(node) : "";
  const typeParameters = readTypeParameters(walker, node);
  const shape = readParameters(walker, node, wanted, doc);
  const annotation = node.child("return_type") ?? node.child("type");
  const written = annotation ? walker.read(annotation) : documentedType(walker, /@returns?\s+{([^}]+)}/.exec(doc)?.[1]);
  const isAsync = hasChild(node, "async");
  const promised = written ?? (wanted && resultOf(wanted));
  const body = node.child("body");
  const returned = walker.returnsOf(promised && isAsync ? awaited(promised) : promised, () => {
    if (body?.type === "statement_block") walker.readChildren(body);
    else if (body) walker.result.returned.push(walker.read(body, walker.result.wanted));
  });
  let inferred = returned.length > maxInferredReturns || !body ? unknown : returned.length > 0 ? union(returned) : none;
  if (hasChild(node, "*")) inferred = builtin("Generator", unknown);
  else if (isAsync) inferred = builtin("Promise", awaited(inferred));
  return { ...shape, typeParameters, type: written ?? inferred };
}

export interface FunctionOptions extends DeclareOptions {
  /** The node whose lines the symbol spans, if it is more than the function. */
  span?: SyntaxNode;
  wanted?: Term;
  /** What `this` is inside, unless it is an arrow function. */
  self?: Term;
}

export function declareFunction(
  walker: ScriptWalker,
  kind: DeclarationKind,
  name: Token,
  node: SyntaxNode,
  options: FunctionOptions = {},
): Declaration {
  const { facts } = walker;
  const body = node.child("body");
  const declaration = facts.declare(kind, name, options.span ?? node, { ...options, body });
  if (kind === "function" && !facts.isLocal) walker.holders.set(name.text, declaration);
  const self = node.type === "arrow_function" ? walker.self : (options.self ?? constructedBy(declaration));
  facts.inBody(declaration, () => {
    const ownName = node.type === "function_expression" ? node.child("name") : undefined;
    if (ownName) facts.locals.bind(ownName.text, declared(declaration));
    const { flags, ...callable } = walker.withSelf(self, () => readCallable(walker, node, options.wanted));
    Object.assign(declaration, callable).flags |= flags | (body ? 0 : Flag.bodiless);
    if (declaration.type === none && self.op === "self" && self.declaration === declaration) declaration.type = self;
    walker.declareAssignedFields(declaration);
  });
  return declaration;
}

/** By convention, a function with a capital letter is called with `new`, and its `this` is what it makes. */
const constructedBy = (declaration: Declaration): Term =>
  /^[A-Z]/.test(declaration.name) ? selfOf(declaration) : unknown;

/** In `app[name] = function () {}`, `this` is the object that the function is put on. */
function receiverOf({ holders }: ScriptWalker, { parent }: SyntaxNode): Term {
  const owner = parent?.type === "assignment_expression" ? parent.child("left")?.child("object")?.text : undefined;
  const holder = owner && holders.get(owner.replace(/\.prototype$/, ""));
  return holder ? selfOf(holder) : unknown;
}

function readAnonymous(walker: ScriptWalker, node: SyntaxNode, wanted?: Term): Term {
  const name = node.child("name");
  return walker.facts.locals.inBlock(() => {
    if (name) {
      const declaration = declareFunction(walker, "function", name, node, { wanted });
      return walker.facts.site("references", name, declared(declaration));
    }
    const self =
      node.type === "function_expression" || node.type === "generator_function"
        ? receiverOf(walker, node)
        : walker.self;
    const { type, parameters } = walker.withSelf(self, () => readCallable(walker, node, wanted));
    return signature(type, parameters);
  });
}

export const functionReaders: Readers<ScriptWalker> = {
  ...forTypes("arrow_function function_expression generator_function function_type constructor_type", readAnonymous),
  ...forTypes<ScriptWalker>(
    "function_declaration generator_function_declaration function_signature",
    (walker, node) => {
      const name = node.child("name");
      return name && declared(declareFunction(walker, "function", name, node));
    },
  ),
  return_statement(walker, node) {
    const [value] = partsOf(node);
    if (value) walker.result.returned.push(walker.read(value, walker.result.wanted));
  },
};
