/** Tells which application of a repository a wire belongs to, and whether its framework is in use there. */

import { memoize } from "@x/common";
import { roleOf } from "@x/files/roles";
import { type Declaration, Flag, has } from "../../facts/model";
import { wireKeys, wireOf, wiringScope } from "../../facts/wiring/wire";
import { inGroups } from "../namesakes";
import { closest, folderOf, foldersAround } from "../paths";
import type { World } from "../world";
import { contextOf, meaningsOf } from "./values";

export const isInTest = memoize((wire: Declaration): boolean => {
  for (let owner = wire.parent; owner; owner = owner.parent) if (has(owner, Flag.test)) return true;
  return roleOf(wire.file.path) === "test";
}, new WeakMap());

/** Whether what the wire's rule requires is there. */
export function isMeant(world: World, wire: Declaration): boolean {
  const { requires } = wireOf(wire);
  return requires === undefined || meaningsOf(contextOf(world, wire), requires).length > 0;
}

const isAround = (outer: Declaration, inner: Declaration) =>
  `/${inner.file.path}`.startsWith(`/${folderOf(outer.file.path)}/`.replace("//", "/"));

function manifestsAround(world: World, wire: Declaration): readonly Declaration[] {
  const manifests = world.catalogue.get(wiringScope, wireKeys.manifests(wireOf(wire).framework ?? ""));
  return inGroups(
    world,
    manifests,
    "folders",
    ({ file }) => folderOf(file.path),
    new Set(foldersAround(wire.file.path)),
  );
}

/** Whether two wires belong to one application, which has one root. */
function isNear(world: World, link: Declaration, wire: Declaration): boolean {
  const [own, other] = [link, wire].map((one) => manifestsAround(world, one));
  return (
    isAround(link, wire) || (own?.length === other?.length && (own?.every((one) => other?.includes(one)) ?? false))
  );
}

/** Of the wires that configure a root, those of the program that holds `wire`. Only one can give it a prefix. */
export function ofSameApplication(world: World, links: readonly Declaration[], wire: Declaration): Declaration[] {
  const near = links.filter((link) => isNear(world, link, wire));
  const prefixed = near.filter((link) => wireOf(link).prefix !== undefined);
  const around = prefixed.filter((link) => isAround(link, wire));
  const [chosen] = closest(around.length > 0 ? around : prefixed, wire.file.path, ({ file }) => file.path);
  return near.filter((link) => link === chosen || !prefixed.includes(link));
}

/** Whether the framework is known to be in use where the wire is written. */
export const isSwitchedOn = (world: World, wire: Declaration): boolean =>
  (!wireOf(wire).needsProof || manifestsAround(world, wire).length > 0) && isMeant(world, wire);
