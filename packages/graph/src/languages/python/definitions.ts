import { type Declaration, Flag, methodSetName, Space, type Term } from "../../facts/model";
import { fieldsOf, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, classOf, declared, none, parameterOf, self, signature, union, unknown } from "../../facts/terms";
import type { Readers } from "../../facts/walker";
import { callOperator } from "../../resolve/calls";
import { shapesScope } from "../../resolve/contracts";
import { readAnnotation } from "./annotations";
import { readCallee } from "./expressions";
import { publishFixture, readFixture, takesFixtures } from "./fixtures";
import type { PythonWalker } from "./walker";

const maxInferredReturns = 6;

const decoratorsOf = (node: SyntaxNode) =>
  node.parent?.type === "decorated_definition" ? partsOf(node.parent).filter(({ type }) => type === "decorator") : [];

function readDecorators(walker: PythonWalker, decorators: readonly SyntaxNode[], target: Declaration): void {
  walker.facts.inBody(target, () => {
    for (const decorator of decorators) {
      const expression = firstPart(decorator);
      const isCall = expression?.type === "call";
      const [callee, token] = isCall ? [walker.read(expression).operands[0]] : readCallee(walker, expression);
      if (!callee) continue;
      if (!isCall) walker.facts.call(token, callee, [], walker.read);
      if (inertDecorator.test(decorator.text)) continue;
      const text = (expression?.child("function") ?? expression)?.text ?? "";
      walker.facts.annotate(target, { text, startLine: decorator.startLine }, callee);
    }
  });
  // A decorator is handed the function, and may register it to be called from elsewhere.
  const isHandedOver = decorators.some(({ text }) => !inertDecorator.test(text));
  const [first] = decorators;
  if (first && isHandedOver && target.kind !== "class") {
    walker.facts.site("references", { text: target.name, startLine: first.startLine }, declared(target));
  }
}

const inertDecorator =
  /^@(\w+\.)*(\w*property|setter|deleter|staticmethod|classmethod|abstractmethod|overload|override|final|wraps|\w*cache|\w*contextmanager|mark|fixture|dataclass|runtime_checkable)\b/;

function flagsOf(decorators: readonly SyntaxNode[]): number {
  const isNamed = (pattern: RegExp) => decorators.some(({ text }) => pattern.test(text));
  return (
    (isNamed(/^@([\w.]*(property|reify)|\w+\.(setter|deleter))\s*$/) ? Flag.getter : 0) |
    (isNamed(/^@[\w.]+\.setter\s*$/) ? Flag.setter : 0) |
    (isNamed(/^@[\w.]+\.deleter\s*$/) ? Flag.deleter : 0) |
    (isNamed(/^@(\w+\.)?override\b/) ? Flag.overrides : 0) |
    (isNamed(/^@(static|class)method/) ? Flag.static : 0) |
    (isNamed(/^@(\w+\.)?overload\b/) ? Flag.bodiless : 0)
  );
}

/** What only a type checker sees describes a function that is defined elsewhere. */
function isForCheckerOnly(node: SyntaxNode): boolean {
  const block = node.parent?.type === "decorated_definition" ? node.parent.parent : node.parent;
  return block?.field === "consequence" && /\bTYPE_CHECKING\b/.test(block.parent?.child("condition")?.text ?? "");
}

function readTypeParameters(walker: PythonWalker, node: SyntaxNode): Term[] {
  return partsOf(node.child("type_parameters")).map((parameter) => {
    const [name, bound] =
      firstPart(parameter)?.type === "constrained_type" ? partsOf(firstPart(parameter)) : [parameter];
    const declaration = walker.facts.declare("typeParameter", name ?? "", parameter);
    if (bound) declaration.bases = [readAnnotation(walker, bound)];
    return declared(declaration);
  });
}

interface Parameter {
  name: string;
  type: Term;
  isOptional: boolean;
  stars: number;
}

function readParameters(walker: PythonWalker, node: SyntaxNode, areFixtures = false): Parameter[] {
  return partsOf(node.child("parameters")).flatMap((parameter) => {
    const written = (parameter.child("name") ?? firstPart(parameter) ?? parameter).text;
    if (parameter.type.endsWith("separator")) return [];
    const stars = /^\**/.exec(parameter.text)?.[0].length ?? 0;
    const annotation = parameter.child("type");
    const injected = areFixtures
      ? readFixture(walker.facts, { text: written, startLine: parameter.startLine })
      : unknown;
    const type = annotation ? readAnnotation(walker, annotation) : injected;
    const initial = parameter.child("value");
    walker.read(initial);
    return { name: written.replace(/^\*+/, ""), type, isOptional: initial !== undefined, stars };
  });
}

function bindParameters({ facts, frame }: PythonWalker, parameters: readonly Parameter[]): void {
  for (const { name, type, stars } of parameters) {
    const held = stars === 0 ? type : stars === 1 ? builtin("tuple", type) : builtin("dict", builtin("str"), type);
    facts.locals.variable(name, held);
    frame.annotations.set(name, held);
  }
}

function readFunctionBody(walker: PythonWalker, node: SyntaxNode, declaration: Declaration, isStatic: boolean): void {
  const owner = declaration.kind === "function" ? undefined : declaration.parent;
  declaration.typeParameters = readTypeParameters(walker, node);
  const parameters = readParameters(walker, node, takesFixtures(declaration));
  const annotation = node.child("return_type");
  const written = annotation && readAnnotation(walker, annotation);
  const receiver = owner && !isStatic && parameters[0]?.stars === 0 ? parameters.shift() : undefined;
  const isOfClass = (declaration.flags & Flag.static) !== 0 || /^__(new|init_subclass)__$/.test(declaration.name);
  if (owner) walker.method = { owner, receiver: isOfClass ? undefined : receiver?.name };
  if (owner && receiver) {
    if (isOfClass) walker.facts.locals.bind(receiver.name, classOf(self(owner)));
    else walker.facts.locals.variable(receiver.name, self(owner));
    if (!isOfClass) declaration.flags |= Flag.explicitSelf;
  }
  bindParameters(walker, parameters);
  declaration.parameters = parameters.map(({ type }) => type);
  declaration.required = parameters.filter(({ isOptional, stars }) => !isOptional && stars === 0).length;
  if (parameters.some(({ stars }) => stars > 0)) declaration.flags |= Flag.variadic;
  const returned = walker.returnsOf(undefined, () => walker.read(node.child("body")));
  const yielded = returned.filter(({ op, name }) => op === "builtin" && name === "@Yield");
  const values = yielded.length > 0 ? yielded.map(({ operands }) => builtin("Generator", ...operands)) : returned;
  const inferred = values.length > maxInferredReturns ? unknown : union(values);
  const result = written ?? inferred;
  const isCoroutine = hasChild(node, "async") && !yielded.length;
  declaration.type = isCoroutine ? builtin("Awaitable", result) : result === none ? unknown : result;
}

function readFunction(walker: PythonWalker, node: SyntaxNode): void {
  const { facts, method, frame } = walker;
  const name = node.child("name");
  if (!name) return;
  const decorators = decoratorsOf(node);
  const isMethod = facts.owner.kind === "class" && !facts.isLocal;
  const span = decorators.length > 0 ? node.parent : undefined;
  const declaration = facts.declare(
    isMethod ? (name.text === "__init__" ? "constructor" : "method") : "function",
    name,
    node,
    {
      flags: flagsOf(decorators) | (isForCheckerOnly(node) ? Flag.bodiless : 0),
      start: span,
    },
  );
  walker.reserve(facts.owner, name.text);
  if (declaration.kind === "constructor") facts.publish(declaration, [facts.owner.inner, name.text]);
  if (isMethod && name.text === "__call__") facts.publish(declaration, [facts.owner.inner, callOperator]);
  publishFixture(facts, declaration, decorators);
  readDecorators(walker, decorators, declaration);
  walker.frame = { annotations: new Map(), globals: new Set() };
  const isStatic = decorators.some(({ text }) => text.startsWith("@staticmethod"));
  facts.inBody(declaration, () => readFunctionBody(walker, node, declaration, isStatic));
  [walker.method, walker.frame] = [method, frame];
}

/** The type variables that a list of base classes mentions: those of `Generic[...]`, or else all in order. */
function typeVariablesIn(walker: PythonWalker, bases: readonly SyntaxNode[]): Term[] {
  const generic = bases.find(({ text }) => /^(\w+\.)?(Generic|Protocol)\[/.test(text));
  const names = (generic ? [generic] : bases).flatMap((base) => fieldsOf(base, "subscript").map(({ text }) => text));
  return [...new Set(names)]
    .filter((name) => generic || /^_?[A-Z]{1,2}(_\w+)?$|T$/.test(name))
    .map((name) => walker.facts.name(name, Space.type));
}

function readClass(walker: PythonWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const name = node.child("name");
  if (!name) return;
  const decorators = decoratorsOf(node);
  const type = facts.declare("class", name, node, { start: decorators.length > 0 ? node.parent : undefined });
  walker.reserve(facts.owner, name.text);
  readDecorators(walker, decorators, type);
  facts.inMembers(type, () => {
    const parts = partsOf(node.child("superclasses"));
    const bases = parts.filter((part) => part.type !== "keyword_argument");
    type.typeParameters = [...readTypeParameters(walker, node), ...typeVariablesIn(walker, bases)];
    walker.readAll(parts.filter((part) => part.type === "keyword_argument"));
    // These bases add no members, so they must not make an unknown member look as if it came from outside.
    type.bases = bases
      .filter(({ text }) => !/^(\w+\.)?(object|Generic|Protocol|ABC)\b/.test(text))
      .map((base) => facts.asSupertype(() => readAnnotation(walker, base)));
    walker.read(node.child("body"));
    if (bases.some(({ text }) => /^(\w+\.)?Protocol\b/.test(text))) publishProtocol(walker, type);
  });
}

/** Any class that has the methods of a protocol implements it. */
function publishProtocol({ facts }: PythonWalker, protocol: Declaration): void {
  for (const method of facts.membersOf(protocol)) {
    if (method.kind !== "method") continue;
    facts.publish(method, [protocol.inner, methodSetName]);
    facts.publish(method, [shapesScope(facts.family), method.name]);
  }
}

function readLambda(walker: PythonWalker, node: SyntaxNode, wanted?: Term): Term {
  return walker.facts.locals.inBlock(() => {
    for (const [at, { name }] of readParameters(walker, node).entries()) {
      walker.facts.locals.variable(name, parameterOf(wanted, at));
    }
    return signature(walker.read(node.child("body")));
  });
}

export const definitionReaders: Readers<PythonWalker> = {
  function_definition: readFunction,
  class_definition: readClass,
  decorated_definition: (walker, node) => walker.read(node.child("definition")),
  lambda: readLambda,
  return_statement(walker, node) {
    walker.result.returned.push(firstPart(node) ? walker.read(firstPart(node)) : none);
  },
  yield(walker, node) {
    walker.result.returned.push(builtin("@Yield", hasChild(node, "from") ? unknown : walker.read(firstPart(node))));
    if (hasChild(node, "from")) walker.readChildren(node);
  },
};
