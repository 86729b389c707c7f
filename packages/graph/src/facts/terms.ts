import { type Declaration, nothing, type Operation, Space, type Term } from "./model";

export const term = (
  op: Operation,
  operands: readonly Term[] = nothing,
  name = "",
  detail = 0,
  declaration?: Declaration,
): Term => ({ op, name, detail, operands, declaration, memo: undefined });

export const unknown: Term = /* @__PURE__ */ term("unknown");
/** `null` and its kin, which a union leaves out. */
export const none: Term = /* @__PURE__ */ term("none");
/** An argument that stands for any number of arguments. */
export const spread: Term = /* @__PURE__ */ term("spread");

export const declared = (declaration: Declaration): Term => term("declared", nothing, "", 0, declaration);

export const member = (of: Term, name: string, space: Space = Space.value): Term => term("member", [of], name, space);

/** The module that the language finds for a specifier that is written inside `context`. */
export const moduleNamed = (specifier: string, context: Declaration): Term =>
  term("module", nothing, specifier, 0, context);

/** A value of the type. An annotation is the `instance` of the name in it. */
export const instance = (type: Term, typeArguments: readonly Term[] = nothing): Term =>
  term("instance", [type, ...typeArguments]);

/** A value of a type from the language's own library, whatever that name means in the file. */
export const builtin = (name: string, ...typeArguments: Term[]): Term => term("builtin", typeArguments, name);

export const classOf = (value: Term): Term => term("classOf", [value]);

/** A generic type or function with explicit type arguments. */
export const apply = (generic: Term, typeArguments: readonly Term[]): Term =>
  typeArguments.length === 0 ? generic : term("apply", [generic, ...typeArguments]);

export const call = (callee: Term, args: readonly Term[] = nothing): Term => term("call", [callee, ...args]);

/** The result of a method that the syntax implies. Names that start with `@` exist only in library descriptions. */
export const implied = (receiver: Term, method: string): Term =>
  receiver === unknown ? unknown : call(member(receiver, method, Space.method));

/** `this` inside a type or an extension. In a method's result it becomes the receiver. */
export const self = (owner: Declaration): Term => term("self", nothing, "", 0, owner);

export const superOf = (owner: Declaration): Term => term("super", nothing, "", 0, owner);

/** Its items are its members `0`, `1` and so on. */
export const tuple = (items: readonly Term[]): Term => term("tuple", items);

/** An item of a tuple, or else any item of a list. */
export const itemOf = (list: Term, position: number): Term =>
  list.op === "tuple"
    ? (list.operands[position] ?? unknown)
    : either(member(list, `${position}`), member(list, "@index"));

const combine = (op: Operation, parts: readonly Term[]) => (parts.length > 1 ? term(op, parts) : (parts[0] ?? unknown));

/** One of these, and it is not known which. */
export const union = (options: readonly Term[]): Term => combine("union", options);

/** All of these at once: an intersection, or several bounds. */
export const all = (parts: readonly Term[]): Term => combine("all", parts);

/** The first of these that is known. */
export const either = (...choices: Term[]): Term =>
  combine(
    "either",
    choices.filter((choice) => choice !== unknown),
  );

/** A function type, or a function with no name. */
export const signature = (result: Term, parameters: readonly Term[] = nothing): Term =>
  term("signature", [result, ...parameters]);

/** The type that a call wants for one of its arguments. */
export const expected = (invocation: Term, position: number): Term => term("expected", [invocation], "", position);

/** The type of a function's parameter, which is how a callback's parameters get theirs. */
export const parameterOf = (callable: Term | undefined, position: number): Term =>
  callable && callable !== unknown ? term("parameter", [callable], "", position) : unknown;

/** A value that is held in a local variable, so that calling it is a call through a value. */
export const local = (value: Term): Term => (value.op === "local" ? value : term("local", [value]));

/** The type of a function's result. */
export const resultOf = (callable: Term): Term => parameterOf(callable, -1);
