/** Finds the members that extensions, such as Rust's `impl` blocks, add to a type from outside its declaration. */
import { type Declaration, extensionScope, nothing, type Outline } from "../facts/model";
import { typeOf } from "./evaluate";
import { fewNamesakes, inGroups } from "./namesakes";
import { type ExternalValue, type InstanceValue, isKnown, isLibrary, isTypeParameter, type Value } from "./values";
import type { World } from "./world";

export type Nominal = InstanceValue | ExternalValue;
export const nameOf = (type: Nominal) => (type.is === "instance" ? type.declaration.name : type.name);

function extendsType(world: World, extension: Declaration, type: Nominal): boolean {
  const target = typeOf(world, extension);
  if (target.is !== "instance") return target.is === "external" && type.is === "external";
  if (type.is !== "instance" || target.declaration !== type.declaration) return false;
  // `impl Link for Arc<Entry>` says nothing of other `Arc`s.
  const matches = (wanted: Value, at: number) => {
    const actual = type.args[at];
    return (
      wanted.is !== "instance" ||
      isTypeParameter(wanted) ||
      (actual?.is === "instance" && actual.declaration === wanted.declaration)
    );
  };
  return !isLibrary(target.declaration) || target.args.every(matches);
}

const extensionOf = (member: Declaration) => (member.kind === "extension" ? member : (member.parent ?? member));
const ownTypeOf = (type: Value) => (type.is === "instance" ? type.declaration : undefined);

/** What extensions declare for a type under a name: members, or with `supertypesName` the extensions themselves. */
export function extensionMembers(world: World, type: Nominal, name: string, file: Outline): readonly Declaration[] {
  if (nameOf(type) === "") return nothing;
  const found = world.catalogue.get(extensionScope(file.family, nameOf(type)), name);
  if (found.length === 0) return found;
  const targetOf = (member: Declaration) => ownTypeOf(typeOf(world, extensionOf(member)));
  const near =
    found.length > fewNamesakes ? inGroups(world, found, "targets", targetOf, new Set([ownTypeOf(type)])) : found;
  return near.filter((member) => extendsType(world, extensionOf(member), type));
}

export function bindExtension(world: World, extension: Declaration, type: Value, known?: Map<Declaration, Value>) {
  if (extension.kind !== "extension" || extension.typeParameters.length === 0) return known;
  const bindings = known ?? new Map<Declaration, Value>();
  const pattern = typeOf(world, extension);
  if (!("args" in pattern && "args" in type)) return bindings;
  // Only plain parameters are bound: looking deeper would need the supertypes, which is what asks for this.
  for (const [at, parameter] of pattern.args.entries()) {
    const argument = type.args[at];
    if (isTypeParameter(parameter) && argument && isKnown(argument)) bindings.set(parameter.declaration, argument);
  }
  return bindings;
}
