/**
 * Finds the names that plain scripts share. Only a page knows which scripts run together, so a name is resolved when a
 * page loads both its script and the one that uses it. Otherwise its declarations are only candidates.
 */
import type { FactsBuilder } from "../../facts/builder";
import { type Declaration, isFunction, isVariable, type Outline, Space } from "../../facts/model";
import { pick } from "../../resolve/names";
import { baseNameOf, folderOf, joinPath } from "../../resolve/paths";
import type { Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { globalsScope, scriptsScope } from "./script";

/** The scope in which a page is found by the file name of each script that it loads. */
const pagesScope = "js@pages";

export function publishPage(facts: FactsBuilder, text: string): void {
  if (!/\.html?$/.test(facts.path)) return;
  const sources = [...text.matchAll(/<script\b[^<>]{0,500}?\bsrc=["']?([\w./@-]+\.js)\b/gi)].map(
    ([, source = ""]) => source,
  );
  // A path from the site's root keeps its slash, since we do not know which folder is served.
  facts.outline.settings = sources.map((source) =>
    source.startsWith("/") ? source : joinPath(folderOf(facts.path), source),
  );
  for (const name of new Set(sources.map(baseNameOf))) facts.publish(facts.file, [pagesScope, name]);
}

const loads = ({ file: page }: Declaration, { path }: Outline) =>
  (page.settings as string[]).some((source) =>
    source.startsWith("/") ? `/${path}`.endsWith(source) : source === path,
  );

export function findGlobal(world: World, name: string, file: Outline, space: Space) {
  const found = world.catalogue.nearest(globalsScope, name, file.path, 8);
  const ambient = pick(
    world,
    found.filter((one) => one.file.path.endsWith(".d.ts")),
    space,
  );
  if (ambient || found.length === 0) return ambient;
  const pages = world.catalogue.get(pagesScope, baseNameOf(file.path)).filter((page) => loads(page, file));
  const loaded = found.filter((one) => pages.some((page) => loads(page, one.file)));
  if (new Set(loaded.map((one) => one.file)).size === 1) return pick(world, loaded, space);
  const isScript = world.catalogue.get(scriptsScope, file.path).length > 0;
  const mayBeMeant = (one: Declaration) =>
    isScript ? isFunction(one) || isVariable(one) || one.kind === "class" : space === Space.call && isFunction(one);
  const declarations = found.filter(mayBeMeant);
  if (declarations.length === 0) return undefined;
  return { is: "declared", declarations, receiver: undefined, bindings: undefined, isGuess: true } satisfies Value;
}
