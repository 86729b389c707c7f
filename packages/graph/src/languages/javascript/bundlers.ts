/**
 * Reads the aliases that a bundler's configuration writes plainly, such as `alias: { "@": path.resolve("src") }`.
 * The configuration is never run, so an alias that is computed stays unknown, and imports through it are `pending`.
 */
import type { FactsBuilder } from "../../facts/builder";
import type { Declaration } from "../../facts/model";
import { partsOf, type SyntaxNode, unquoted } from "../../facts/syntax";
import { folderOf, foldersAround, joinPath } from "../../resolve/paths";
import type { World } from "../../resolve/world";
import { keyOf, propertyOf } from "./patterns";

/** An alias, and the path from the repository's root that it stands for. */
type Alias = [name: string, path: string];

/** The scope in which a configuration is found by its folder. */
const bundlersScope = "js@bundlers";
const configName =
  /^(vite|vitest|webpack|rspack|rsbuild|rollup|svelte|nuxt|astro|vue|next|craco|babel)\.(.*\.)?config\.|^webpack\./;

/** The aliases that a framework gives without being asked. Those of one name are tried in order. */
const defaultAliases: Record<string, Alias[]> = {
  svelte: [["$lib", "src/lib"]],
  vue: [["@", "src"]],
  nuxt: ["~", "@", "~~", "@@"].flatMap((alias) =>
    (alias.length === 1 ? ["app", "."] : ["."]).map((path): Alias => [alias, path]),
  ),
};

/** The path that an expression gives, from the configuration's own folder. */
function pathOf(node: SyntaxNode | undefined): string | undefined {
  if (!node) return undefined;
  if (/^(__dirname|import\.meta\.(dirname|url)|process\.cwd\(\))$/.test(node.text)) return ".";
  if (node.type === "string") return unquoted(node);
  if (node.type === "template_string") return /^`\$\{__dirname\}([^$]*)`$/.exec(node.text)?.[1];
  if (node.child("property")?.text === "pathname") return pathOf(node.child("object"));
  const callee = node.child("function") ?? node.child("constructor");
  if (!/\b(resolve|join|fileURLToPath|URL)$/.test(callee?.text ?? "")) return undefined;
  const parts = partsOf(node.child("arguments")).map(pathOf);
  return parts.every((part) => part !== undefined) ? joinPath(...parts) : undefined;
}

/** The entries of every `alias` setting under a node, which is an object or a list of `{ find, replacement }`. */
function aliasesIn(node: SyntaxNode): Alias[] {
  if (node.type !== "pair" || keyOf(node.child("key")) !== "alias") return partsOf(node).flatMap(aliasesIn);
  return partsOf(node.child("value")).flatMap((entry): Alias[] => {
    const isListed = entry.type === "object";
    const name = keyOf(isListed ? propertyOf(entry, "find") : entry.child("key"));
    const path = pathOf(isListed ? propertyOf(entry, "replacement") : entry.child("value"));
    // A closing `$` asks webpack for an exact match.
    return name && path !== undefined ? [[name.replace(/(?<=.)(\$|\/\*?)$/, ""), path.replace(/\*$/, "")]] : [];
  });
}

export function readBundlerConfig(facts: FactsBuilder, root: SyntaxNode): void {
  const { name } = facts.file;
  if (!configName.test(name)) return;
  const aliases = aliasesIn(root);
  aliases.push(...(defaultAliases[name.slice(0, name.indexOf("."))] ?? []));
  const folder = folderOf(facts.path);
  facts.outline.settings = aliases.map(([alias, path]): Alias => [alias, joinPath(folder, path)]);
  facts.publish(facts.file, [bundlersScope, folder]);
}

/** The configurations in the folders around a file, the nearest first. */
export function bundlerConfigsAround(world: World, from: string): readonly Declaration[] {
  const find = () => foldersAround(from).flatMap((folder) => world.catalogue.get(bundlersScope, folder));
  return world.cached(bundlerConfigsAround, folderOf(from), find, []);
}

export const bundlerAliasesFor = (world: World, from: string): readonly Alias[] =>
  bundlerConfigsAround(world, from).flatMap(({ file }) => file.settings as Alias[]);
