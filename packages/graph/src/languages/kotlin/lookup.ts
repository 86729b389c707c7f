/**
 * Finds what a Kotlin name or member means. `walker.ts` says how they are written down. The order is the language's:
 *
 * 1. Local functions and variables.
 * 2. For each receiver, from the innermost: its members, and then the extensions that take it. An extension may be local,
 *    a member of any receiver in scope, imported, or in the file's package.
 * 3. For a bare name, what is imported or in the package.
 *
 * The first level with something that takes the arguments wins. In `with(door) { open(key) }`, `open` is thus a member of
 * `Door` if one takes a key, and only otherwise a method of the class around the call.
 */

import { methodsScope } from "../../facts/keys";
import { type Declaration, Flag, has, isFunction, nothing, type Outline, Space, type Term } from "../../facts/model";
import { functionsOf, signatureOf } from "../../resolve/calls";
import { builtinValue, contentOf, settle } from "../../resolve/evaluate";
import { infer } from "../../resolve/generics";
import { findMember } from "../../resolve/members";
import { findName, outside } from "../../resolve/names";
import { type Arguments, withLeading } from "../../resolve/overloads";
import { maxCandidates } from "../../resolve/resolutions";
import { shortlist } from "../../resolve/shortlist";
import { mroOf } from "../../resolve/supertypes";
import {
  type DeclaredValue,
  external,
  isKnown,
  isLibrary,
  isTypeParameter,
  unknownValue,
  type Value,
} from "../../resolve/values";
import type { World } from "../../resolve/world";
import { capitalised } from "./generated";
import { declaredAs, isOurs, objectsOf, topLevel } from "./levels";
import { kotlinName } from "./library";
import { Match, matchOf, mostSpecific, tryCall } from "./overloads";
import { answer, commonType } from "./questions";
import { assignedSpace, isExtension } from "./walker";

class Lookup {
  readonly #name: string;
  readonly #receivers: Value[];
  readonly #locals: Value[];
  /** Extensions that may be meant, though nothing proves that they take the receiver. */
  readonly #unproved: Declaration[] = [];

  constructor(
    private readonly world: World,
    private readonly term: Term,
    private readonly file: Outline,
    private readonly args: Arguments | undefined,
    private readonly space: Space,
    name = term.name,
  ) {
    const [receivers, locals] = term.operands.slice(-2).map((list) => contentOf(world, list, file));
    this.#name = name;
    this.#receivers = (receivers?.is === "tuple" ? receivers.items : nothing)
      .flatMap((one) => (one.is === "type" ? [one, ...objectsOf(world, one)] : [one]))
      .filter((one) => one.is !== "none");
    this.#locals = locals?.is === "tuple" && name === term.name ? [...locals.items] : [];
  }

  get #wantsFunction(): boolean {
    return this.space === Space.method;
  }

  /** Narrows what was found to the declarations that take the call, as members or as extensions of `leading`. */
  #choose(found: Value | undefined, leading?: Value): DeclaredValue | undefined {
    const { world, args, file } = this;
    if (!isOurs(found)) return undefined;
    const usable = found.declarations.filter(
      (one) => isExtension(one) === (leading !== undefined) && isFunction(one) === this.#wantsFunction,
    );
    // A property takes no arguments, and a reference such as `::open` does not say which it takes.
    const written = this.#wantsFunction ? args : undefined;
    const given = written ?? { count: 0, isOpen: false, at: () => unknownValue };
    const passed = leading ? withLeading(leading, given) : given;
    const isFixed = (parameter: Declaration) => parameter.file === file;
    const rulesOut = (value: Value, wanted: Value) => matchOf(world, value, wanted, isFixed) === Match.no;
    const candidates = shortlist(world, usable, passed, file, rulesOut).flatMap((callee) => {
      const tried = written ? callee : { ...callee, parameters: callee.parameters.slice(0, passed.count), required: 0 };
      const candidate = tryCall(world, tried, found.bindings, passed, isFixed);
      return candidate ? { ...candidate, callee } : [];
    });
    const isProved = !leading || candidates.some(({ matches: [first = Match.no] }) => first >= Match.yes);
    if (!isProved) this.#unproved.push(...candidates.map(({ callee }) => callee));
    if (!isProved || candidates.length === 0) return undefined;
    const best = written || !this.#wantsFunction ? mostSpecific(world, candidates) : candidates;
    const bindings = new Map(found.bindings);
    if (leading && best[0]?.wanted[0] && !written) infer(world, best[0].wanted[0], leading, bindings);
    return { ...found, declarations: best.map(({ callee }) => callee), bindings, leading, isStatic: false };
  }

  /** The members of the name. A value that Java typed gets the members that Kotlin gives its type. */
  #membersOf(receiver: Value, name = this.#name, space = this.space): Value {
    const { world, file } = this;
    const isJavas =
      receiver.is === "instance" &&
      isLibrary(receiver.declaration) &&
      receiver.declaration.file.language !== file.language;
    const owner = isJavas ? builtinValue(world, kotlinName(receiver.declaration.name), receiver.args, file) : receiver;
    const found = findMember(world, owner, name, space === assignedSpace ? Space.data : space, file);
    if (receiver.is !== "type" || !isOurs(found)) return found;
    const declarations = found.declarations.filter((one) => has(one, Flag.static));
    return declarations.length > 0 ? { ...found, declarations } : unknownValue;
  }

  /** Kotlin writes the getter or the setter of a Java class as a property. */
  #accessorOf(receiver: Value): Value | undefined {
    const stem = capitalised(this.#name.replace(/^is(?=[A-Z])/, ""));
    const name = this.space === assignedSpace ? `set${stem}` : /^is[A-Z]/.test(this.#name) ? this.#name : `get${stem}`;
    const found = this.#membersOf(receiver, name, Space.method);
    if (!isOurs(found)) return undefined;
    const count = Number(this.space === assignedSpace);
    const declarations = found.declarations.filter((one) => one.parameters.length === count);
    return declarations.length > 0 ? { ...found, declarations } : undefined;
  }

  #extensionOf(receiver: Value): Value | undefined {
    const { world, file } = this;
    if (receiver.is === "type" || receiver.is === "module") return undefined;
    const levels = [
      ...this.#locals,
      ...this.#receivers.map((holder) => this.#membersOf(holder)),
      ...topLevel(world, this.#name, this.space === assignedSpace ? Space.data : this.space, file),
    ];
    for (const level of levels) {
      const found = this.#choose(level, receiver);
      if (found) return found;
    }
    return undefined;
  }

  /** What one receiver is known to offer. */
  #through(receiver: Value): Value | undefined {
    const { world, file } = this;
    const members = this.#membersOf(receiver);
    if (members.is === "type" && !this.#wantsFunction) return members;
    const ours =
      this.#choose(members) ??
      (this.#wantsFunction ? undefined : this.#accessorOf(receiver)) ??
      this.#extensionOf(receiver);
    if (ours || (members.is === "declared" && !isOurs(members))) return ours ?? members;
    if (members.is === "union" && members.items.every(isKnown)) return members;
    const scoped = this.#wantsFunction && receiver.is !== "type" && world.libraryOf(file).find(`.${this.#name}`);
    return scoped ? { ...declaredAs([scoped]), leading: receiver } : undefined;
  }

  /** A value that is called: one of a function type, or one with an `invoke` operator. */
  #invoked(value: Value | undefined): Value | undefined {
    const { world, term, file, args } = this;
    if (!value || !args) return value;
    const held = value.is === "type" ? objectsOf(world, value)[0] : settle(world, value);
    if (held?.is === "signature" || held?.is === "declared") return value;
    if (!held || !isKnown(held)) return undefined;
    const operator = new Lookup(world, term, file, args, Space.method, "invoke").#through(held);
    return (
      operator ??
      (signatureOf(world, held)?.is && held.is === "instance" && !isLibrary(held.declaration) ? value : undefined)
    );
  }

  /** A class that is called: its constructor if one takes the arguments, or else the `invoke` of its companion. */
  #constructed(type: Value): Value | undefined {
    const constructors = functionsOf(this.world, type);
    const isTaken = constructors ? this.#choose(constructors) : this.args?.count === 0;
    const isObject = type.is === "type" && has(type.declaration, Flag.static);
    return isTaken && !isObject ? type : this.#invoked(type);
  }

  /** The same name as a property, where a call finds no function. */
  #asProperty(): Lookup {
    return new Lookup(this.world, this.term, this.file, undefined, Space.data);
  }

  /** Nothing proves what is meant, so all that may be is listed. */
  #guess(byName: boolean): Value | undefined {
    const { world, file } = this;
    const methods =
      byName && this.args
        ? world.catalogue.nearest(methodsScope(file.family), this.#name, file.path, maxCandidates + 1)
        : [];
    const declarations = [...this.#unproved, ...methods];
    return declarations.length > 0 ? { ...declaredAs(declarations), isGuess: true } : undefined;
  }

  member(written: Value): Value {
    const { world, file } = this;
    if (written.is === "module")
      return this.#choose(this.#membersOf(written)) ?? findMember(world, written, this.#name, Space.call, file);
    const receivers = [commonType(world, written), ...objectsOf(world, written)];
    for (const receiver of receivers) {
      const found = this.#through(receiver);
      if (found) return found;
    }
    const [first = written] = receivers;
    if (this.term.detail === Space.call) {
      for (const receiver of receivers) {
        const property = this.#asProperty().#through(receiver);
        const found = property?.is === "type" ? (this.#constructed(property) ?? property) : this.#invoked(property);
        if (found) return found;
      }
      const variable = this.#locals.find((one) => one.is === "signature");
      if (variable) return variable;
    }
    if (first.is === "signature" && this.#name === "invoke") return first;
    const members = this.#membersOf(
      receivers[1] && first.is === "type" && first.declaration.kind !== "enum" ? receivers[1] : first,
    );
    if (this.#unproved.length > 0) return this.#guess(!isKnown(first)) ?? members;
    if (isOurs(members)) return this.#unfitting(members, first);
    // All the members of a class of ours are known, so any other must be an extension from outside.
    const isComplete =
      isKnown(first) &&
      mroOf(world, first).every((one) => isKnown(one) && !(isTypeParameter(one) && one.declaration.file !== file));
    return members.is === "unknown" && isComplete && first.is === "instance" ? external() : members;
  }

  /** No member of ours takes the call. It is meant for an outside one, or else an argument's type was misjudged. */
  #unfitting(members: DeclaredValue, receiver: Value): Value {
    const hasOutsideBase = mroOf(this.world, receiver).some((one) => one.is === "external");
    return hasOutsideBase || members.declarations.every(isExtension)
      ? external()
      : { ...members, isGuess: members.declarations.length > 1 };
  }

  name(context: Declaration): Value {
    const { world, file } = this;
    const name = this.#name;
    for (const local of this.#locals) {
      const found =
        isOurs(local) && local.declarations.some((one) => one.name === name)
          ? this.#choose(local)
          : this.#invoked(local);
      if (found) return found;
    }
    for (const receiver of this.#receivers) {
      const property = () => {
        const found = this.#wantsFunction ? this.#asProperty().#through(receiver) : undefined;
        return found?.is === "type" ? undefined : this.#invoked(found);
      };
      const found = isKnown(receiver) ? (this.#through(receiver) ?? property()) : undefined;
      if (found) return found;
    }
    const levels = topLevel(world, name, this.space === assignedSpace ? Space.data : this.space, file);
    const type = findName(world, context, name, Space.type, true);
    const constructed =
      this.#wantsFunction && type.is === "type" && !isLibrary(type.declaration) && this.#constructed(type);
    if (constructed) return constructed;
    for (const level of levels) {
      const found =
        level.is === "declared" || level.is === "external" ? (isOurs(level) ? this.#choose(level) : level) : undefined;
      if (found) return found;
    }
    if (type.is === "type" || type.is === "missing") return type;
    if (this.#wantsFunction) {
      const variable = this.#invoked(topLevel(world, name, Space.data, file).find(isOurs));
      if (variable) return variable;
      if (this.#locals.length > 0 && !this.#locals.some(isKnown)) return unknownValue;
    }
    const described = outside(world, name, file);
    if (described.is !== "external") return described;
    // What was passed over may be meant after all, if a type was misjudged or a receiver is not known.
    for (const found of [...this.#receivers.map((one) => this.#membersOf(one)), ...levels]) {
      if (isOurs(found)) this.#unproved.push(...found.declarations);
    }
    const hasUnknownReceiver = this.#receivers.some((one) => !isKnown(one));
    const isClass = /^[A-Z]/.test(name);
    return this.#guess(hasUnknownReceiver) ?? (hasUnknownReceiver && !this.args && !isClass ? unknownValue : described);
  }
}

export function lookUp(world: World, term: Term, file: Outline, args?: Arguments): Value {
  if (term.name.startsWith("@")) return answer(world, term, file);
  const space = term.detail === Space.call ? Space.method : (term.detail as Space);
  const lookup = new Lookup(world, term, file, args, space);
  return term.declaration ? lookup.name(term.declaration) : lookup.member(contentOf(world, term.operands[0], file));
}
