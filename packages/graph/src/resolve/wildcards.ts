/**
 * Finds a name through wildcard imports, such as `export * from "./door"`, which may lead to further wildcards.
 *
 * A few are simply tried in turn. A barrel can gather thousands of modules, and trying each for each name would be
 * quadratic. Its modules are therefore listed once, in the order of the search, with a table of which has which name.
 */
import { namesakeKey } from "../facts/keys";
import { Flag, has, isInOneFile, nothing, type Scope } from "../facts/model";
import { contentOf } from "./evaluate";
import { findInheritedMember } from "./members";
import { findDeclared, outside, type Search } from "./names";
import { isKnown, missing, type Value } from "./values";
import type { World } from "./world";

/** A scope with more wildcards than this gets a table, and so do those from which a search spreads to more modules. */
const maxModulesTried = 12;
const tooMany = Symbol();

/** Looks in what one wildcard imports, but not in the wildcards there. */
function findIn(world: World, source: Value, search: Search, seesPrivate: boolean): Value | undefined {
  if (source.is === "module") return findDeclared(world, source.scope, search, seesPrivate);
  if (source.is !== "external" && source.is !== "missing")
    return findInheritedMember(world, source, search.name, search.space);
  search.otherwise ??= source.is === "missing" ? missing : outside(world, search.name, search.file);
  return undefined;
}

/**
 * How a search goes on into a module's own wildcards. It is `quick` at first, and starts again with `tables` if it
 * spreads too far. It is `slow` where a table is asked for while it is being made, as one wildcard's path may need another.
 */
type Manner = "quick" | "tables" | "slow";

function findBehind(world: World, scope: Scope, search: Search, seesPrivate: boolean, manner: Manner) {
  const count = world.catalogue.count(scope, "*");
  if (count === 0) return undefined;
  if (manner === "slow" || (manner === "quick" && count <= maxModulesTried)) {
    return tryInTurn(world, scope, search, seesPrivate, manner);
  }
  const list = () => listSources(world, scope, seesPrivate);
  const table = world.cached(world, `wildcards ${seesPrivate} ${scope}`, list, undefined);
  return table ? findInTable(world, table, search) : tryInTurn(world, scope, search, seesPrivate, "slow");
}

function tryInTurn(
  world: World,
  scope: Scope,
  search: Search,
  seesPrivate: boolean,
  manner: Manner,
): Value | typeof tooMany | undefined {
  for (const wildcard of world.catalogue.get(scope, "*")) {
    if (!seesPrivate && has(wildcard, Flag.private)) continue;
    const source = contentOf(world, wildcard.type, wildcard.file);
    if (source.is === "module") {
      search.visited ??= new Set([scope]);
      if (search.visited.has(source.scope)) continue;
      if (search.visited.add(source.scope).size > 2 * maxModulesTried && manner === "quick") return tooMany;
    }
    const isInside = has(wildcard, Flag.seesPrivate);
    const found =
      findIn(world, source, search, isInside) ??
      (source.is === "module" ? findBehind(world, source.scope, search, isInside, manner) : undefined);
    if (found === tooMany || (found && isKnown(found))) return found;
  }
  return undefined;
}

interface Source {
  value: Value;
  seesPrivate: boolean;
  /** Its place in the search, and the first place after the sources that its own wildcards bring. */
  place: number;
  end: number;
}

interface SourceTable {
  /** The modules that have each name. */
  byName: Map<string, Source[]>;
  /** One scope of each sort that those modules have. */
  sorts: Map<string, Scope>;
  /** The sources whose names cannot be listed, such as a package that many files share. */
  unlisted: Source[];
}

function listSources(world: World, start: Scope, startSeesPrivate: boolean): SourceTable {
  const table: SourceTable = { byName: new Map(), sorts: new Map(), unlisted: [] };
  const visited = new Set([start]);
  let count = 0;
  const visit = (scope: Scope, seesPrivate: boolean) => {
    for (const wildcard of world.catalogue.get(scope, "*")) {
      if (!seesPrivate && has(wildcard, Flag.private)) continue;
      const value = contentOf(world, wildcard.type, wildcard.file);
      if (value.is === "module" && visited.has(value.scope)) continue;
      const source = { value, seesPrivate: has(wildcard, Flag.seesPrivate), place: count++, end: 0 };
      if (value.is === "module" && isInOneFile(value.scope)) {
        table.sorts.set(typeof value.scope, value.scope);
        for (const name of world.catalogue.namesIn(value.scope)) {
          if (!table.byName.get(name)?.push(source)) table.byName.set(name, [source]);
        }
      } else if (!isOutside(source) || !table.unlisted.some(isOutside)) {
        table.unlisted.push(source);
      }
      if (value.is === "module") {
        visited.add(value.scope);
        visit(value.scope, source.seesPrivate);
      }
      source.end = count;
    }
  };
  visit(start, startSeesPrivate);
  return table;
}

/** Such a source only says what a name is if nothing else has it, so the first is enough. */
const isOutside = ({ value }: Source) => value.is === "external" || value.is === "missing";

function findInTable(world: World, { byName, sorts, unlisted }: SourceTable, search: Search): Value | undefined {
  for (const like of sorts.values()) world.tracker.note(namesakeKey(like, search.name));
  const sources = [...(byName.get(search.name) ?? nothing), ...unlisted].sort((a, b) => a.place - b.place);
  let next = 0;
  for (const { value, seesPrivate, place, end } of sources) {
    if (place < next || (value.is === "module" && search.visited?.has(value.scope))) continue;
    const found = findIn(world, value, search, seesPrivate);
    if (found && isKnown(found)) return found;
    // A module's own name hides those that its wildcards bring, even if nothing is known of it.
    if (found) next = end;
  }
  return undefined;
}

export function findThroughWildcards(world: World, scope: Scope, search: Search): Value | undefined {
  const found = findBehind(world, scope, search, true, "quick");
  if (found !== tooMany) return found;
  search.visited = undefined;
  // The tables are those of the imported modules, which other importers can share.
  return tryInTurn(world, scope, search, true, "tables") as Value | undefined;
}
