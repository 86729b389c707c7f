/**
 * What a Kotlin name means depends on the receivers that are in scope: `this` of each class around it, the receiver of an
 * extension function, and that of a lambda. So each name and member is written down with them, as further operands:
 *
 *     open()          name("open", [receivers, locals])
 *     door.open()     member("open", [door, receivers, locals])
 *
 * `receivers` is a tuple, innermost first. `locals` is a tuple of the local functions and variables that a call may mean.
 * `lookup.ts` reads these terms.
 */

import type { Token } from "../../facts/builder";
import { type Declaration, Space, type Term } from "../../facts/model";
import type { SyntaxNode } from "../../facts/syntax";
import { all, none, term, tuple } from "../../facts/terms";
import { Walker } from "../../facts/walker";

export interface Receiver {
  /** The name after `this@`. */
  label: string;
  /** A value, or for `static` the class itself, which stands for its companion and its static members. */
  term: Term;
  kind: "instance" | "static" | "function";
}

/** A fact about a value that only resolution can tell. `lookup.ts` explains each. */
export const ask = (question: "@value" | "@receiver" | "@it" | "@this", of: Term, otherwise = none): Term =>
  term("member", [of, otherwise], question);

/** A name without the backticks that may surround it. */
export const tokenOf = ({ text, startLine }: Token): Token => ({ text: text.replace(/^`|`$/g, ""), startLine });

/** The member that an assignment sets is looked up in this space, which tells it from one that is read. */
export const assignedSpace = Space.value;

export class KotlinWalker extends Walker {
  receivers: readonly Receiver[] = [];
  /** The hidden class through which Java sees the file's top-level declarations. */
  facade: Declaration | undefined;
  /** Binds the parameters of the primary constructor, which only initialisers see. */
  bindConstructorParameters = (): void => {};

  withReceivers<Result>(receivers: readonly Receiver[], read: () => Result): Result {
    const outer = this.receivers;
    this.receivers = receivers;
    const result = read();
    this.receivers = outer;
    return result;
  }

  /** The local name under which a smart cast of a receiver is bound. `depth` counts from the innermost. */
  castOfThis(depth = 0): string {
    return `this ${this.receivers.length - depth} as`;
  }

  receiverTerms(keep: (receiver: Receiver) => boolean = () => true): Term[] {
    return this.receivers.flatMap((receiver, depth) => {
      const cast = this.facts.locals.current(this.castOfThis(depth));
      return keep(receiver) ? [cast ? all([cast, receiver.term]) : receiver.term] : [];
    });
  }

  #scopeOf(name: string, space: Space): Term[] {
    const { locals } = this.facts;
    const variable = space === Space.call ? locals.current(name) : undefined;
    const functions = space === Space.call ? this.localFunctions(name) : [];
    return [tuple(this.receiverTerms()), tuple(variable ? [...functions, variable] : functions)];
  }

  /** Functions and variables do not hide each other, so local functions are bound under a name of their own. */
  localFunctions(name: string): readonly Term[] {
    return this.facts.locals.current(`${name}()`)?.operands ?? [];
  }

  localClass(name: string): Term | undefined {
    const found = this.facts.locals.current(name, Space.type);
    return found?.declaration?.kind === "class" ? found : undefined;
  }

  name(text: string, space: Space): Term {
    return term("name", this.#scopeOf(text, space), text, space, this.facts.owner);
  }

  member(receiver: Term, text: string, space: Space): Term {
    return term("member", [receiver, ...this.#scopeOf(text, space)], text, space);
  }

  /** Records the call that an operator stands for. */
  operator({ startLine }: SyntaxNode, receiver: Term, text: string, args: readonly Term[] = []): Term {
    return this.facts.implicitCall({ text, startLine }, this.member(receiver, text, Space.method), args);
  }
}

/** Under this name a class lists its companion object. */
export const companionName = "@companion";
/** The name of an extension's first parameter, which is its receiver. */
export const receiverName = "@this";
export const isExtension = ({ parameters }: Declaration): boolean => parameters[0]?.name === receiverName;
