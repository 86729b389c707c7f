/** Nuxt imports the components and composables of certain folders by itself. These are its default folders and names. */
import type { FactsBuilder } from "../../../facts/builder";
import type { Outline, Space } from "../../../facts/model";
import { pick } from "../../../resolve/names";
import { baseNameOf, folderOf } from "../../../resolve/paths";
import type { Value } from "../../../resolve/values";
import type { World } from "../../../resolve/world";
import { bundlerConfigsAround } from "../bundlers";
import { exportsScope } from "../script";
import { camelCase, pascalCase, stemOf } from "./names";

const autoImportsScope = "js@auto-imports";
const autoImported = /(^|\/)(composables|utils|stores)\/[^/]+\.[cm]?[jt]s$/;

/** The folder of the nearest Nuxt configuration. */
function nuxtRootOf(world: World, path: string): string | undefined {
  const config = bundlerConfigsAround(world, path).find(({ name }) => name.startsWith("nuxt."));
  return config && folderOf(config.file.path);
}

export function isInNuxtProject(world: World, path: string, user: string): boolean {
  const root = nuxtRootOf(world, user);
  return root !== undefined && root === nuxtRootOf(world, path);
}

/** `BaseFormInput` for `components/base/form/FormInput.vue`: the folders come first, unless the name repeats them. */
export function nuxtNameOf(path: string): string | undefined {
  const parts = /(?:^|\/)components\/(?:global\/)?(.+)/.exec(stemOf(path))?.[1]?.split("/").map(pascalCase);
  const name = parts?.pop();
  if (!parts || !name) return undefined;
  const repeated = parts.findIndex((_, at) => new RegExp(`^${parts.slice(at).join("")}(?![a-z])`).test(name));
  return (repeated === -1 ? parts : parts.slice(0, repeated)).join("") + name;
}

export function publishAutoImports(facts: FactsBuilder): void {
  if (!autoImported.test(facts.path)) return;
  const exports = exportsScope(facts.path);
  for (const declaration of facts.outline.declarations) {
    const name =
      declaration.scope === exports ? declaration.name : declaration.keys.find(([scope]) => scope === exports)?.[1];
    const given = name === "default" ? camelCase(baseNameOf(stemOf(facts.path))) : name;
    if (given) facts.publish(declaration, [autoImportsScope, given]);
  }
}

export function findAutoImport(world: World, name: string, file: Outline, space: Space): Value | undefined {
  if (nuxtRootOf(world, file.path) === undefined) return undefined;
  // The server and the application each have a `utils` of their own.
  const isOnServer = (path: string) => /(^|\/)server\//.test(path.slice(nuxtRootOf(world, path)?.length));
  const isSeen = (path: string) =>
    isInNuxtProject(world, path, file.path) && (isOnServer(path) === isOnServer(file.path) || path.includes("shared/"));
  const found = world.catalogue.nearest(autoImportsScope, name, file.path, 8);
  return pick(
    world,
    found.filter((one) => isSeen(one.file.path)),
    space,
  );
}
