/**
 * Finds what a template names without an import: a registered or auto-imported component, an Angular selector or pipe,
 * and the class that owns a template file. Each is published under a kind and a name, and is looked up as a member of a
 * module that does not exist.
 */
import { roleOf } from "@x/files/roles";
import type { FactsBuilder } from "../../../facts/builder";
import { type Declaration, type Outline, Space, type Term } from "../../../facts/model";
import { member, moduleNamed } from "../../../facts/terms";
import { valueOfDeclarations } from "../../../resolve/names";
import { external, instanceOf, unionOf, unknownValue, type Value } from "../../../resolve/values";
import type { World } from "../../../resolve/world";
import { isInNuxtProject, nuxtNameOf } from "./nuxt";

/** `tag` is a component that code registers with Vue, and `file` one that is only known to exist. */
type Kind = "tag" | "file" | "selector" | "pipe" | "owner";

export const registryScope = "js@components";
export const registryModule: Value = { is: "module", scope: registryScope, declaration: undefined, path: "" };
const maxRivals = 16;

export const register = (facts: FactsBuilder, declaration: Declaration, kind: Kind, name: string): void =>
  facts.publish(declaration, [registryScope, `${kind} ${name}`]);

export const registered = (facts: FactsBuilder, kind: Exclude<Kind, "file">, name: string): Term =>
  member(moduleNamed(registryScope, facts.file), `${kind} ${name}`);

const guess = (declarations: readonly Declaration[]): Value =>
  declarations.length === 0
    ? external()
    : { is: "declared", declarations, receiver: undefined, bindings: undefined, isGuess: true };

/** A file's own declarations come first. What a test declares, often a stub, is seen by that test alone. */
function visibleFrom(found: readonly Declaration[], file: Outline): readonly Declaration[] {
  const own = found.filter((one) => one.file === file);
  const isTest = ({ path }: Outline) => roleOf(path) === "test";
  return own.length > 0 ? own : found.filter((one) => isTest(file) || !isTest(one.file));
}

function onlyOf(world: World, found: readonly Declaration[]): Value {
  const values = found.map((one) => valueOfDeclarations(world, [one], Space.value) ?? unknownValue);
  if (values.length === 1 && values[0]) return values[0];
  return found.some(({ kind }) => kind === "alias") ? unionOf(values) : guess(found);
}

/** A component's file that nothing is seen to register is only a candidate, unless Nuxt imports it by that name. */
function findByFileName(world: World, tag: string, file: Outline): Value {
  const find = (name: string) => world.catalogue.nearest(registryScope, `file ${name}`, file.path, maxRivals);
  const name = find(tag).length > 0 ? tag : tag.replace(/^Lazy(?=[A-Z])/, "");
  const imported = find(name).filter(
    ({ file: { path } }) => nuxtNameOf(path) === name && isInNuxtProject(world, path, file.path),
  );
  return imported.length > 0 ? onlyOf(world, imported) : guess(find(name));
}

export function findRegistered(world: World, key: string, file: Outline): Value {
  const found = world.catalogue.nearest(registryScope, key, file.path, maxRivals);
  if (key.startsWith("owner ")) return found.length > 0 ? unionOf(found.map((one) => instanceOf(one))) : unknownValue;
  const visible = visibleFrom(found, file);
  if (visible.length === 0 && key.startsWith("tag ")) return findByFileName(world, key.slice("tag ".length), file);
  return onlyOf(world, visible);
}
