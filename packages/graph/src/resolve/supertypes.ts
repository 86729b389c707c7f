/** Finds a type's supertypes, and the order in which their members are tried. */
import { type Declaration, nothing, supertypesName } from "../facts/model";
import { contentOf } from "./evaluate";
import { bindExtension, extensionMembers } from "./extensions";
import { bindTypeArguments, substitute } from "./generics";
import { partsOfType } from "./parts";
import { instanceOf, isLibrary, type Value } from "./values";
import type { World } from "./world";

const maxInheritanceDepth = 64;

/** The supertypes that extensions give to a type, each with its extension. */
function addedSupertypes(world: World, type: Declaration): { extensions: Declaration[]; traits: Value[] } {
  const baseOf = ({ bases, file }: Declaration) => contentOf(world, bases[0], file);
  const find = () => {
    // An outside trait must not make every unknown member look as if it came from outside.
    const extensions = extensionMembers(world, instanceOf(type), supertypesName, type.file).filter(
      (extension) => baseOf(extension).is === "instance",
    );
    return { extensions, traits: extensions.map(baseOf) };
  };
  return world.cached(type, supertypesName, find, { extensions: [], traits: [] });
}

/** The direct supertypes of a type, embedded types and bounds included, with its type arguments put in. */
export function supertypesOf(world: World, type: Value): readonly Value[] {
  if (type.is === "all") return type.items;
  if (type.is !== "instance") return nothing;
  const { declaration } = type;
  const bindings = bindTypeArguments(world, declaration, type.args);
  const own = partsOfType(world, declaration).flatMap(({ bases, file }) =>
    bases.map((base) => substitute(contentOf(world, base, file), bindings, undefined)),
  );
  if (!world.languageOf(declaration.file).extensions || declaration.kind === "typeParameter") return own;
  const { extensions, traits } = addedSupertypes(world, declaration);
  world.tracker.spendOnScan(traits);
  for (const [at, trait] of traits.entries()) {
    own.push(substitute(trait, bindExtension(world, extensions[at] as Declaration, type), undefined));
  }
  return own;
}

/** The method resolution order: a type and all its supertypes, in the order in which their members are tried. */
export function mroOf(world: World, type: Value): Value[] {
  const mro: { type: Value; depth: number }[] = [];
  const path = new Set<Declaration>();
  let budget = 4 * maxInheritanceDepth;
  const visit = (current: Value, depth: number) => {
    const declaration = current.is === "instance" && !isLibrary(current.declaration) ? current.declaration : undefined;
    if (budget-- <= 0 || depth > maxInheritanceDepth || (declaration && path.has(declaration))) return;
    world.tracker.spend(1);
    // A shared ancestor comes after all that inherit from it.
    const seen = declaration
      ? mro.findIndex(({ type }) => "declaration" in type && type.declaration === declaration)
      : -1;
    if (seen >= 0) mro.splice(seen, 1);
    if (current.is !== "all") mro.push({ type: current, depth });
    if (declaration) path.add(declaration);
    for (const base of supertypesOf(world, current)) visit(base, depth + 1);
    if (declaration) path.delete(declaration);
  };
  visit(type, 0);
  if (type.is === "instance" && world.languageOf(type.declaration.file).shallowestMember) {
    mro.sort((a, b) => a.depth - b.depth);
  }
  return mro.map((entry) => entry.type);
}
