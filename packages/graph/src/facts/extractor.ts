import type { ParsedFile } from "@x/chunker/internal";
import type { LanguageProfile } from "../profile/profile";
import type { FactsBuilder } from "./builder";
import type { NameRules } from "./model";
import type { SyntaxNode } from "./syntax";

/**
 * The half of a language that turns one file into facts. It sees no other file, and runs on a worker thread.
 *
 * An extractor is usually a `Walker` with a table of readers, one for each type of syntax node. A reader records what
 * its node declares or uses, and returns the node's value as a term. These three would serve a tiny language:
 *
 *     const readers: Readers<Walker> = {
 *       function_definition(walker, node) {
 *         const declaration = walker.facts.declare("function", node.child("name") ?? "", node);
 *         walker.facts.inBody(declaration, () => walker.read(node.child("body")));
 *       },
 *       identifier: (walker, node) => walker.facts.mention(node),
 *       call(walker, node) {
 *         const name = node.child("function");
 *         const callee = name ? walker.facts.name(name.text, Space.call) : unknown;
 *         return walker.facts.call(name, callee, partsOf(node.child("arguments")), walker.read);
 *       },
 *     };
 */
export interface Extractor extends LanguageProfile, NameRules {
  /**
   * Records the file's declarations and sites. The tree may hold syntax errors, so any child may be absent. If this
   * throws, the file is left out of the graph and the fault is reported as Cairn's.
   *
   * A language that wraps another, as a page wraps its scripts, joins that language's family and calls its `extract`
   * with the script's tree. Do so inside `facts.inFragment` if the script was parsed by itself.
   */
  extract(facts: FactsBuilder, parsed: ParsedFile, root: SyntaxNode): void;
  /**
   * Is shown every file that is not code. If the file is one of this language's manifests, it stores what resolution
   * needs in `facts.outline.settings`, and may publish `facts.file` under a key such as the package's name.
   */
  readManifest?(facts: FactsBuilder, text: string): void;
}
