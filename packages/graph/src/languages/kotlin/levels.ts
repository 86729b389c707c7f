import { type Declaration, Flag, has, type Outline, type Space } from "../../facts/model";
import { contentOf, instantiate } from "../../resolve/evaluate";
import { findInheritedMember } from "../../resolve/members";
import { findInScope, followAlias, pick } from "../../resolve/names";
import { mroOf } from "../../resolve/supertypes";
import { type DeclaredValue, instanceOf, isLibrary, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { visible } from "./packages";
import { companionName } from "./walker";

export const declaredAs = (declarations: readonly Declaration[]): DeclaredValue => ({
  is: "declared",
  declarations,
  receiver: undefined,
  bindings: undefined,
});

export const isOurs = (value: Value | undefined): value is DeclaredValue =>
  value?.is === "declared" && !value.declarations.some(isLibrary);

/** The values that a class's name can stand for: the object itself, or the companions of the class and its supertypes. */
export function objectsOf(world: World, type: Value): Value[] {
  if (type.is !== "type") return [];
  const own = instantiate(world, type);
  if (own.is === "instance" && has(own.declaration, Flag.static) && own.declaration.file.language !== "java")
    return [own];
  return mroOf(world, own).flatMap((one) =>
    one.is === "instance" && !isLibrary(one.declaration)
      ? world.catalogue.get(one.declaration.inner, companionName).map((companion) => instanceOf(companion))
      : [],
  );
}

/** What a name means at the top of a file, level by level: imported by name, in its package, and imported with `*`. */
export function topLevel(world: World, name: string, space: Space, file: Outline): Value[] {
  const [root] = file.declarations;
  if (!root) return [];
  const merged = (values: (Value | undefined)[]): Value[] => {
    const ours = [...new Set(values.flatMap((value) => (isOurs(value) ? value.declarations : [])))];
    const others = values.filter((value): value is Value => value !== undefined && !isOurs(value));
    return ours.length > 0 ? [declaredAs(ours), ...others] : others;
  };
  const inScope = (source: Value) =>
    source.is === "module"
      ? findInScope(world, source.scope, name, space, file)
      : findInheritedMember(world, source, name, space);
  const find = () => [
    ...merged(world.catalogue.get(root.id, name).map((alias) => followAlias(world, alias, space))),
    ...merged([pick(world, visible(world, world.catalogue.get(root.inner, name), file), space)]),
    ...merged(world.catalogue.get(root.id, "*").map(({ type }) => inScope(contentOf(world, type, file)))),
  ];
  return world.cached(root, `${name} ${space}`, find, []);
}
