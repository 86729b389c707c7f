/**
 * Finds how a method can be called by code that never sees its class: through a supertype from outside the repository,
 * as a framework calls `canActivate`, or through an interface of ours that the class fits without naming it.
 */
import { groupBy, memoize } from "@x/common";
import { type Declaration, Flag, has, methodSetName, nothing, type Outline, Space, type Term } from "../facts/model";
import type { ResolvedEdge } from "../resolved";
import { contentOf } from "./evaluate";
import { ownInstance } from "./generics";
import { findInheritedMember } from "./members";
import { mroOf } from "./supertypes";
import { instanceOf, isLibrary, type Value } from "./values";
import type { World } from "./world";

/**
 * The scope in which the methods of an interface that is fitted by shape, such as a Python protocol, are found by name.
 * Publish each of them under `methodSetName` in its interface too.
 */
export const shapesScope = (family: string): string => `${family}@shapes`;

const outsideNameOf = (type: Value) =>
  type.is === "external"
    ? type.name
    : type.is === "instance" && isLibrary(type.declaration)
      ? type.declaration.name
      : undefined;

/** The name that a type or a callee is written with. */
const writtenName = ({ name, operands: [first] }: Term): string => name || (first ? writtenName(first) : "");

/** For an object that is written as an argument, or inside one, the function that it is handed to. */
function recipientOf({ op, operands: [first] }: Term): Term | undefined {
  if (op === "expected") return first?.operands[0];
  return first && (op === "member" || op === "all") ? recipientOf(first) : undefined;
}

/** The name of the first outside type among the bases that a declaration writes. */
function outsideBaseOf(world: World, { bases, file, kind }: Declaration): string | undefined {
  for (const base of bases) {
    // A built-in base, such as that of every enum, was added by the extractor and has nothing to override.
    if (base.op === "builtin" && kind !== "extension") continue;
    const named = recipientOf(base) ?? base;
    const name = outsideNameOf(contentOf(world, named, file));
    if (name !== undefined) return name === "" || name === "default" ? writtenName(named) : name;
  }
  return undefined;
}

/** The outside type whose member a method overrides. We cannot see its members, so `doubt` says that it only may. */
export function outsideContractOf(world: World, method: Declaration): Pick<ResolvedEdge, "name" | "doubt"> | undefined {
  const { parent, file } = method;
  const standard = world.languageOf(file).standardContract?.(method);
  if (standard) return { name: standard };
  if (parent?.kind === "extension") {
    const name = outsideBaseOf(world, parent);
    return name ? { name } : undefined;
  }
  if (!parent || parent.bases.length === 0 || has(method, Flag.final | Flag.internal)) return undefined;
  const find = () => {
    for (const type of mroOf(world, ownInstance(world, parent))) {
      const name = type.is === "instance" && !isLibrary(type.declaration) && outsideBaseOf(world, type.declaration);
      if (name) return name;
    }
    return undefined;
  };
  const name = world.cached(parent, "outside base", find, undefined);
  if (!name) return undefined;
  return has(method, Flag.overrides) ? { name } : { name, doubt: "several" };
}

/** The methods of the interfaces that a method's class fits, which have this method's name. */
function shapesFittedBy(world: World, method: Declaration): readonly Declaration[] {
  const { parent: type, name, file } = method;
  if (type?.kind !== "class" || method.kind !== "method") return nothing;
  const offers = (wanted: Declaration) => findInheritedMember(world, instanceOf(type), wanted.name, Space.call);
  const namesakes = world.catalogue.get(shapesScope(file.family), name);
  // Two interfaces with the same methods would each implement the other.
  if (namesakes.includes(method)) return nothing;
  return namesakes.filter(
    ({ parent, parameters }) =>
      parent && method.required <= parameters.length && world.catalogue.get(parent.inner, methodSetName).every(offers),
  );
}

const membersByOwner = memoize((file: Outline) => groupBy(file.declarations, ({ parent }) => parent), new WeakMap());

/** For a class, the interfaces that it fits by shape. For a method, their methods of its name. */
export function fittedByShape(world: World, declaration: Declaration): readonly Declaration[] {
  if (!world.languageOf(declaration.file).shapes) return nothing;
  if (declaration.kind !== "class") return shapesFittedBy(world, declaration);
  const members = membersByOwner(declaration.file).get(declaration) ?? nothing;
  const named = new Set(
    mroOf(world, instanceOf(declaration)).map((type) => type.is === "instance" && type.declaration),
  );
  return members
    .flatMap((member) => shapesFittedBy(world, member))
    .flatMap(({ parent }) => (parent && !named.has(parent) ? parent : []));
}
