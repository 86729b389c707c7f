/** Follows a router up through all that it is mounted on, to find its prefixes and middleware. */
import { groupBy } from "@x/common";
import { type Declaration, isFunction } from "../../facts/model";
import {
  type Compound,
  type Expression,
  hole,
  isWire,
  type Wire,
  wireKeys,
  wireOf,
  wiringScope,
} from "../../facts/wiring/wire";
import { mroOf } from "../members";
import { closest, folderOf } from "../paths";
import { instanceOf } from "../values";
import type { World } from "../world";
import {
  type Context,
  calleesOf,
  enter,
  isDeclaration,
  isText,
  labelsOf,
  type Meaning,
  meaningsOf,
  textsOf,
} from "./values";

/** One way down to a router. */
export interface Mounting {
  prefix: string;
  middleware: readonly string[];
  methods?: readonly string[];
  /** Whole paths that lose the prefix which is given with them. */
  exemptions?: readonly { prefix: string; path: string }[];
  /** Whether it starts at something that the framework made. */
  isProven: boolean;
}

const maxMountings = 16;

/** Joins paths with one slash. A trailing slash is kept as it is written. */
export const joinPaths = (head: string, tail: string): string =>
  head && tail ? `${head.replace(/\/$/, "")}/${tail.replace(/^\//, "")}` : head || tail;

/** A parameter is whatever the function's callers pass. The first also stands for the function, which may be mounted. */
function passedTo(fn: Declaration, parameter: Compound, context: Context): Meaning[] {
  const { world } = context;
  const names = fn.kind === "constructor" ? [fn.parent?.name ?? ""] : isWire(fn) ? [] : [fn.name, ""];
  const passed = names
    .flatMap((name) => world.catalogue.get(wiringScope, wireKeys.calls(name)))
    .flatMap((call) => {
      const value = wireOf(call).value as Compound;
      const caller = enter({ ...context, calls: undefined }, call);
      if (!caller || (fn.kind !== "constructor" && !calleesOf(caller, value).includes(fn))) return [];
      return meaningsOf(
        { ...context, calls: new Map([[fn, { args: value.parts ?? [], context: caller }]]) },
        parameter,
      );
    });
  return passed.length > 0 ? passed : parameter.position === 0 ? [fn] : [];
}

export const contextOf = (world: World, { file }: Declaration): Context => ({ world, file });

/** The routers that an expression of a wire stands for. A call that only adds to a router stands for that router. */
function routersAt(world: World, wire: Declaration, expression: Expression | undefined): Declaration[] {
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
function routersOf(world: World, wire: Declaration): readonly Declaration[] {
  const find = () => {
    const routers = routersAt(world, wire, wireOf(wire).on);
    return routers.length > 0 ? routers : [wire];
  };
  return world.cached(wire, "routers", find, []);
}

const isOnRoot = ({ on }: Wire) => typeof on === "object" && on.op === "root";

/** For each router, the wires that mount or configure it. Those of the root are under `undefined`. */
function linksOf(world: World, framework: string) {
  const find = () => {
    const links = world.catalogue.get(wiringScope, wireKeys.links(framework)).flatMap((link) => {
      const wire = wireOf(link);
      const routers =
        wire.is === "mount"
          ? routersAt(world, link, wire.child)
          : isOnRoot(wire)
            ? [undefined]
            : routersOf(world, link);
      return routers.map((router) => ({ router, link }));
    });
    return groupBy(links, ({ router }) => router);
  };
  return world.cached(world, `links ${framework}`, find, new Map());
}

/** Adds what a wire says to each way down. */
function extended(world: World, above: readonly Mounting[], link: Declaration, hasPrefix = true): Mounting[] {
  const wire = wireOf(link);
  const context = contextOf(world, link);
  // Where a prefix is optional, the argument in its place may be the router or a function.
  const meanings = (wire.prefix as Compound | undefined)?.op === "object" ? [] : meaningsOf(context, wire.prefix);
  const isAbsent =
    !hasPrefix ||
    (!meanings.some(isText) &&
      (wire.is !== "router" || meanings.length > 0 || typeof wire.prefix !== "object" || wire.prefix.op !== "name"));
  const prefixes = isAbsent ? [""] : textsOf(context, wire.prefix);
  const children = wire.is === "mount" ? labelsOf(wire.child).slice(-1) : [];
  const added = labelsOf(wire.middleware).filter((name) => !children.includes(name) && !prefixes.includes(name));
  const methods = wire.method === undefined ? undefined : textsOf(context, wire.method);
  const exempt = wire.is === "configure" ? meaningsOf(context, wire.except).filter(isText) : [];
  return above.flatMap((one) =>
    prefixes.map((prefix) => ({
      ...one,
      prefix: joinPaths(one.prefix, prefix === hole ? "" : prefix),
      middleware: [...one.middleware, ...added],
      methods: methods ?? one.methods,
      exemptions: [...(one.exemptions ?? []), ...exempt.map((path) => ({ prefix, path }))],
    })),
  );
}

/**
 * A method hangs under its class, or, if that has no prefix, under the classes with one that inherit it. A class with no
 * prefix hangs under the nearest supertype that has one.
 */
function holdersOf(world: World, framework: string, router: Declaration): (Declaration | undefined)[] {
  const type = isFunction(router) ? router.parent : router;
  if (type?.kind !== "class" && type?.kind !== "interface") return [undefined];
  const links = linksOf(world, framework);
  const hasPrefix = (one: Declaration): boolean =>
    links.get(one)?.some(({ link }: { link: Declaration }) => wireOf(link).prefix !== undefined) ?? false;
  const supertypesOf = (one: Declaration) =>
    mroOf(world, instanceOf(one)).flatMap((base) =>
      base.is === "instance" && base.declaration !== one ? base.declaration : [],
    );
  if (type === router) return [hasPrefix(type) ? undefined : supertypesOf(type).find(hasPrefix)];
  const heirs = hasPrefix(type)
    ? []
    : [...links.keys()].filter((one) => one?.kind === "class" && hasPrefix(one) && supertypesOf(one).includes(type));
  return heirs.length > 0 ? heirs : [type];
}

/** The ways down to a router, or with none to the root. `below` holds the routers that led here. */
function mountingsOf(
  world: World,
  framework: string,
  router: Declaration | undefined,
  below: readonly Declaration[],
  from: Declaration,
): Mounting[] {
  if (router && (below.includes(router) || below.length > 2 * maxMountings)) return [];
  const path = router ? [...below, router] : below;
  const up = (routers: readonly (Declaration | undefined)[]) =>
    routers.flatMap((one) => mountingsOf(world, framework, one, path, from));
  const all: Declaration[] = (linksOf(world, framework).get(router) ?? []).map(
    ({ link }: { link: Declaration }) => link,
  );
  const links = router ? all : ofSameApplication(world, all, from);
  const mounts = links.filter((link) => wireOf(link).is === "mount");
  const isMade = router !== undefined && isWire(router) && wireOf(router).is === "router";
  let ways = mounts.flatMap((mount) => {
    const mounted = extended(world, up(routersOf(world, mount)), mount);
    return isMade
      ? extended(world, mounted, router, !wireOf(mount).replacesPrefix || wireOf(mount).prefix === undefined)
      : mounted;
  });
  if (!router) ways = [{ prefix: "", middleware: [], isProven: false }];
  else if (isMade) {
    const parents = routersAt(world, router, wireOf(router).on).filter(
      (one) => one.kind !== "file" || wireOf(router).looksLikeRouter,
    );
    if (parents.length > 0 && ways.length === 0) ways = extended(world, up(parents), router);
    if (ways.length === 0) ways = extended(world, up([undefined]), router);
    if (!wireOf(router).needsProof) ways = ways.map((way) => ({ ...way, isProven: true }));
  } else if (ways.length === 0) {
    ways = up(holdersOf(world, framework, router));
  }
  for (const link of links) {
    // Middleware that is added to a router does not apply to what the same file put on it earlier.
    const { declarations } = link.file;
    const isLater =
      wireOf(link).prefix === undefined &&
      link.file === from.file &&
      isMade &&
      declarations.indexOf(link) > declarations.indexOf(from);
    if (wireOf(link).is === "configure" && !isLater) ways = extended(world, ways, link);
  }
  return ways.slice(0, maxMountings);
}

const isAround = (outer: Declaration, inner: Declaration) =>
  `/${inner.file.path}`.startsWith(`/${folderOf(outer.file.path)}/`.replace("//", "/"));

const manifestsAround = (world: World, wire: Declaration) =>
  world.catalogue
    .get(wiringScope, wireKeys.manifests(wireOf(wire).framework ?? ""))
    .filter((manifest) => isAround(manifest, wire));

/** Whether two wires belong to one application, which has one root. */
function isNear(world: World, link: Declaration, wire: Declaration): boolean {
  const [own, other] = [link, wire].map((one) => manifestsAround(world, one));
  return (
    isAround(link, wire) || (own?.length === other?.length && (own?.every((one) => other?.includes(one)) ?? false))
  );
}

/** Of the wires that configure a root, those of the program that holds `wire`. Only one can give it a prefix. */
function ofSameApplication(world: World, links: readonly Declaration[], wire: Declaration): Declaration[] {
  const near = links.filter((link) => isNear(world, link, wire));
  const prefixed = near.filter((link) => wireOf(link).prefix !== undefined);
  const around = prefixed.filter((link) => isAround(link, wire));
  const [chosen] = closest(around.length > 0 ? around : prefixed, wire.file.path, ({ file }) => file.path);
  return near.filter((link) => link === chosen || !prefixed.includes(link));
}

/** Whether the framework is known to be in use where the wire is written. */
export const isSwitchedOn = (world: World, wire: Declaration): boolean =>
  !wireOf(wire).needsProof || manifestsAround(world, wire).length > 0;

/** The ways down to a route or a request. Empty if it only looks like one, as `cache.get(key, fallback)` does. */
export function mountingsFor(world: World, declaration: Declaration): Mounting[] {
  const { on, framework = "", looksLikeRouter } = wireOf(declaration);
  const ways = routersOf(world, declaration).flatMap((router) =>
    mountingsOf(world, framework, router, [], declaration),
  );
  if (ways.some(({ isProven }) => isProven)) return ways.filter(({ isProven }) => isProven);
  const isOwnRouter = typeof on !== "object" || on.op === "wire" || on.op === "root";
  return (isOwnRouter || looksLikeRouter) && isSwitchedOn(world, declaration) ? ways : [];
}
