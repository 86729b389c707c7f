/** Finds the router that an expression stands for, and the wires that mount or configure each router. */

import { groupBy } from "@x/common";
import { type Declaration, isFunction } from "../../facts/model";
import {
  type Compound,
  type Expression,
  hole,
  isWire,
  receiverName,
  type Wire,
  wireKeys,
  wireOf,
  wiringScope,
} from "../../facts/wiring/wire";
import { folderOf, joinPath } from "../paths";
import type { World } from "../world";
import { isInTest, isMeant } from "./applications";
import {
  ancestorsOf,
  type Context,
  calleesOf,
  contextOf,
  enter,
  isDeclaration,
  isText,
  type Meaning,
  meaningsOf,
} from "./values";

/** A parameter is whatever the function's callers pass. The first also stands for the function, which may be mounted. */
function passedTo(fn: Declaration, parameter: Compound, context: Context): Meaning[] {
  const { world } = context;
  const names = fn.kind === "constructor" ? [fn.parent?.name ?? ""] : isWire(fn) ? [] : [fn.name, ""];
  // Modules often register their routes through a method of an interface.
  const mayRun = (callee: Declaration) =>
    callee === fn || (callee.parent?.kind === "interface" && fn.kind === "method");
  const passed = names
    .flatMap((name) => world.catalogue.get(wiringScope, wireKeys.calls(name)))
    .filter((call) => isInTest(fn) || !isInTest(call))
    .flatMap((call) => {
      const value = wireOf(call).value as Compound;
      const caller = enter({ ...context, calls: undefined }, call);
      const callees = caller ? calleesOf(caller, value) : [];
      // An extension method is called on a router whose type is a dependency's, so often only its name shows it.
      const isByName = fn.kind === "constructor" || (parameter.name === receiverName && callees.length === 0);
      if (!caller || !(isByName || callees.some(mayRun))) return [];
      return meaningsOf(
        { ...context, calls: new Map([[fn, { args: value.parts ?? [], context: caller }]]) },
        parameter,
      );
    });
  return passed.length > 0 ? passed : parameter.position === 0 ? [fn] : [];
}

/** The routers that an expression of a wire stands for. A call that only adds to a router stands for that router. */
export function routersAt(world: World, wire: Declaration, expression: Expression | undefined): Declaration[] {
  const { framework } = wireOf(wire);
  const meanings = meaningsOf({ world, file: wire.file, unbound: passedTo }, expression).filter(isDeclaration);
  const routers = meanings.flatMap((one) => {
    const found = isWire(one) ? wireOf(one) : undefined;
    if (!found || found.is === "function") return one;
    if (found.framework !== framework) return [];
    return found.is === "router" ? one : routersOf(world, one);
  });
  return [...new Set(routers)];
}

/** The routers that a wire is on. With none that can be traced, the wire stands for its own. */
export function routersOf(world: World, wire: Declaration): readonly Declaration[] {
  const find = () => {
    const routers = routersAt(world, wire, wireOf(wire).on);
    return routers.length > 0 ? routers : [wire];
  };
  return world.cached(wire, "routers", find, []);
}

export const isMadeRouter = (one: Declaration) => isWire(one) && wireOf(one).is === "router";

export const isOnRoot = ({ on }: Wire) => typeof on === "object" && on.op === "root";

/**
 * For each router, the wires that mount or configure it. Those of the root are under `undefined`, and those that mount
 * a whole folder are under `folders`.
 */
export function linksOf(
  world: World,
  framework: string,
): (router: Declaration | "folders" | undefined) => Declaration[] {
  const find = () => {
    const routersLinkedBy = (link: Declaration) => {
      const wire = wireOf(link);
      if (wire.folder !== undefined) return ["folders" as const];
      // A class brings along the routes that it inherits.
      if (wire.is === "mount")
        return routersAt(world, link, wire.child).flatMap((one) =>
          one.kind === "class" ? [one, ...ancestorsOf(world, one)] : one,
        );
      // In `app.use(other)` the other may be a router, which is then mounted and is no middleware.
      if (wire.prefix === undefined && routersAt(world, link, wire.middleware).some(isMadeRouter)) return [];
      return isOnRoot(wire) ? [undefined] : routersOf(world, link);
    };
    const links = world.catalogue
      .get(wiringScope, wireKeys.links(framework))
      .flatMap((link) => (isMeant(world, link) ? routersLinkedBy(link).map((router) => ({ router, link })) : []));
    return groupBy(links, ({ router }) => router);
  };
  const table = world.cached<ReturnType<typeof find>>(world, `links ${framework}`, find, new Map());
  return (router) => table.get(router)?.map(({ link }) => link) ?? [];
}

/** For each type, the controllers that are it or inherit from it. */
function controllersOf(world: World, framework: string, type: Declaration): Declaration[] {
  const find = () => {
    const controllers = world.catalogue
      .get(wiringScope, wireKeys.links(framework))
      .flatMap((link) => (wireOf(link).serves ? routersOf(world, link) : []));
    return groupBy(
      controllers.flatMap((controller) =>
        [controller, ...ancestorsOf(world, controller)].map((base) => ({ base, controller })),
      ),
      ({ base }) => base,
    );
  };
  const table = world.cached<ReturnType<typeof find>>(world, `controllers ${framework}`, find, new Map());
  return table.get(type)?.map(({ controller }) => controller) ?? [];
}

const isType = ({ kind }: Declaration) => kind === "class" || kind === "interface";

export const hasPrefix = (links: readonly Declaration[]) =>
  links.some((link) => wireOf(link).is === "configure" && wireOf(link).prefix !== undefined);

/**
 * What a router that nothing mounts hangs under. For a method, that is each controller that has it, or else its class.
 * For a class with no prefix, it is the nearest supertype that has one.
 */
export function holdersOf(world: World, framework: string, router: Declaration): (Declaration | undefined)[] {
  if (isType(router)) {
    const links = linksOf(world, framework);
    return [hasPrefix(links(router)) ? undefined : ancestorsOf(world, router).find((base) => hasPrefix(links(base)))];
  }
  if (!isFunction(router) || !router.parent || !isType(router.parent)) return [undefined];
  const controllers = controllersOf(world, framework, router.parent);
  return controllers.length > 0 ? controllers : [router.parent];
}

/** The folders between the one that a wire mounts and a router's file. Undefined if the router is not inside it. */
export function foldersBelow(world: World, mount: Declaration, router: Declaration): string | undefined {
  const parts = meaningsOf(contextOf(world, mount), wireOf(mount).folder).filter(isText);
  const folder = joinPath(folderOf(mount.file.path), ...parts.map((part) => part.replaceAll(hole, "")));
  const isInside = parts.length > 0 && router.file !== mount.file && router.file.path.startsWith(`${folder}/`);
  // A folder that is named `_id` stands for a parameter.
  return isInside ? folderOf(router.file.path.slice(folder.length + 1)).replace(/(^|\/)_/g, "$1:") : undefined;
}
