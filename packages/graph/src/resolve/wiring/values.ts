/** Works out what a wire's expression may be: texts, and declarations such as functions, classes and other wires. */
import { type Declaration, isFunction, isVariable, type Outline, Space, type Term } from "../../facts/model";
import {
  borneName,
  type Compound,
  type Expression,
  fieldValueName,
  hole,
  isOp,
  isWire,
  nullName,
  replaced,
  valuesName,
  wireKeys,
  wireOf,
  wiringScope,
} from "../../facts/wiring/wire";
import { directKey } from "../catalogue";
import { evaluate, settle } from "../evaluate";
import { findMember } from "../members";
import { valueOfDeclarations } from "../names";
import { closest, foldersAround, joinPath } from "../paths";
import { implementationsAmong } from "../resolutions";
import { mroOf } from "../supertypes";
import { instanceOf, isLibrary, moduleOf, type Value } from "../values";
import type { World } from "../world";
import { withSettings } from "./settings";

export type Meaning = string | Declaration;

/** Where an expression is written, and what is known of the calls that led there. */
export interface Context {
  world: World;
  file: Outline;
  /** For each function that is being followed, the call that entered it. */
  calls?: ReadonlyMap<Declaration, { args: readonly Expression[]; context: Context }>;
  /** Gives the meanings of a parameter when no call is being followed. */
  unbound?(fn: Declaration, parameter: Compound, context: Context): Meaning[];
  /** The class of `this`, where it is known to be a subclass of the one that the expression is written in. */
  self?: Declaration;
  /** The variables and functions being followed, which stops cycles. */
  entered?: readonly Declaration[];
}

export const contextOf = (world: World, { file }: Declaration): Context => ({ world, file });

const maxDepth = 12;
const maxTexts = 16;

export const isText = (meaning: Meaning): meaning is string => typeof meaning === "string";
export const isDeclaration = (meaning: Meaning): meaning is Declaration => typeof meaning !== "string";

/** The declaration that a `wire` expression points at. */
export function pointedAt({ world }: Context, expression: Expression | undefined): Declaration | undefined {
  const declaration = typeof expression === "object" ? expression.term?.declaration : undefined;
  if (declaration) world.tracker.note(directKey(declaration));
  return declaration;
}

function declarationsOf(value: Value): Declaration[] {
  if (value.is === "union") return value.items.flatMap(declarationsOf);
  if (value.is === "declared") {
    return value.isGuess ? [] : implementationsAmong(value.declarations).filter((one) => !isLibrary(one));
  }
  const declaration = "declaration" in value ? value.declaration : undefined;
  return declaration && !isLibrary(declaration) && declaration.kind !== "typeParameter" ? [declaration] : [];
}

export function declarationsAt(context: Context, term: Term | undefined): Declaration[] {
  if (!term) return [];
  const { world, file, self } = context;
  const isOwnMember = self && term.op === "member" && term.operands[0]?.op === "self";
  const overriding = isOwnMember ? membersNamed(context, self, term.name) : [];
  return overriding.length > 0 ? overriding : declarationsOf(evaluate(world, term, file));
}

/** The classes of ours that a value is an instance of. */
export const classesAt = ({ world, file }: Context, term: Term | undefined): Declaration[] =>
  term ? declarationsOf(settle(world, evaluate(world, term, file))).filter(({ kind }) => kind === "class") : [];

/** The functions of ours that a call runs. */
export function calleesOf(context: Context, { op, term }: Compound): Declaration[] {
  const named = op === "call" && term?.op === "call" ? declarationsAt(context, term.operands[0]) : [];
  return contentsOf(context, named).filter(isDeclaration).filter(isFunction);
}

/** The context inside a variable's value or a function's body. Undefined if that would never end. */
export function enter(context: Context, holder: Declaration, args?: readonly Expression[]): Context | undefined {
  const { entered = [] } = context;
  if (entered.length > maxDepth || entered.includes(holder)) return undefined;
  const calls = args ? new Map(context.calls).set(holder, { args, context }) : context.calls;
  return { ...context, file: holder.file, calls, entered: [...entered, holder] };
}

function heldBy(context: Context, holder: Declaration, args?: readonly Expression[], self?: Declaration): Meaning[] {
  const entered = enter(context, holder, args);
  const inside = entered && self ? { ...entered, self } : entered;
  const values = inside ? context.world.catalogue.get(holder.id, valuesName) : [];
  return values.flatMap((one) => (inside ? meaningsOf(inside, wireOf(one).value) : []));
}

/** The routers that code elsewhere gives to a field, as in `s.api = engine.Group("/api")`. */
function assignedTo(context: Context, field: Declaration): Meaning[] {
  const entered = field.kind === "field" ? enter(context, field) : undefined;
  if (!entered) return [];
  return context.world.catalogue.get(wiringScope, wireKeys.assigned(field.name)).flatMap((assignment) => {
    const { on, value } = wireOf(assignment);
    const inside = { ...entered, file: assignment.file };
    return declarationsAt(inside, (on as Compound).term).includes(field) ? meaningsOf(inside, value) : [];
  });
}

/** A variable means its value. If that is not known, it means itself, which is enough to tell one signal from another. */
function contentsOf(context: Context, declarations: readonly Declaration[]): Meaning[] {
  return declarations.flatMap((one) => {
    const held = isVariable(one) ? [...heldBy(context, one), ...assignedTo(context, one)] : [];
    return held.length > 0 ? held : one;
  });
}

export function membersNamed({ world }: Context, owner: Declaration, name: string): Declaration[] {
  const isModule = owner.kind === "file" || owner.kind === "module";
  const held = isVariable(owner) ? valueOfDeclarations(world, [owner], Space.value) : undefined;
  const value = held ? settle(world, held) : isModule ? moduleOf(owner) : instanceOf(owner);
  return isFunction(owner) || isWire(owner)
    ? []
    : declarationsOf(findMember(world, value, name, Space.value, owner.file));
}

/** The argument for a parameter, and the context in which it is written. */
function argumentFor(context: Context, { name, position = 0, parts }: Compound) {
  const fn = pointedAt(context, parts?.[0]);
  const call = fn && context.calls?.get(fn);
  if (!call) return { fn };
  const isNamed = (one: Expression): one is Compound => typeof one === "object" && one.op === "named";
  const named = call.args.filter(isNamed).find((one) => one.name === name)?.parts?.[0];
  return {
    fn,
    value: named ?? call.args.filter((one) => !isNamed(one))[position] ?? { op: "list" as const },
    context: call.context,
  };
}

const isPassed = (context: Context, value: Expression | undefined) =>
  typeof value === "object" && value.op === "parameter" && argumentFor(context, value).context !== undefined;

/** Whether the call that is being followed gives a parameter no value, or null. */
function isLeftOut(context: Context, parameter: Expression | undefined): boolean {
  const { value, context: outer } = isOp(parameter, "parameter") ? argumentFor(context, parameter) : {};
  if (!outer || typeof value !== "object") return false;
  const isAbsent = value.op === "list" && !value.parts;
  return isAbsent || (value.op === "unknown" && value.name === nullName) || isLeftOut(outer, value);
}

/** The texts that the constructor of the class of `this`, or of an ancestor, gives to a field which it inherits. */
function setBySubclass(context: Context, term: Term | undefined): Meaning[] | undefined {
  const { world, self } = context;
  if (!self || term?.op !== "member" || term.operands[0]?.op !== "self") return undefined;
  return [self, ...ancestorsOf(world, self)]
    .map(({ id }) => world.catalogue.get(id, fieldValueName(term.name)))
    .find((values) => values.length > 0)
    ?.flatMap((one) => meaningsOf(context, wireOf(one).value));
}

function modulesOf(context: Context, names: Expression | undefined): Value[] {
  const { world, file } = context;
  const [from] = file.declarations;
  const texts = meaningsOf(context, names).filter(isText);
  return from ? texts.map((name) => world.languageOf(file).findModule(world, name, from)) : [];
}

function memberOf(context: Context, owner: Expression | undefined, name: string): Meaning[] {
  if (typeof owner !== "object") return [];
  if (owner.op === "object") {
    const entries = (owner.parts ?? []).filter((one) => typeof one === "object");
    const entry = entries.findLast((one) => one.op === "named" && one.name === name);
    if (entry) return meaningsOf(context, entry.parts?.[0]);
    return entries.flatMap((spread) => (spread.op === "named" ? [] : memberOf(context, spread, name)));
  }
  if (owner.op === "module") {
    const found = modulesOf(context, owner.parts?.[0]).map((one) =>
      findMember(context.world, one, name, Space.value, context.file),
    );
    return contentsOf(context, found.flatMap(declarationsOf));
  }
  const passed = owner.op === "parameter" ? argumentFor(context, owner) : undefined;
  if (passed?.context) return memberOf(passed.context, passed.value, name);
  // As in `options || {}`.
  if (owner.op === "first" && owner.name === undefined)
    return (owner.parts ?? []).map((part) => memberOf(context, part, name)).find((found) => found.length > 0) ?? [];
  const inObjects = (owner.op === "name" ? declarationsAt(context, owner.term) : []).flatMap((variable) => {
    const inside = enter(context, variable);
    const values = context.world.catalogue.get(variable.id, valuesName).map((one) => wireOf(one).value as Compound);
    return values.flatMap((value) => (inside && value.op === "object" ? memberOf(inside, value, name) : []));
  });
  if (inObjects.length > 0) return inObjects;
  const owners = meaningsOf(context, owner).filter(isDeclaration);
  return contentsOf(
    context,
    owners.flatMap((one) => membersNamed(context, one, name)),
  );
}

/** Whether an object may have fields that cannot be seen here. */
export function isOpaque(context: Context, object: Expression | undefined): boolean {
  if (typeof object !== "object" || object.op === "named") return false;
  if (/^(object|first|list)$/.test(object.op)) return object.parts?.some((part) => isOpaque(context, part)) ?? false;
  const passed = object.op === "parameter" ? argumentFor(context, object) : undefined;
  return passed?.context ? isOpaque(passed.context, passed.value) : true;
}

/** The part of an `alias` wire that an `aliased` expression stands for, with the context in which it is written. */
export function aliasedBy(context: Context, { name, parts }: Compound): [Context, Expression | undefined][] {
  return meaningsOf(context, parts?.[0])
    .filter(isDeclaration)
    .flatMap(({ id }) => context.world.catalogue.get(id, borneName("alias")))
    .map((alias) => [{ ...context, file: alias.file }, wireOf(alias)[name as "key" | "method" | "path"]]);
}

/** An unknown start, such as `__DIR__`, is taken to be a folder around the file. */
function filesAt({ world, file }: Context, written: string): Declaration[] {
  const relative = written.replace(new RegExp(`^${hole}?/*`), "");
  const found = foldersAround(file.path).map((folder) => world.catalogue.file(joinPath(folder, relative)));
  return found.filter((one) => one !== undefined).slice(0, 1);
}

function joined(context: Context, parts: readonly Expression[]): Meaning[] {
  const meanings = parts.map((part) => meaningsOf(context, part));
  // Lists of routes are joined with the same operator as texts.
  if (!meanings.flat().some(isText) && meanings.flat().some((one) => isDeclaration(one) && isWire(one)))
    return meanings.flat();
  return meanings.reduce<string[]>(
    (heads, part) => {
      const tails = part.length > 0 ? [...new Set(part.map((one) => (isText(one) ? one : hole)))] : [hole];
      return heads.flatMap((head) => tails.map((tail) => head + tail)).slice(0, maxTexts);
    },
    [""],
  );
}

function resultOfCall(context: Context, call: Compound): Meaning[] {
  const callees = calleesOf(context, call);
  // An inherited method that is called on `this` sees the fields of the class that calls it.
  const receiver = callees.length > 0 ? call.term?.operands[0]?.operands[0] : undefined;
  const self = receiver?.op === "self" ? (context.self ?? classesAt(context, receiver)[0]) : undefined;
  const returned = callees.flatMap((callee) => heldBy(context, callee, call.parts ?? [], self));
  return returned.length > 0 ? returned : contentsOf(context, declarationsAt(context, call.term));
}

function classesNamed({ world, file }: Context, written: string): readonly Declaration[] {
  const words = written.toLowerCase().replaceAll("_", "").split(/\W+/).filter(Boolean);
  const found = world.catalogue.get(wiringScope, wireKeys.classes(words.at(-1) ?? ""));
  // Folders follow namespaces, so they tell `Admin::Users` from `Users`.
  const isInNamespace = ({ file: { path } }: Declaration) =>
    path
      .toLowerCase()
      .replaceAll("_", "")
      .replace(/\.\w+$/, "")
      .endsWith(`/${words.join("/")}`);
  const fitting = found.some(isInNamespace) ? found.filter(isInNamespace) : found;
  const near = closest(fitting, file.path, (one) => one.file.path);
  const shortest = Math.min(...near.map((one) => one.file.path.length));
  return near.filter((one) => one.file.path.length === shortest);
}

/** All that an expression may be. A list gives its items. Empty if nothing is known. */
export function meaningsOf(context: Context, expression: Expression | undefined): Meaning[] {
  if (typeof expression !== "object") return expression === undefined ? [] : [expression];
  const { parts = [], term } = expression;
  const texts = (at: number) => meaningsOf(context, parts[at]).filter(isText);
  switch (expression.op) {
    case "name":
      return isPassed(context, expression.receiver)
        ? memberOf(context, expression.receiver, expression.name ?? "")
        : (setBySubclass(context, term) ?? contentsOf(context, declarationsAt(context, term)));
    case "ifGiven":
      return isLeftOut(context, parts[0]) ? [""] : meaningsOf(context, parts[1]);
    case "wire":
      return contentsOf(context, [pointedAt(context, expression) ?? []].flat());
    case "call":
      return resultOfCall(context, expression);
    case "parameter": {
      const { fn, value, context: outer } = argumentFor(context, expression);
      if (outer) return meaningsOf(outer, value);
      return fn && context.unbound ? context.unbound(fn, expression, context) : declarationsAt(context, term);
    }
    case "join":
      return joined(context, parts);
    case "list":
    case "object":
    case "named":
      return parts.flatMap((part) => meaningsOf(context, part));
    case "first":
      for (const part of parts) {
        const meanings = meaningsOf(context, part).filter((one) => isText(one) || !isVariable(one));
        if (meanings.length > 0) return meanings;
      }
      return [];
    case "member":
      return texts(1).flatMap((name) => memberOf(context, parts[0], name));
    case "replace":
      return texts(0).map((text) => replaced(text, String(parts[1]), String(parts[2])));
    case "module":
      return modulesOf(context, parts[0]).flatMap(declarationsOf);
    case "classNamed":
      return texts(0).flatMap((name) => classesNamed(context, name));
    case "routerNamed":
      return texts(0).flatMap((name) =>
        closest(
          context.world.catalogue.get(wiringScope, wireKeys.routers(name)),
          context.file.path,
          ({ file }) => file.path,
        ),
      );
    case "file":
      return texts(0).flatMap((path) => filesAt(context, path));
    case "withSettings":
      return texts(0).map((text) => withSettings(context.world, context.file.path, text));
    case "aliased":
      return aliasedBy(context, expression).flatMap(([inside, part]) => meaningsOf(inside, part));
    default:
      return [];
  }
}

/** The texts that an expression may be. One that is written but not known is a hole, and an absent one is empty. */
export function textsOf(context: Context, expression: Expression | undefined): string[] {
  if (expression === undefined) return [""];
  const texts = meaningsOf(context, expression).filter(isText);
  return texts.length > 0 ? [...new Set(texts)] : [hole];
}

/** The classes and interfaces of the repository that a type inherits from, nearest first. */
export const ancestorsOf = (world: World, type: Declaration): Declaration[] =>
  mroOf(world, instanceOf(type)).flatMap((base) =>
    base.is === "instance" && base.declaration !== type && !isLibrary(base.declaration) ? base.declaration : [],
  );
