/** Finds `owner.name`: in a module, or in a type, its extensions and its supertypes. */
import { type Declaration, extensionScope, Flag, has, isFunction, nothing, type Outline, Space } from "../facts/model";
import { builtinValue, contentOf, instantiate } from "./evaluate";
import { bindExtension, extensionMembers, type Nominal, nameOf } from "./extensions";
import { bindTypeArguments } from "./generics";
import { bestInSpace, findInScope, findName, outside, pick } from "./names";
import { hasParametersOf, narrowed } from "./overloads";
import { isSameType } from "./parts";
import { mroOf } from "./supertypes";
import {
  type Bindings,
  type DeclaredValue,
  type ExternalValue,
  external,
  instanceOf,
  isKnown,
  isLibrary,
  isTypeParameter,
  mayHoldOurs,
  missing,
  opaque,
  unionOf,
  unknownValue,
  type Value,
} from "./values";
import type { World } from "./world";

/** The members of one type by a name, leaving out those that it inherits. */
export function ownMembers(
  world: World,
  type: Nominal,
  name: string,
  file: Outline,
  space?: Space,
): readonly Declaration[] {
  let own: readonly Declaration[] = nothing;
  if (type.is === "instance") {
    const { declaration } = type;
    if (declaration.kind === "typeParameter") return nothing;
    own = isLibrary(declaration)
      ? (world.libraryOf(declaration.file).membersOf(declaration, name) ?? nothing)
      : world.catalogue.get(declaration.inner, name);
    // Two projects can each have a type of this name in parts.
    if (typeof declaration.inner === "string" && world.languageOf(declaration.file).typeParts) {
      own = own.filter(({ parent }) => parent && isSameType(world, declaration, parent));
    }
  }
  // A field and a method can share a name.
  const isSettled = own.length > 0 && (space === undefined || bestInSpace(world, own, space).length > 0);
  return isSettled || !world.languageOf(file).extensions ? own : extensionMembers(world, type, name, file);
}

interface MemberQuery {
  name: string;
  space: Space;
  file: Outline;
  receiver: Value;
  isStatic: boolean;
}

/** The member that one type has itself, or through an extension, with the type's arguments bound. */
function memberOfOne(world: World, holder: Value, query: MemberQuery): Value | undefined {
  if (holder.is === "union" || holder.is === "tuple") {
    const found = findMember(world, holder, query.name, query.space, query.file);
    return isKnown(found) ? found : undefined;
  }
  if (holder.is !== "instance" && holder.is !== "external") return undefined;
  let members = ownMembers(world, holder, query.name, query.file, query.space);
  // An outside type has methods that we cannot see, and one that a trait adds counts only where the trait is in scope.
  if (members[0]?.parent?.kind === "extension" && (holder.is === "external" || isLibraryInstance(holder))) {
    members = members.filter((member) => isTraitInScope(world, member, query.file));
  }
  if (members.length === 0) return undefined;
  if (world.languageOf(query.file).separateStaticMembers) {
    members = narrowed(members, (member) => has(member, Flag.static) === query.isStatic);
  }
  // A type's own method hides one that a trait gives it.
  members = narrowed(members, ({ parent }) => parent?.kind !== "extension" || parent.bases.length === 0);
  const found = pick(world, members, query.space);
  if (found?.is !== "declared" || members[0]?.kind === "alias") return found;
  let bindings = holder.is === "instance" ? bindTypeArguments(world, holder.declaration, holder.args) : undefined;
  for (const { parent } of found.declarations) {
    if (parent) bindings = bindExtension(world, parent, holder, bindings as Map<Declaration, Value> | undefined);
  }
  return {
    is: "declared",
    declarations: found.declarations,
    receiver: query.receiver,
    bindings,
    isStatic: query.isStatic,
  };
}

/** Adds the overloads of a supertype that nothing nearer overrides. */
function mergeOverloads(near: DeclaredValue, far: Value | undefined): DeclaredValue {
  if (far?.is !== "declared") return near;
  if (near.declarations.every(isLibrary) && !far.declarations.some(isLibrary)) return far;
  const shapes = new Set(near.declarations.map(({ shape }) => shape));
  const isOverridden = (inherited: Declaration) =>
    shapes.has(inherited.shape) ||
    (!!inherited.parent?.typeParameters.length && near.declarations.some((own) => hasParametersOf(own, inherited)));
  const added = far.declarations.filter((candidate) => !isLibrary(candidate) && !isOverridden(candidate));
  const bindings: Bindings = new Map([...(far.bindings ?? []), ...(near.bindings ?? [])]);
  return added.length === 0 ? near : { ...near, declarations: [...near.declarations, ...added], bindings };
}

/** Tries the type and then its supertypes. When nothing is found, `mro` is all that was tried. */
function searchMro(world: World, type: Value, query: MemberQuery): { found?: Value; mro: readonly Value[] } {
  const takesInheritedOverloads = (value: Value | undefined): value is DeclaredValue =>
    value?.is === "declared" &&
    world.languageOf(query.file).overloads === "inherited" &&
    value.declarations.every(isFunction);
  let found = memberOfOne(world, type, query);
  if (found && !takesInheritedOverloads(found)) return { found, mro: nothing };
  const mro = mroOf(world, type);
  for (const holder of mro) {
    if (holder === type) continue;
    // Past a wrapper such as `Box<T>`, the receiver is what it wraps.
    if (isLibraryInstance(query.receiver) && holder.is === "instance" && !isLibrary(holder.declaration))
      query.receiver = holder;
    const inherited = memberOfOne(world, holder, query);
    found = takesInheritedOverloads(found) ? mergeOverloads(found, inherited) : inherited;
    if (found && !takesInheritedOverloads(found)) break;
  }
  return { found, mro };
}

/** A value of a type that the library describes, such as `Box<T>` or `List<T>`. */
const isLibraryInstance = (value: Value) => value.is === "instance" && isLibrary(value.declaration);

/** A member that the type or one of its supertypes is known to have. */
export function findInheritedMember(world: World, owner: Value, name: string, space: Space): Value | undefined {
  const type = owner.is === "type" ? instantiate(world, owner) : owner;
  if (type.is !== "instance") return undefined;
  const query = { name, space, file: type.declaration.file, receiver: type, isStatic: owner.is === "type" };
  return searchMro(world, type, query).found;
}

function isTraitInScope(world: World, { parent }: Declaration, file: Outline): boolean {
  const trait = parent?.kind === "extension" ? contentOf(world, parent.bases[0], parent.file) : undefined;
  const contract = trait ? trait.is === "instance" && trait.declaration : parent;
  const [context] = file.declarations;
  if (!contract || !context) return parent?.file === file;
  if (isLibrary(contract) || contract.file === file) return true;
  const inScope = findName(world, context, contract.name, Space.type, true);
  return inScope.is === "type" && inScope.declaration === contract;
}

/** The methods that extensions give to every type, or to plain types that are not tracked, such as numbers. */
function findBlanketMember(world: World, { name, space, file, receiver }: MemberQuery): DeclaredValue | undefined {
  if (space !== Space.method || !world.languageOf(file).extensions) return undefined;
  const isUntracked = receiver.is === "external" && receiver.name === "";
  const declarations = world.catalogue
    .get(extensionScope(file.family, ""), name)
    .filter((method) => isUntracked || method.parent?.kind !== "extension" || method.parent.name === "")
    .filter((method) => isTraitInScope(world, method, file));
  // An outside type's own methods, which we cannot see, would come first.
  const isGuess = receiver.is === "external" || isLibraryInstance(receiver);
  return declarations.length > 0 ? { is: "declared", declarations, receiver, bindings: undefined, isGuess } : undefined;
}

/** Looks in the type and its supertypes, then among what every type has, and lastly decides what an absence means. */
function memberOfType(world: World, type: Value, query: MemberQuery): Value {
  const { found, mro } = searchMro(world, type, query);
  if (found) return found;
  const anyType = world.libraryOf(query.file).find("@Any");
  const universal = anyType && memberOfOne(world, instanceOf(anyType), { ...query, receiver: type });
  const blanket = findBlanketMember(world, query);
  // What the library says of every type is a summary, so a method of ours that is known to apply comes first.
  return (blanket?.isGuess ? undefined : blanket) ?? universal ?? blanket ?? absentMember(world, type, mro, query);
}

/** An unknown supertype, or a type parameter with no bound, may have any member. */
const mayHaveAnyMember = (type: Value) =>
  type.is === "unknown" || (isTypeParameter(type) && type.declaration.bases.length === 0);

/** The value of a member that no known part of a type has: it is missing, unknown, or from outside the repository. */
function absentMember(world: World, type: Value, mro: readonly Value[], query: MemberQuery): Value {
  // The supertype that is not indexed probably has it.
  if (mro.includes(missing)) return missing;

  // `@index` and `0` ask what a container holds. That may be something of ours, unless all of the type is from outside.
  const asksForContent = /^[@\d]/.test(query.name);
  if (asksForContent && (type.is !== "external" || mayHoldOurs(type))) return unknownValue;

  // `Box::from` belongs to the library's type, whatever that type wraps.
  const isOnLibraryType = query.isStatic && isLibraryInstance(type);
  if (!isOnLibraryType && mro.some(mayHaveAnyMember)) return unknownValue;

  // We do not know all the members of an outside type, so it is taken to have this one.
  const outsideType = mro.find((base) => base.is === "external" || isLibraryInstance(base));
  if (outsideType) {
    if (asksForContent && query.space !== Space.method) return opaque;
    // What a class of ours inherits from outside may hand out values of that class, as Django's `Parcel.objects` does.
    const isOnOurClass = query.isStatic && type.is === "instance" && !isOnLibraryType;
    if (isOnOurClass && !world.languageOf(query.file).staticallyTyped) return { ...external(), args: [type] };
    return { ...external(), args: "args" in outsideType ? outsideType.args : nothing };
  }

  // The compiler found `Type.name`, so a macro or a file that is not indexed declares it.
  const mustExist = query.isStatic && world.languageOf(query.file).staticallyTyped;
  if (mustExist && isKnown(type) && !isTypeParameter(type)) return missing;

  // In a class with no supertypes, `super` is the language's root class.
  const isRootClass = type.is === "all" && type.items.length === 0;
  return isRootClass ? external() : unknownValue;
}

/** Leaves out the options that are subtypes of another, since dispatch leads from the supertype's methods to theirs. */
function widest(world: World, options: readonly Value[]): readonly Value[] {
  const types = new Set(
    options.map((option) => option.is === "instance" && !isLibraryInstance(option) && option.declaration),
  );
  const isCovered = (base: Value) => base.is === "instance" && types.has(base.declaration);
  return types.size < 2 ? options : narrowed(options, (option) => !mroOf(world, option).slice(1).some(isCovered));
}

function memberOfUnion(world: World, union: readonly Value[], name: string, space: Space, file: Outline): Value {
  // A subtype may have members that its supertype lacks.
  const general = widest(world, union);
  const isEnough =
    general.length < union.length && general.every((one) => isKnown(findMember(world, one, name, space, file)));
  const { lacksMember } = world.languageOf(file);
  const mayHaveIt = (one: Value) =>
    !(
      (one.is === "external" || (one.is === "instance" && isLibrary(one.declaration))) &&
      lacksMember?.(nameOf(one), name)
    );
  const options = narrowed(isEnough ? general : union, mayHaveIt);
  const members = options.map((option) => findMember(world, option, name, space, file));
  // An option that is known to lack the member cannot be the one that was meant.
  const possible = members.filter((member, at) => member.is !== "unknown" || options[at]?.is === "unknown");
  return possible.length > 0 ? unionOf(possible) : unknownValue;
}

/** `owner.name`, as written in `file`. */
export function findMember(world: World, owner: Value, name: string, space: Space, file: Outline): Value {
  const byLanguage = world.languageOf(file).findMember?.(world, owner, name, space, file);
  if (byLanguage) return byLanguage;
  switch (owner.is) {
    case "module": {
      // Data and bundles can be imported, but show nothing of what is inside.
      if (owner.declaration?.file.language === "") return opaque;
      const found = findInScope(world, owner.scope, name, space, file);
      if (found && isKnown(found) && found.is !== "external") return found;
      return world.languageOf(file).findSubmodule?.(world, owner, name, file) ?? found ?? missing;
    }
    case "type": {
      const type =
        has(owner.declaration, Flag.variant) && space !== Space.type && owner.declaration.parent
          ? instanceOf(owner.declaration.parent)
          : instantiate(world, owner);
      return memberOfType(world, type, { name, space, file, receiver: type, isStatic: true });
    }
    case "external":
      if (owner.name === "" && world.languageOf(file).openResults) return unknownValue;
      if (owner.isInstance) return memberOfType(world, owner, { name, space, file, receiver: owner, isStatic: false });
      if (mayHoldOurs(owner) && owner.name === "") return unknownValue;
      return owner.name === "" && owner.args.length > 0 ? owner : memberOfOutside(world, owner, name, space, file);
    case "instance":
    case "all":
      return memberOfType(world, owner, { name, space, file, receiver: owner, isStatic: false });
    case "union":
      return memberOfUnion(world, owner.items, name, space, file);
    case "tuple":
      if (/^\d+$/.test(name)) return owner.items[Number(name)] ?? unknownValue;
      return findMember(world, builtinValue(world, "@Tuple", [unionOf(owner.items)], file), name, space, file);
    case "declared":
      return owner.isGuess ? unknownValue : memberOfFunction(world, owner, name, space, file);
    case "signature":
      return memberOfFunction(world, owner, name, space, file);
    default:
      return owner.is === "missing" ? missing : unknownValue;
  }
}

function memberOfOutside(world: World, owner: ExternalValue, name: string, space: Space, file: Outline): Value {
  if (space !== Space.type && world.languageOf(file).capitalisedMembers) {
    return findMember(world, { ...owner, isInstance: true }, name, space, file);
  }
  const added = memberOfOne(world, owner, { name, space, file, receiver: owner, isStatic: true });
  const found = added ?? outside(world, name, file);
  return found.is === "external" ? { ...found, args: owner.args } : found;
}

/** Functions can have members too: those assigned to them, and those that all functions have. */
function memberOfFunction(world: World, owner: Value, name: string, space: Space, file: Outline): Value {
  const [declaration] = owner.is === "declared" ? owner.declarations : nothing;
  if (declaration && isLibrary(declaration)) return external();
  const assigned = declaration && findInheritedMember(world, { is: "type", declaration, args: nothing }, name, space);
  const common = builtinValue(world, "@Function", [owner], file);
  return assigned ?? findInheritedMember(world, common, name, space) ?? unknownValue;
}
