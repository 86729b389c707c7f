/** Evaluates calls: what is called, what it returns, and which types it wants for its arguments. */
import {
  constructorName,
  type Declaration,
  Flag,
  has,
  isFunction,
  methodSetName,
  nothing,
  type Outline,
  Space,
  type Term,
} from "../facts/model";
import type { StoredTerm } from "../facts/unpack";
import { applyTypeArguments, carriesScope, contentOf, evaluate, instantiate, settle, typeOf } from "./evaluate";
import { methodOrExtension } from "./extension-functions";
import { bindTypeArguments, infer, mentionsTypeParameter, ownTypeArguments, substitute } from "./generics";
import { findInheritedMember, ownMembers } from "./members";
import { type Arguments, chooseOverloads, narrowed, parameterPosition, parameterType, withLeading } from "./overloads";
import { mroOf } from "./supertypes";
import {
  type DeclaredValue,
  externalInstance,
  instanceOf,
  isLibrary,
  mayHoldOurs,
  missing,
  opaque,
  type SignatureValue,
  unionOf,
  unknownValue,
  type Value,
} from "./values";
import type { World } from "./world";

/** The method through which a value of a type can be called. */
export const callOperator = "@call";

export function argumentsOf(world: World, { operands }: Term, file: Outline): Arguments {
  return {
    count: operands.length - 1,
    isOpen: operands.some(({ op }) => op === "spread"),
    at: (position) => contentOf(world, operands[position + 1], file),
    nameAt: (position) => (operands[position + 1]?.op === "named" ? operands[position + 1]?.name : undefined),
  };
}

/** The callee in a language that has extension functions. */
function calleeWithExtensions(world: World, call: Term, written: Term, found: Value, file: Outline): Value {
  const [plain, ...typeArguments] = written.op === "apply" ? written.operands : [written];
  if (plain?.op !== "member" && plain?.op !== "name") return found;
  const receiver = plain.op === "member" ? contentOf(world, plain.operands[0], file) : undefined;
  const callee = methodOrExtension(world, found, {
    receiver,
    name: plain.name,
    args: argumentsOf(world, call, file),
    file,
  });
  if (callee === found || typeArguments.length === 0) return callee;
  return applyTypeArguments(
    world,
    callee,
    typeArguments.map((one) => contentOf(world, one, file)),
  );
}

/** What a call's callee denotes. In some languages the arguments' types bring further names into scope. */
export function calleeOf(world: World, call: Term, file: Outline): Value {
  const stored = call as Partial<StoredTerm>;
  if (stored.isShared !== false) return findCallee(world, call, file);
  stored.callee ??= findCallee(world, call, file);
  return stored.callee as Value;
}

function findCallee(world: World, call: Term, file: Outline): Value {
  const [written] = call.operands;
  const { lookUp } = world.languageOf(file);
  const plain = written?.op === "apply" ? written.operands[0] : written;
  if (lookUp && written && plain && carriesScope(plain)) {
    const found = lookUp(world, plain, file, argumentsOf(world, call, file));
    if (plain === written) return found;
    const typeArguments = written.operands.slice(1).map((one) => contentOf(world, one, file));
    return applyTypeArguments(world, found, typeArguments);
  }
  const callee = written ? evaluate(world, written, file) : unknownValue;
  if (written && world.languageOf(file).extensionFunctions)
    return calleeWithExtensions(world, call, written, callee, file);
  if (written?.op !== "name" || callee.is !== "external") return callee;
  return world.languageOf(file).findByArguments?.(world, written.name, argumentsOf(world, call, file), file) ?? callee;
}

/** The functions that a call of this value chooses among: itself, a type's constructors, or a call operator. */
export function functionsOf(world: World, callee: Value): DeclaredValue | undefined {
  if (callee.is === "declared") return callee;
  if (callee.is === "instance") {
    const operator = findInheritedMember(world, callee, callOperator, Space.method);
    return operator?.is === "declared" ? operator : undefined;
  }
  const type = callee.is === "type" ? instantiate(world, callee) : undefined;
  if (type?.is !== "instance") return undefined;
  const declarations = ownMembers(world, type, constructorName, type.declaration.file);
  const bindings = bindTypeArguments(world, type.declaration, type.args);
  return declarations.length > 0 ? { is: "declared", declarations, receiver: undefined, bindings } : undefined;
}

/** How many leading arguments stand for the receiver, as in `Type::method(value)`. */
const receiverCount = ({ isStatic, declarations: [first] }: DeclaredValue) =>
  Number(isStatic === true && first !== undefined && has(first, Flag.explicitSelf));

/** The arguments as the function's parameters take them, which may be with the receiver or without it. */
export function asPassed(functions: DeclaredValue, args: Arguments): Arguments {
  if (functions.leading) return withLeading(functions.leading, args);
  return receiverCount(functions) ? { ...args, count: args.count - 1, at: (position) => args.at(position + 1) } : args;
}

/** The overloads that fit a call best. */
export function chooseAmong(world: World, functions: DeclaredValue, args: Arguments, file: Outline) {
  const { declarations, bindings } = functions;
  if (declarations.length < 2) return declarations;
  const offered =
    world.languageOf(file).overloads === "signatures"
      ? narrowed(declarations, (declaration) => has(declaration, Flag.bodiless))
      : declarations;
  return chooseOverloads(world, offered, bindings, asPassed(functions, args), file);
}

/** Fills in the type parameters in `type`, from the receiver and from the arguments of the call. */
function specialise(world: World, type: Value, callee: Declaration, functions: DeclaredValue, given: Arguments): Value {
  if (!mentionsTypeParameter(type)) return substitute(type, undefined, functions.receiver);
  const args = asPassed(functions, given);
  const bindings = new Map(functions.bindings);
  for (let at = 0; at < args.count; at++) {
    const wanted = parameterType(world, callee, parameterPosition(callee, args, at));
    if (wanted && mentionsTypeParameter(wanted)) infer(world, wanted, args.at(at), bindings);
  }
  return substitute(type, bindings, functions.receiver);
}

/** The value that calling a class gives. Its type arguments may follow from the constructor's arguments. */
function construct(world: World, callee: Value & { is: "type" }, args: Arguments, file: Outline): Value {
  const { declaration } = callee;
  if (has(declaration, Flag.variant) && declaration.parent) return instanceOf(declaration.parent);
  const infersArguments =
    callee.args.length === 0 && declaration.typeParameters.length > 0 && declaration.kind !== "type";
  const constructors = infersArguments ? functionsOf(world, callee) : undefined;
  const [chosen] = constructors ? chooseAmong(world, constructors, args, file) : nothing;
  if (!constructors || !chosen) return instantiate(world, callee);
  return specialise(world, instanceOf(declaration, ownTypeArguments(world, declaration)), chosen, constructors, args);
}

function anyArgument(args: Arguments, test: (value: Value) => boolean): boolean {
  for (let at = 0; at < args.count; at++) if (test(args.at(at))) return true;
  return false;
}

function resultOf(world: World, callee: Value, args: Arguments, file: Outline): Value {
  switch (callee.is) {
    case "type":
      return construct(world, callee, args, file);
    case "union":
      return unionOf(callee.items.map((option) => resultOf(world, option, args, file)));
    case "missing":
      return missing;
    case "external": {
      // Generic code from outside may hand back what it was given.
      const { opaqueResults } = world.languageOf(file);
      const isHandedBack = (value: Value) =>
        mayHoldOurs(value) && !(opaqueResults && value.is === "instance" && !isLibrary(value.declaration));
      if (mayHoldOurs(callee) || anyArgument(args, isHandedBack)) {
        return /^[A-Z][a-z]/.test(callee.name) ? externalInstance(callee.name, callee.args) : unknownValue;
      }
      return opaque;
    }
  }
  const functions = functionsOf(world, callee);
  if (!functions) return signatureOf(world, callee)?.result ?? unknownValue;
  const [chosen, ...rivals] = functions.isGuess ? nothing : chooseAmong(world, functions, args, file);
  if (!chosen) return unknownValue;
  const resultWith = (overload: Declaration) => specialise(world, typeOf(world, overload), overload, functions, args);
  const isSettled = rivals.length === 0 || isLibrary(chosen) || world.languageOf(file).overloads === "signatures";
  if (!isSettled) world.tracker.spend(rivals.length);
  return isSettled ? resultWith(chosen) : unionOf([chosen, ...rivals].map(resultWith));
}

export function resultOfCall(world: World, call: Term, file: Outline): Value {
  return resultOf(world, settle(world, calleeOf(world, call, file)), argumentsOf(world, call, file), file);
}

/** The type that a call wants for the argument at a position. */
export function expectedArgument(world: World, call: Term, position: number, file: Outline): Value {
  const { extensionFunctions, lookUp } = world.languageOf(file);
  const callee =
    extensionFunctions || lookUp
      ? settle(world, calleeOf(world, call, file))
      : contentOf(world, call.operands[0], file);
  const args = argumentsOf(world, call, file);
  if (callee.is === "external") {
    return mayHoldOurs(callee) || anyArgument(args, (value) => value.is === "unknown" || mayHoldOurs(value))
      ? unknownValue
      : opaque;
  }
  const functions = functionsOf(world, callee);
  if (!functions) return signatureOf(world, callee)?.parameters[position] ?? unknownValue;
  const [chosen] = chooseAmong(world, functions, args, file);
  const passed = asPassed(functions, args);
  const wanted =
    chosen && parameterType(world, chosen, parameterPosition(chosen, passed, position + passed.count - args.count));
  if (!chosen || !wanted) return unknownValue;
  // For `F: Fn(T)`, it is the bound that types a closure.
  const shape = wanted.is === "instance" && wanted.declaration.kind === "typeParameter" && signatureOf(world, wanted);
  return specialise(world, shape || wanted, chosen, functions, args);
}

function signatureOfFunction(world: World, callee: Declaration, { bindings, receiver }: Partial<DeclaredValue>) {
  const specialised = (type: Value) => substitute(type, bindings, receiver);
  return {
    is: "signature",
    result: specialised(typeOf(world, callee)),
    parameters: callee.parameters.map((parameter) => specialised(contentOf(world, parameter, callee.file))),
  } satisfies SignatureValue;
}

/** What a value takes and gives when it is called, or when a lambda stands in for it. */
export function signatureOf(world: World, callable: Value): SignatureValue | undefined {
  if (callable.is === "signature") return callable;
  if (callable.is === "declared") {
    const [first] = callable.declarations;
    return first && isFunction(first) ? signatureOfFunction(world, first, callable) : undefined;
  }
  for (const type of callable.is === "union" ? callable.items : mroOf(world, callable)) {
    const found = callable.is === "union" ? signatureOf(world, type) : signatureOfType(world, type);
    if (found) return found;
  }
  return undefined;
}

function signatureOfType(world: World, type: Value): SignatureValue | undefined {
  if (type.is !== "instance") return type.is === "signature" ? type : undefined;
  const { declaration } = type;
  let methods = ownMembers(world, type, callOperator, declaration.file);
  if (
    methods.length === 0 &&
    declaration.kind === "interface" &&
    world.languageOf(declaration.file).functionalInterfaces
  ) {
    methods = ownMembers(world, type, methodSetName, declaration.file);
  }
  const [method] = methods;
  return method && signatureOfFunction(world, method, { bindings: bindTypeArguments(world, declaration, type.args) });
}
