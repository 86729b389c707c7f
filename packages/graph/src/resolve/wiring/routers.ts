/** Follows a router up through all that it is mounted on, to find its prefixes and middleware. */
import { type Declaration, isFunction } from "../../facts/model";
import { type Compound, hole, type Wire, wireOf } from "../../facts/wiring/wire";
import type { World } from "../world";
import { isInTest, isMeant, isSwitchedOn, ofSameApplication } from "./applications";
import { labelsOf, middlewareNamesOf } from "./labels";
import { foldersBelow, hasPrefix, holdersOf, isMadeRouter, isOnRoot, linksOf, routersAt, routersOf } from "./links";
import { methodsOf } from "./methods";
import { type Context, contextOf, isText, meaningsOf, textsOf } from "./values";

export interface Middleware {
  name: string;
  /** It applies only to the paths that start with this one. */
  under?: string;
}

/** One way down to a router. */
export interface Mounting {
  /** The prefix of the whole application, and that of the routers below it. */
  root: string;
  prefix: string;
  middleware: readonly Middleware[];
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

/** A token whose value is not known is left out of the path. */
export function tokensOf(context: Context, { tokens }: Wire): Tokens {
  const entries = ((tokens as Compound | undefined)?.parts ?? []) as Compound[];
  const valuesOf = ({ parts }: Compound) => textsOf(context, parts?.[0]).map((text) => (text === hole ? "" : text));
  return Object.fromEntries(entries.map((entry) => [entry.name, valuesOf(entry)]));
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
  const under = wire.under === undefined ? undefined : textsOf(context, wire.under)[0]?.replace(/\*$/, "");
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
      middleware: [
        ...one.middleware,
        ...added.map((name) => ({ name, under: under && joinPaths(one.prefix, under) })),
      ].filter(({ name }) => !removed.includes(name)),
      methods: methods ?? one.methods,
      exemptions: [...(one.exemptions ?? []), ...exempt],
      templates: [...(one.templates ?? []), ...templates],
      tokens: { ...one.tokens, ...tokens },
    })),
  );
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
  // A test may mount the application's router wherever it likes, and that gives the application no route.
  const all = linksTo(router).filter((link) => isInTest(from) || !isInTest(link));
  const links = router ? all : ofSameApplication(world, all, from);
  // A subclass has a list of actions of its own, which already holds those that it inherits.
  const isRepeated = (mount: Declaration) =>
    router?.kind === "class" && wireOf(from).actions && !routersAt(world, mount, wireOf(mount).child).includes(router);
  const written = links.filter((link) => wireOf(link).is === "mount" && !isRepeated(link));
  const mounts = written.filter((mount) => !wireOf(mount).isDefault || written.length === 1);
  const isMade = router !== undefined && isMadeRouter(router);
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

/** The ways down to a route or a request. Empty if it only looks like one, as `cache.get(key, fallback)` does. */
export function mountingsFor(world: World, declaration: Declaration): Mounting[] {
  const { on, framework = "", looksLikeRouter } = wireOf(declaration);
  if (!isMeant(world, declaration)) return [];
  const ways = routersOf(world, declaration).flatMap((router) =>
    mountingsOf(world, framework, router, [], declaration),
  );
  if (ways.some(({ isProven }) => isProven)) return ways.filter(({ isProven }) => isProven);
  const isOwnRouter = typeof on !== "object" || /^(wire|root|file)$/.test(on.op);
  return (isOwnRouter || looksLikeRouter) && isSwitchedOn(world, declaration) ? ways : [];
}
