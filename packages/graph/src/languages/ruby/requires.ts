/** Finds the file that `require` or `require_relative` loads. */
import type { FactsBuilder } from "../../facts/builder";
import type { Declaration } from "../../facts/model";
import { ownOrClosest } from "../../resolve/namesakes";
import { folderOf, joinPath } from "../../resolve/paths";
import { external, missing, moduleOf, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { featuresScope, topScope } from "./scopes";

/** The folders that gems, test runners and Rails put on the load path. */
const loadPath = /(?<=^|\/)(?:lib|test|spec|app\/[^/]+)\//g;

export function publishFeature(facts: FactsBuilder): void {
  const { path } = facts;
  if (!path.endsWith(".rb")) return;
  for (const { 0: folder, index } of path.matchAll(loadPath)) {
    facts.publish(facts.file, [featuresScope, path.slice(index + folder.length)]);
  }
}

export function findModule(world: World, specifier: string, context: Declaration): Value {
  // These are the starting points of `findConstant`.
  if (specifier.startsWith("@")) return { is: "module", scope: topScope, declaration: context, path: specifier };
  const { catalogue } = world;
  const name = /\.(?:rb|rake|ru)$/.test(specifier) ? specifier : `${specifier}.rb`;
  if (specifier.startsWith(".")) {
    const file = catalogue.file(joinPath(folderOf(context.file.path), name)) ?? catalogue.file(joinPath(name));
    return file ? moduleOf(file) : missing;
  }
  const others = catalogue.get(featuresScope, name).filter(({ file }) => file !== context.file);
  const file = ownOrClosest(others, context.file)[0] ?? (name.includes("/") ? catalogue.file(name) : undefined);
  return file ? moduleOf(file) : external(specifier);
}
