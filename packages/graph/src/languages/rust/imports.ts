import { Flag, Space, type Term } from "../../facts/model";
import { childOfType, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import { member, moduleNamed, term } from "../../facts/terms";
import type { Readers } from "../../facts/walker";
import { folderOf, joinPath } from "../../resolve/paths";
import { childrenScope } from "./crates";
import type { RustWalker } from "./walker";

/** What the first name of a path denotes. */
export function pathHead({ facts }: RustWalker, name: string, space: Space): Term {
  return /^(crate|super|self)$/.test(name)
    ? moduleNamed(name, facts.enclosing(({ kind }) => kind === "module") ?? facts.file)
    : facts.name(name, space);
}

function usedPath(
  walker: RustWalker,
  node: SyntaxNode | undefined,
  prefix: Term | undefined,
  space: Space,
): Term | undefined {
  if (!node || (node.type === "self" && prefix)) return prefix;
  const name = node.child("name") ?? node;
  const owner = node === name ? prefix : usedPath(walker, node.child("path"), prefix, Space.type);
  if (owner) return member(owner, name.text, space);
  if (node !== name) return moduleNamed(name.text, walker.facts.file);
  const head = pathHead(walker, name.text, space);
  // A crate or module is looked for without the globs, which this very path may be one of.
  const isPlain =
    head.op === "name" && /^[a-z]/.test(name.text) && !walker.facts.isLocal && node.parent?.text.includes("*");
  return isPlain ? term("ownName", [], name.text, space, head.declaration) : head;
}

function readUseTree(walker: RustWalker, node: SyntaxNode, statement: SyntaxNode, prefix?: Term): void {
  const { facts } = walker;
  const kind = hasChild(statement, "visibility_modifier") ? "reexports" : "imports";
  if (node.type === "use_list" || node.type === "scoped_use_list") {
    const owner = usedPath(walker, node.child("path"), prefix, Space.type);
    for (const item of partsOf(node.child("list") ?? node)) readUseTree(walker, item, statement, owner);
  } else if (node.type === "use_wildcard") {
    const path = firstPart(node);
    const type = usedPath(walker, path, prefix, Space.type);
    if (type) facts.site(kind, path?.child("name") ?? path ?? node, type);
    const flags = /^(super|crate)(::super)*$/.test(path?.text ?? "") ? Flag.seesPrivate : 0;
    walker.declareItem("alias", "*", statement, { type, flags });
  } else {
    const path = node.type === "use_as_clause" ? node.child("path") : node;
    const type = usedPath(walker, path, prefix, Space.value);
    const last = path?.child("name") ?? path;
    if (!type || !last) return;
    facts.site(kind, last, type);
    const name = node.child("alias")?.text ?? (last.type === "self" ? type.name : last.text);
    // A trait that is imported as `_` still has to be found in scope.
    walker.declareItem("alias", name === "_" ? last.text : name, statement, { type });
  }
}

/** The files that `mod name;` may be in. The second pair holds where this file is a crate's root under another name. */
function pathsOfModule(walker: RustWalker, node: SyntaxNode, name: string): string[] {
  const { path, owner } = walker.facts;
  const inline: string[] = [];
  for (let module = owner; module.parent; module = module.parent)
    if (module.kind === "module") inline.unshift(module.name);
  const folders = /(^|\/)(mod|lib|main)\.rs$/.test(path) ? [folderOf(path)] : [path.slice(0, -3), folderOf(path)];
  const written = /\bpath\s*=\s*"([^"]+)"/.exec(
    walker
      .attributesOf(node)
      .map(({ text }) => text)
      .join(),
  )?.[1];
  if (written) return [joinPath(inline.length > 0 ? (folders[0] ?? "") : folderOf(path), ...inline, written)];
  const stems = folders.map((folder) => joinPath(folder, ...inline, name.replace("r#", "")));
  return stems.flatMap((stem) => [`${stem}.rs`, `${stem}/mod.rs`]).filter((candidate) => candidate !== path);
}

function readModule(walker: RustWalker, node: SyntaxNode): void {
  const { facts } = walker;
  const [name, body] = [node.child("name"), node.child("body")];
  if (!name) return;
  const paths = body ? [] : pathsOfModule(walker, node, name.text);
  const module = walker.declareItem("module", name, node);
  if (body) facts.inMembers(module, () => walker.readChildren(body));
  else module.type = facts.site("imports", name, moduleNamed(`\n${paths.join("\n")}`, facts.file));
  for (const path of paths) facts.publish(module, [childrenScope, path]);
}

export const importReaders: Readers<RustWalker> = {
  use_declaration(walker, node) {
    const tree = node.child("argument");
    if (tree) readUseTree(walker, tree, node);
  },
  mod_item: readModule,
  extern_crate_declaration(walker, node) {
    const name = node.child("name") ?? childOfType(node, "self");
    if (!name) return;
    const type = walker.facts.site(
      "imports",
      name,
      moduleNamed(name.text === "self" ? "crate" : name.text, walker.facts.file),
    );
    walker.declareItem("alias", node.child("alias") ?? name, node, { type });
  },
};
