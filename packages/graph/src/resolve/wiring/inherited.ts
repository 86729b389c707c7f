/**
 * Follows a request that a base class sends to a URL which each subclass supplies:
 *
 *     abstract class Crud { abstract base: string; list() { return http.get(this.base); } }
 *     class Tags extends Crud { base = "/api/tags"; }
 *     new Tags().list();
 *
 * In `Crud.list` the URL is unknown. It is known where `list` is called on a `Tags`, so the edge starts there.
 */
import { constructorName, type Declaration, type Outline, type Site } from "../../facts/model";
import { type Compound, inheritedRequestsKey, superCallName, wireOf } from "../../facts/wiring/wire";
import type { World } from "../world";
import { isOpen, type Request, requestsOf } from "./requests";
import { ancestorsOf, type Context, classesAt, declarationsAt } from "./values";

/** The context of a method of `self`, in which each constructor has the arguments that its subclass passes to it. */
function contextIn(world: World, self: Declaration, file: Outline): Context {
  const { catalogue } = world;
  const types = [self, ...ancestorsOf(world, self)];
  const calls = new Map();
  for (const [at, type] of types.entries()) {
    const [call] = catalogue.get(type.id, superCallName);
    const [called] = call ? types.slice(at + 1).flatMap(({ inner }) => catalogue.get(inner, constructorName)) : [];
    if (!call || !called) continue;
    const context = { world, file: call.file, calls: new Map(calls) };
    calls.set(called, { args: (wireOf(call).value as Compound).parts ?? [], context });
  }
  return { world, file, self, calls };
}

/** The calls in a file that run such a request, each with what it sends. */
export function inheritedRequests(
  world: World,
  file: Outline,
  sites: readonly Site[],
): { site: Site; requests: Request[] }[] {
  const wires = world.catalogue.get(...inheritedRequestsKey(file.family));
  if (wires.length === 0) return [];
  const context = { world, file };
  const names = new Set(wires.map(({ parent }) => parent?.name));
  return sites.flatMap((site) => {
    const callee = site.kind === "calls" && names.has(site.name) ? site.term.operands[0] : undefined;
    if (callee?.op !== "member") return [];
    const methods = declarationsAt(context, callee);
    const inMethod = wires.filter(({ parent }) => parent && methods.includes(parent));
    const requests = inMethod.flatMap((wire) =>
      classesAt(context, callee.operands[0])
        .filter((type) => type !== wire.parent?.parent)
        .flatMap((type) => requestsOf(contextIn(world, type, wire.file), wire)),
    );
    const unchanged = new Set(
      inMethod.flatMap((wire) => requestsOf({ world, file: wire.file }, wire)).map(({ url }) => url),
    );
    return { site, requests: requests.filter(({ url }) => !isOpen(url) && !unchanged.has(url)) };
  });
}
