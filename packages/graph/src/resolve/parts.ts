/** Types that are declared in several parts, and declarations that only some builds have. */
import { type Declaration, Flag, has } from "../facts/model";
import { isLibrary } from "./values";
import type { World } from "./world";

/** All the declarations of a type. There are several only where they share their scope of members. */
export function partsOfType(world: World, type: Declaration): readonly Declaration[] {
  if (typeof type.inner !== "string" || isLibrary(type)) return [type];
  return world.languageOf(type.file).typeParts?.(world, type) ?? [type];
}

export const isSameType = (world: World, a: Declaration, b: Declaration): boolean =>
  a === b || (typeof a.inner === "string" && a.inner === b.inner && partsOfType(world, a).includes(b));

/** Whether the default build leaves a declaration out, so that another of its name is preferred. */
export const isLeftOut = (world: World, declaration: Declaration): boolean =>
  has(declaration, Flag.optional) ||
  (!isLibrary(declaration) && world.languageOf(declaration.file).isLeftOut?.(world, declaration) === true);
