/**
 * The order in which Ruby searches for a method: the modules that a class prepends, the class, the modules that it
 * includes, and then the same for its superclass. The latest mixin comes first. For
 *
 *     class Cart < Base; include Priced; include Taxed; prepend Logged; end
 *
 * that is Logged, Cart, Taxed, Priced, Base. A class object has such a list too, which starts at its singleton scope.
 */
import { contentOf } from "../../resolve/evaluate";
import type { Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import {
  heirsScope,
  isSingleton,
  lastName,
  partsName,
  pathOfScope,
  type Relation,
  scopeOfPath,
  singletonOf,
  withoutSingleton,
} from "./scopes";

export interface Ancestor {
  scope: string;
  /** An outside ancestor has methods that we cannot see, and one that is computed may have any, even ours. */
  origin: "ours" | "outside" | "computed";
}

function asAncestor(value: Value): Ancestor {
  if (value.is === "type") return { scope: `${value.declaration.inner}`, origin: "ours" };
  if (value.is === "external" && !value.isInstance && value.name)
    return { scope: scopeOfPath(value.name), origin: "outside" };
  return { scope: scopeOfPath("?"), origin: "computed" };
}

/** The ancestors that a scope names in one way, the latest first. */
export function relatedTo(world: World, scope: string, relation: Relation): Ancestor[] {
  return world.catalogue
    .get(scope, relation)
    .map(({ type, file }) => asAncestor(contentOf(world, type, file)))
    .reverse();
}

/** The modules that concerns add to a class that includes them, directly or through one another. */
function classMethodsOf(world: World, scope: string): Ancestor[] {
  const mixins = [...relatedTo(world, scope, "@prepend"), ...relatedTo(world, scope, "@include")];
  return mixins
    .flatMap((mixin) => withAncestors(world, mixin))
    .flatMap((mixin) =>
      // An outside module may add class methods too.
      mixin.origin === "ours"
        ? relatedTo(world, mixin.scope, "@classMethods").filter(({ origin }) => origin === "ours")
        : { ...mixin, scope: singletonOf(mixin.scope) },
    );
}

const withAncestors = (world: World, ancestor: Ancestor): readonly Ancestor[] =>
  ancestorsOf(world, ancestor.scope).map((one) => (one.scope === ancestor.scope ? ancestor : one));

function linearise(world: World, scope: string): Ancestor[] {
  const base = withoutSingleton(scope);
  const included = [...relatedTo(world, scope, "@include"), ...(isSingleton(scope) ? classMethodsOf(world, base) : [])];
  const superclasses = relatedTo(world, base, "@superclass").map((one) =>
    isSingleton(scope) ? { ...one, scope: singletonOf(one.scope) } : one,
  );
  // Two programs in one repository can give a class of one name different superclasses. Neither can then be trusted.
  const isDisputed = new Set(superclasses.map((one) => one.scope)).size > 1;
  const inherited = isDisputed ? [asAncestor({ is: "unknown" })] : superclasses.slice(0, 1);
  const expand = (ancestors: readonly Ancestor[]) => ancestors.flatMap((one) => withAncestors(world, one));
  const order = [
    ...expand(relatedTo(world, scope, "@prepend")),
    { scope, origin: "ours" } as const,
    ...expand([...included, ...inherited]),
  ];
  // Including a module that an ancestor has already changes nothing.
  const last = new Map(order.map((one, at) => [one.scope, at]));
  return order.filter((one, at) => last.get(one.scope) === at);
}

export const ancestorsOf = (world: World, scope: string): readonly Ancestor[] =>
  world.cached<readonly Ancestor[]>(world, `ancestors of ${scope}`, () => linearise(world, scope), []);

export const isModule = (world: World, scope: string): boolean =>
  world.catalogue.get(scope, partsName)[0]?.kind === "module";

function directHeirsOf(world: World, scope: string): string[] {
  const base = withoutSingleton(scope);
  return world.catalogue.get(heirsScope, lastName(pathOfScope(base))).flatMap(({ name, scope: heir, type, file }) => {
    if (asAncestor(contentOf(world, type, file)).scope !== base) return [];
    if (name === "@classMethods") return isSingleton(scope) ? [] : heirsOf(world, `${heir}`).map(singletonOf);
    return isSingleton(scope) ? singletonOf(`${heir}`) : `${heir}`;
  });
}

/** The scopes that have this one among their ancestors, at any distance. */
export function heirsOf(world: World, scope: string): readonly string[] {
  const collect = () => {
    const found = new Set([scope]);
    for (const next of found) for (const heir of directHeirsOf(world, next)) found.add(withoutDoubling(heir));
    return [...found].slice(1);
  };
  return world.cached<readonly string[]>(world, `heirs of ${scope}`, collect, []);
}

/** The singleton of a singleton is not tracked, which also keeps a module that extends itself from having endless heirs. */
const withoutDoubling = (scope: string) => (isSingleton(scope) ? singletonOf(withoutSingleton(scope)) : scope);
