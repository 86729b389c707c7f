/**
 * Links the variants of a module. An import of `./buzz` is resolved to one file, but another platform's build takes
 * `buzz.ios.ts` instead. So what a variant exports implements the export of the same name in the file that imports reach.
 */
import { type Declaration, isSymbol, nothing } from "../../facts/model";
import type { World } from "../../resolve/world";
import { findSource, suffixesFor } from "./modules";
import { exportsScope } from "./script";

export function counterpartsOf(world: World, declaration: Declaration): readonly Declaration[] {
  const { file, parent, kind, name, scope, keys } = declaration;
  const suffixes = suffixesFor(world, file.path);
  if (suffixes.length < 2 || !parent) return nothing;
  if (kind === "method")
    return counterpartsOf(world, parent).flatMap(({ inner }) => world.catalogue.get(inner, name).filter(isSymbol));
  const stem = file.path.replace(/\.\w+$/, "");
  const suffix = suffixes.find((one) => one && stem.endsWith(one)) ?? "";
  const main = findSource(world, stem.slice(0, stem.length - suffix.length), file.path)?.file;
  if (!main || main.path.replace(/\.\w+$/, "") === stem) return nothing;
  const exports = exportsScope(file.path);
  const exportedAs = scope === exports ? name : keys.find(([home]) => home === exports)?.[1];
  const exported = exportedAs ? world.catalogue.get(exportsScope(main.path), exportedAs).filter(isSymbol) : nothing;
  // What `export { buzz }` exports is declared under its own name.
  return exported.length > 0 || parent.kind !== "file" || !isExportedLater(world, declaration)
    ? exported
    : main.declarations.slice(0, 1).flatMap(({ inner }) => world.catalogue.get(inner, name).filter(isSymbol));
}

const isExportedLater = ({ catalogue }: World, { file, name }: Declaration) =>
  [name, "default"].some((key) =>
    catalogue.get(exportsScope(file.path), key).some((one) => (one.type ?? one).name === name),
  );
