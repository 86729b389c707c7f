/** Reads Java's packages and imports, and finds them in other files. */
import { roleOf } from "@x/files/roles";
import type { FactsBuilder } from "../../facts/builder";
import { type Declaration, type Outline, Space, type Term } from "../../facts/model";
import { hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { member, moduleNamed } from "../../facts/terms";
import { type Readers, skip, type Walker } from "../../facts/walker";
import { ownOrClosest } from "../../resolve/namesakes";
import { narrowed } from "../../resolve/overloads";
import { external, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";

/** The scope in which files are found by the name of their package. */
export const packagesScope = "java@packages";
export const packageScope = (name: string): string => `java:${name}`;

/** A dotted name that starts with a package. By convention the package ends before the first capital letter. */
export function qualifiedName(facts: FactsBuilder, written: string): Term {
  const names = written.split(/\s*\.\s*/);
  const firstType = names.findIndex((name) => /^[A-Z$]/.test(name));
  const packageLength = firstType < 0 ? names.length : firstType;
  return names
    .slice(packageLength)
    .reduce(
      (owner, name) => member(owner, name, Space.data),
      moduleNamed(names.slice(0, packageLength).join("."), facts.file),
    );
}

const pathIn = (node: SyntaxNode) => partsOf(node).find(({ type }) => type.endsWith("identifier"));

function readImport({ facts }: Walker, node: SyntaxNode): void {
  const path = pathIn(node);
  if (!path) return;
  const name = hasChild(node, "asterisk") ? undefined : path.child("name");
  const owner = qualifiedName(facts, (name ? path.child("scope") : path)?.text ?? "");
  const type = facts.site("imports", name ?? path, name ? member(owner, name.text) : owner);
  facts.declare("alias", name ?? "*", node, { type, scope: name && facts.file.id });
}

export const packageReaders: Readers<Walker> = {
  package_declaration({ facts }, node) {
    const name = pathIn(node)?.text ?? "";
    facts.file.inner = packageScope(name);
    facts.publish(facts.file, [packagesScope, name]);
  },
  import_declaration: readImport,
  module_declaration: skip,
};

export function findModule(world: World, name: string, { file }: Declaration): Value {
  const isOurs = !name.startsWith("java.") && world.catalogue.nearest(packagesScope, name, file.path, 1).length > 0;
  return isOurs ? { is: "module", scope: packageScope(name), declaration: undefined, path: name } : external();
}

/** Several projects can have a class of the same full name. The nearest is meant, and production code sees no tests. */
export function visible(_: World, declarations: readonly Declaration[], file: Outline): readonly Declaration[] {
  const near = ownOrClosest(declarations, file);
  return near.length < 2 ? near : narrowed(near, (one) => roleOf(one.file.path) !== "test");
}
