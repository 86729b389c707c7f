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
import { closest, folderOf, joinPath } from "../paths";
import type { World } from "../world";
import { methodsOf } from "./methods";
import {
  ancestorsOf,
  type Context,
  calleesOf,
  enter,
  isDeclaration,
  isText,
  labelsOf,
  type Meaning,
  meaningsOf,
  middlewareNamesOf,
  textsOf,
} from "./values";

/** One way down to a router. */
export interface Mounting {
  /** The prefix of the whole application, and that of the routers below it. */
  root: string;
  prefix: string;
  middleware: readonly string[];
  tokens?: Tokens;
  templates?: readonly string[];
  /** The class that serves a method, which may have inherited it. */
  controller?: Declaration;
  methods?: readonly string[];
  /** The paths that do not get the root's prefix. */
  exemptions?: readonly string[];
  /** Whether it starts at something that the framework made. */
  isProven: boolean;
}

/** For each text to replace in a path, the values that it takes. */
export type Tokens = Readonly<Record<string, readonly string[]>>;

const maxMountings = 32;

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

/** Whether what the wire's rule requires is there. */
export function isMeant(world: World, wire: Declaration): boolean {
  const { requires } = wireOf(wire);
  return requires === undefined || meaningsOf(contextOf(world, wire), requires).length > 0;
}

/** A token whose value is not known is left out of the path. */
export function tokensOf(context: Context, { tokens }: Wire): Tokens {
  const entries = ((tokens as Compound | undefined)?.parts ?? []) as Compound[];
  const valuesOf = ({ parts }: Compound) => textsOf(context, parts?.[0]).map((text) => (text === hole ? "" : text));
  return Object.fromEntries(entries.map((entry) => [entry.name, valuesOf(entry)]));
}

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

/**
 * For each router, the wires that mount or configure it. Those of the root are under `undefined`, and those that mount
 * a whole folder are under `folders`.
 */
function linksOf(world: World, framework: string): (router: Declaration | "folders" | undefined) => Declaration[] {
  const find = () => {
    const routersLinkedBy = (link: Declaration) => {
      const wire = wireOf(link);
      if (wire.folder !== undefined) return ["folders" as const];
      if (wire.is === "mount") return routersAt(world, link, wire.child);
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
  const added = middlewareNamesOf(wire.middleware).filter(
    (name) => !children.includes(name) && !prefixes.includes(name),
  );
  const removed = labelsOf(wire.without);
  const methods = wire.method === undefined ? undefined : methodsOf(context, wire.method);
  const exempt = wire.is === "configure" ? meaningsOf(context, wire.except).filter(isText) : [];
  const templates = meaningsOf(context, wire.template).filter(isText);
  const tokens = tokensOf(context, wire);
  const side = wire.is === "configure" && isOnRoot(wire) ? "root" : "prefix";
  return above.flatMap((one) =>
    prefixes.map((prefix) => ({
      ...one,
      [side]: joinPaths(one[side], prefix === hole ? "" : prefix),
      middleware: [...one.middleware, ...added].filter((name) => !removed.includes(name)),
      methods: methods ?? one.methods,
      exemptions: [...(one.exemptions ?? []), ...exempt],
      templates: [...(one.templates ?? []), ...templates],
      tokens: { ...one.tokens, ...tokens },
    })),
  );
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

const hasPrefix = (links: readonly Declaration[]) =>
  links.some((link) => wireOf(link).is === "configure" && wireOf(link).prefix !== undefined);

/**
 * What a router that nothing mounts hangs under. For a method, that is each controller that has it, or else its class.
 * For a class with no prefix, it is the nearest supertype that has one.
 */
function holdersOf(world: World, framework: string, router: Declaration): (Declaration | undefined)[] {
  if (isType(router)) {
    const links = linksOf(world, framework);
    return [hasPrefix(links(router)) ? undefined : ancestorsOf(world, router).find((base) => hasPrefix(links(base)))];
  }
  if (!isFunction(router) || !router.parent || !isType(router.parent)) return [undefined];
  const controllers = controllersOf(world, framework, router.parent);
  return controllers.length > 0 ? controllers : [router.parent];
}

/** The folders between the one that a wire mounts and a router's file. Undefined if the router is not inside it. */
function foldersBelow(world: World, mount: Declaration, router: Declaration): string | undefined {
  const parts = meaningsOf(contextOf(world, mount), wireOf(mount).folder).filter(isText);
  const folder = joinPath(folderOf(mount.file.path), ...parts.map((part) => part.replaceAll(hole, "")));
  const isInside = parts.length > 0 && router.file !== mount.file && router.file.path.startsWith(`${folder}/`);
  // A folder that is named `_id` stands for a parameter.
  return isInside ? folderOf(router.file.path.slice(folder.length + 1)).replace(/(^|\/)_/g, "$1:") : undefined;
}

/** The ways down to a router, or with none to the root. `below` holds the routers that led here. */
function mountingsOf(
  world: World,
  framework: string,
  router: Declaration | undefined,
  below: readonly Declaration[],
  from: Declaration,
): Mounting[] {
  if (router && (below.includes(router) || below.length > maxMountings)) return [];
  const path = router ? [...below, router] : below;
  const up = (routers: readonly (Declaration | undefined)[]) =>
    routers.flatMap((one) => mountingsOf(world, framework, one, path, from));
  const linksTo = linksOf(world, framework);
  const links = router ? linksTo(router) : ofSameApplication(world, linksTo(undefined), from);
  const written = links.filter((link) => wireOf(link).is === "mount");
  const mounts = written.filter((mount) => !wireOf(mount).isDefault || written.length === 1);
  const isMade = router !== undefined && isWire(router) && wireOf(router).is === "router";
  let ways = mounts.flatMap((mount) => {
    const mounted = extended(world, up(routersOf(world, mount)), mount);
    return isMade
      ? extended(world, mounted, router, !wireOf(mount).replacesPrefix || wireOf(mount).prefix === undefined)
      : mounted;
  });
  if (!router) ways = [{ root: "", prefix: "", middleware: [], isProven: false }];
  else if (isMade) {
    const parents = routersAt(world, router, wireOf(router).on).filter(
      (one) => one.kind !== "file" || wireOf(router).looksLikeRouter,
    );
    if (parents.length > 0 && ways.length === 0) ways = extended(world, up(parents), router);
    if (ways.length === 0) ways = extended(world, up([undefined]), router);
    if (!wireOf(router).needsProof) ways = ways.map((way) => ({ ...way, isProven: true }));
  } else if (ways.length === 0) {
    ways = linksTo("folders").flatMap((mount) => {
      const folders = isFunction(router) ? foldersBelow(world, mount, router) : undefined;
      if (folders === undefined) return [];
      const added = wireOf(mount).addsFolders && !hasPrefix(links) ? folders : "";
      const mounted = extended(world, up(routersOf(world, mount)), mount);
      return mounted.map((way) => ({ ...way, prefix: joinPaths(way.prefix, added) }));
    });
  }
  if (router && ways.length === 0 && !isMade) {
    ways = holdersOf(world, framework, router).flatMap((holder) =>
      up([holder]).map((way) => (isFunction(router) ? { ...way, controller: holder } : way)),
    );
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
  (!wireOf(wire).needsProof || manifestsAround(world, wire).length > 0) && isMeant(world, wire);

/** The ways down to a route or a request. Empty if it only looks like one, as `cache.get(key, fallback)` does. */
export function mountingsFor(world: World, declaration: Declaration): Mounting[] {
  const { on, framework = "", looksLikeRouter } = wireOf(declaration);
  if (!isMeant(world, declaration)) return [];
  const ways = routersOf(world, declaration).flatMap((router) =>
    mountingsOf(world, framework, router, [], declaration),
  );
  if (ways.some(({ isProven }) => isProven)) return ways.filter(({ isProven }) => isProven);
  const isOwnRouter = typeof on !== "object" || on.op === "wire" || on.op === "root";
  return (isOwnRouter || looksLikeRouter) && isSwitchedOn(world, declaration) ? ways : [];
}
