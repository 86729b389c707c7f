/** Finds the methods that a method overrides, and the interfaces that a type satisfies without naming them. */
import {
  type Declaration,
  Flag,
  has,
  isFunction,
  isSymbol,
  methodSetName,
  nothing,
  type Outline,
  Space,
} from "../facts/model";
import { contentOf } from "./evaluate";
import { ownInstance } from "./generics";
import { findInheritedMember, ownMembers } from "./members";
import { hasParametersOf } from "./overloads";
import { partsOfType } from "./parts";
import { implementationsAmong, link } from "./resolutions";
import { mroOf, supertypesOf } from "./supertypes";
import { type InstanceValue, instanceOf, isLibrary, type Value } from "./values";
import type { World } from "./world";

/** The scope in which an interface is found by one of its methods, or by an interface that it embeds. */
export const contractsScope = (family: string): string => `${family}@contracts`;
export const contractKey = ({ name, shape }: Pick<Declaration, "name" | "shape">): string => `${name}${shape}`;

const isOurs = (type: Value): type is InstanceValue => type.is === "instance" && !isLibrary(type.declaration);

function methodSetOf(world: World, type: Declaration): ReadonlyMap<string, Declaration> {
  const collect = () => {
    const holders = mroOf(world, instanceOf(type)).filter(isOurs).reverse();
    const methods = holders.flatMap((holder) => ownMembers(world, holder, methodSetName, type.file));
    return new Map(methods.map((method) => [contractKey(method), method]));
  };
  return world.cached(type, methodSetName, collect, new Map());
}

/** The interfaces that are published under a key, each with its methods. Many types ask for the same. */
function contractsUnder(world: World, file: Outline, key: string) {
  const scope = contractsScope(file.family);
  if (world.catalogue.count(scope, key) === 0) return nothing;
  const list = () =>
    world.catalogue.get(scope, key).map((contract) => ({
      contract,
      wanted: [...methodSetOf(world, contract).keys()],
      isPeer: world.languageOf(file).structuralPeers?.(world, contract.file),
    }));
  const contracts = world.cached(world, `${scope} ${key}`, list, []);
  world.tracker.spendOnScan(contracts);
  return contracts;
}

/** The interfaces that a type satisfies by having their methods. */
export function satisfiedInterfaces(world: World, type: Declaration): readonly Declaration[] {
  if (!world.languageOf(type.file).structuralPeers || type.kind === "interface") return nothing;
  const collect = () => {
    const methods = methodSetOf(world, type);
    const satisfied = new Set<Declaration>();
    const keys = new Set(methods.keys());
    for (const key of keys) {
      for (const { contract, wanted, isPeer } of contractsUnder(world, type.file, key)) {
        if (!wanted.every((method) => methods.has(method))) continue;
        if (satisfied.has(contract) || !isPeer?.(type.file)) continue;
        satisfied.add(contract);
        keys.add(contract.name);
      }
    }
    return [...satisfied];
  };
  return world.cached<readonly Declaration[]>(type, "contracts", collect, nothing);
}

function overriddenIn(world: World, supertype: Value, method: Declaration): readonly Declaration[] {
  const found = findInheritedMember(world, supertype, method.name, Space.call);
  if (found?.is !== "declared") return nothing;
  const open = found.declarations.filter((one) => !isLibrary(one) && !has(one, Flag.final));
  if (world.languageOf(method.file).overloads === "signatures") return implementationsAmong(open);
  const alike = open.filter(
    (one) => (isFunction(one) || has(one, Flag.getter)) && one.parameters.length === method.parameters.length,
  );
  const same = alike.filter((one) => hasParametersOf(method, one));
  // An alias can make the same type read differently, which matters only among overloads.
  return same.length > 0 || alike.length > 1 || world.languageOf(method.file).overloads === "inherited" ? same : alike;
}

/** The methods that a method overrides or satisfies. Dispatch can go from any of them to it. */
export function overriddenBy(world: World, method: Declaration): readonly Declaration[] {
  const { parent, file } = method;
  const byLanguage = world.languageOf(file).findOverridden?.(world, method);
  if (byLanguage) return byLanguage;
  if (!parent || link(world, method, file).target !== method) return nothing;
  const isTraitMethod = parent.kind === "extension" && parent.bases.length > 0;
  const owner = isTraitMethod ? undefined : ownInstance(world, parent);
  let overridden: readonly Declaration[];
  if (world.languageOf(file).structuralPeers) {
    const contracts = owner && isOurs(owner) ? satisfiedInterfaces(world, owner.declaration) : nothing;
    overridden = contracts.flatMap((contract) => methodSetOf(world, contract).get(contractKey(method)) ?? []);
  } else if (!owner) {
    overridden = overriddenIn(world, contentOf(world, parent.bases[0], file), method);
  } else {
    const inherits =
      owner.is === "instance" && partsOfType(world, owner.declaration).some(({ bases }) => bases.length > 0);
    overridden = inherits ? supertypesOf(world, owner).flatMap((base) => overriddenIn(world, base, method)) : nothing;
  }
  if (world.languageOf(file).markedOverrides && !has(method, Flag.overrides)) {
    overridden = overridden.filter((one) => one.parent?.kind === "interface");
  }
  return [...new Set(overridden.map((one) => link(world, one, file).target))].filter(
    (one) => one !== method && isSymbol(one),
  );
}
