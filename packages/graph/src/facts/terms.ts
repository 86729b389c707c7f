/**
 * The builders of terms. A term says how to work out what an expression means; `resolve/evaluate.ts` does the working.
 * Building a term records no edge. For that, hand it to `facts.site`, `facts.mention` or `facts.call`.
 *
 * There are no separate terms for types. A class and a value of it are different things, and wherever a type is wanted
 * (of a variable, a parameter, a result or a base) it is given as a value of that type. Below, `Door` and `f` stand for
 * `facts.name("Door", Space.type)` and `facts.name("f", Space.call)`.
 *
 *     Source                     Term
 *     Door, the class itself     Door
 *     x: Door                    instance(Door)
 *     x: List<Door>              instance(List, [instance(Door)])
 *     x: Door | null             union([instance(Door), none])
 *     new Door()                 call(Door)
 *     f<Door>(a)                 call(apply(f, [instance(Door)]), [a])
 *     a.open()                   call(member(a, "open", Space.method))
 *     "text"                     builtin("String")
 *     the x of `for x in a`      implied(implied(a, "__iter__"), "__next__")
 *     import { Door } from "m"   member(moduleNamed("m", facts.file), "Door")
 *     (door) => …, as argument   the type of `door` is parameterOf(wanted, 0), where `wanted` is what the reader is given
 *
 * When in doubt, give `unknown`. A call on it is `ambiguous` and lists its candidates, whereas a wrong term gives a wrong
 * edge. Two operations have no builder here: `facts.name` makes `name`, and `ownName` is a `name` that ignores wildcards.
 */
import { type Declaration, nothing, type Operation, Space, type Term } from "./model";

/** The general builder. Prefer those below. */
export const term = (
  op: Operation,
  operands: readonly Term[] = nothing,
  name = "",
  detail = 0,
  declaration?: Declaration,
): Term => ({ op, name, detail, operands, declaration, memo: undefined });

/** A value of which nothing is known. It may be anything of ours. */
export const unknown: Term = /* @__PURE__ */ term("unknown");
/** `null`, `None` or `nil`, or an expression that never returns. A union leaves it out. */
export const none: Term = /* @__PURE__ */ term("none");
/** An argument that stands for any number of arguments. */
export const spread: Term = /* @__PURE__ */ term("spread");

/** A declaration of this file, with no lookup. */
export const declared = (declaration: Declaration): Term => term("declared", nothing, "", 0, declaration);

/** `of.name`, where `of` is a value, a type or a module. Supertypes are searched too. */
export const member = (of: Term, name: string, space: Space = Space.value): Term => term("member", [of], name, space);

/** The module that the language's `findModule` finds for a specifier that is written inside `context`. */
export const moduleNamed = (specifier: string, context: Declaration): Term =>
  term("module", nothing, specifier, 0, context);

/** A value of the type. This is the term for an annotation. */
export const instance = (type: Term, typeArguments: readonly Term[] = nothing): Term =>
  term("instance", [type, ...typeArguments]);

/**
 * A value of a type from the language's own library, whatever that name means in the file. The library's description
 * need not list it. `builtin("")` is a value of some type from outside the repository.
 */
export const builtin = (name: string, ...typeArguments: Term[]): Term => term("builtin", typeArguments, name);

/** The class of a value, which is the reverse of `instance`: Python's `type(x)`, or the `cls` of a class method. */
export const classOf = (value: Term): Term => term("classOf", [value]);

/** A generic type or function with explicit type arguments. */
export const apply = (generic: Term, typeArguments: readonly Term[]): Term =>
  typeArguments.length === 0 ? generic : term("apply", [generic, ...typeArguments]);

/** The result of a call. Calling a class gives a value of it. */
export const call = (callee: Term, args: readonly Term[] = nothing): Term => term("call", [callee, ...args]);

/**
 * The result of a method that the syntax calls without naming it, as a loop or `await` does. A name that starts with
 * `@`, such as `@await`, exists only in the library's description.
 */
export const implied = (receiver: Term, method: string): Term =>
  receiver === unknown ? unknown : call(member(receiver, method, Space.method));

/**
 * `this` inside a type or an extension. As a method's result, it becomes the type of whatever the method is called on.
 */
export const self = (owner: Declaration): Term => term("self", nothing, "", 0, owner);

/** `super` inside a type. Its members are those of the supertypes, and a call of one reaches no override. */
export const superOf = (owner: Declaration): Term => term("super", nothing, "", 0, owner);

/** A tuple, whose items are its members `0`, `1` and so on. */
export const tuple = (items: readonly Term[]): Term => term("tuple", items);

/** An item of a tuple, or else any item of a list. */
export const itemOf = (list: Term, position: number): Term =>
  list.op === "tuple"
    ? (list.operands[position] ?? unknown)
    : either(member(list, `${position}`), member(list, "@index"));

const combine = (op: Operation, parts: readonly Term[]) => (parts.length > 1 ? term(op, parts) : (parts[0] ?? unknown));

/** Any one of these. A member is looked up in each, and a call is `resolved` only if those of ours agree. */
export const union = (options: readonly Term[]): Term => combine("union", options);

/** All of these at once: an intersection, or several bounds. A member of any one of them will do. */
export const all = (parts: readonly Term[]): Term => combine("all", parts);

/** The first of these that turns out to be known: an annotation, say, or else the initial value. */
export const either = (...choices: Term[]): Term =>
  combine(
    "either",
    choices.filter((choice) => choice !== unknown),
  );

/** A function type, or a function with no name. */
export const signature = (result: Term, parameters: readonly Term[] = nothing): Term =>
  term("signature", [result, ...parameters]);

/** The type that a call wants for one of its arguments. `facts.call` passes this to the reader of a callback. */
export const expected = (invocation: Term, position: number): Term => term("expected", [invocation], "", position);

/** The type of a function's parameter, which is how a callback's parameters get theirs. */
export const parameterOf = (callable: Term | undefined, position: number): Term =>
  callable && callable !== unknown ? term("parameter", [callable], "", position) : unknown;

/** Marks a value as held in a local variable. Calling it is then `ambiguous`, since the variable may be reassigned. */
export const local = (value: Term): Term => (value.op === "local" ? value : term("local", [value]));

/** An argument that is passed by name, or a parameter that can be. Its value is that of the term inside. */
export const named = (name: string, value: Term, passing: number = Passing.required): Term =>
  term("named", [value], name, passing);

/** Whether a `named` parameter needs an argument, has a default, or takes all further arguments that have no name. */
export const Passing = { required: 0, optional: 1, rest: 2 } as const;

/** An argument of this name goes to the last parameter, as a lambda after the parentheses does. */
export const lastParameter = "@last";

/** The type of a function's result. */
export const resultOf = (callable: Term): Term => parameterOf(callable, -1);
