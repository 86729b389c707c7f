/** Reads Kotlin's packages and imports, which it shares with Java, and pairs `expect` with `actual`. */
import { groupBy } from "@x/common";
import { roleOf } from "@x/files/roles";
import { type Declaration, Flag, has, isFunction, isVariable, nothing, type Outline } from "../../facts/model";
import { childOfType, hasChild } from "../../facts/syntax";
import { member } from "../../facts/terms";
import type { Readers } from "../../facts/walker";
import { fewNamesakes, inFile } from "../../resolve/namesakes";
import { narrowed } from "../../resolve/overloads";
import type { World } from "../../resolve/world";
import { visible as nearestOf, packageScope, packagesScope, qualifiedName } from "../java/packages";
import { namesIn } from "./types";
import { type KotlinWalker, tokenOf } from "./walker";

export const packageReaders: Readers<KotlinWalker> = {
  package_header({ facts }, node) {
    const name = childOfType(node, "qualified_identifier")?.text.replaceAll("`", "") ?? "";
    facts.file.inner = packageScope(name);
    facts.publish(facts.file, [packagesScope, name]);
  },
  import({ facts }, node) {
    const names = namesIn(childOfType(node, "qualified_identifier")).map(tokenOf);
    const name = hasChild(node, "*") ? undefined : names.pop();
    const text = names.map((one) => one.text).join(".");
    const owner = qualifiedName(facts, text);
    const type = facts.site(
      "imports",
      name ?? { text, startLine: node.startLine },
      name ? member(owner, name.text) : owner,
    );
    const alias = childOfType(node, "identifier") ?? name;
    facts.declare("alias", alias ? tokenOf(alias) : "*", node, { type, scope: name && facts.file.id });
  },
};

/** Overloads may be spread over the files of a package. Only among declarations that look alike is the nearest meant. */
export function visible(world: World, declarations: readonly Declaration[], file: Outline): readonly Declaration[] {
  const accessible = () => declarations.filter((one) => one.file === file || !has(one, Flag.private));
  if (declarations.length < 2) return accessible();
  const isTest = roleOf(file.path) === "test";
  const group = () => groupsOfAlike(accessible(), isTest);
  // A long list is grouped once, for all the files that have nothing private in it.
  const isShared =
    declarations.length > fewNamesakes && !inFile(declarations, file).some((one) => has(one, Flag.private));
  const groups = isShared ? world.cached(declarations, `alike ${isTest}`, group, []) : group();
  const nearest: Declaration[] = [];
  for (const alike of groups)
    for (const one of alike.length > 1 ? nearestOf(world, alike, file) : alike) nearest.push(one);
  return nearest;
}

function groupsOfAlike(declarations: readonly Declaration[], seesTests: boolean): (readonly Declaration[])[] {
  const usable = seesTests ? declarations : narrowed(declarations, (one) => roleOf(one.file.path) !== "test");
  const likeness = (one: Declaration) => (isFunction(one) || isVariable(one) ? `${one.kind} ${one.shape}` : "");
  // A call goes to the `expect` declaration, from which dispatch leads to each `actual` one.
  return [...groupBy(usable, likeness).values()].map((alike) => narrowed(alike, (one) => has(one, Flag.bodiless)));
}

/** The `expect` declarations that an `actual` one implements. */
export function expectationsOf(world: World, actual: Declaration): readonly Declaration[] {
  const { parent, name, shape, kind } = actual;
  if (!parent || actual.scope === undefined || has(actual, Flag.bodiless | Flag.private)) return nothing;
  const owners = parent.kind === "file" ? [parent] : expectationsOf(world, parent);
  return owners
    .flatMap((owner) => world.catalogue.get(owner.inner, name))
    .filter((one) => has(one, Flag.bodiless) && one.shape === shape && (one.kind === kind || kind === "type"));
}
