/** Reads the modifiers and annotations of a declaration. */
import { type Declaration, Flag } from "../../facts/model";
import { childOfType, partsOf, type SyntaxNode } from "../../facts/syntax";
import { isType, namesIn, typeIn, typeNamed } from "./types";
import type { KotlinWalker } from "./walker";

/** These speak only to the compiler or to a checker. Nothing calls a declaration because of them. */
const inert =
  /^(Deprecated\w*|Suppress\w*|OptIn|RequiresOptIn|Experimental\w+|Jvm\w+|Throws|Volatile|Synchronized|Transient|PublishedApi|DslMarker|SinceKotlin|Target|Retention|Repeatable|MustBeDocumented|VisibleForTesting|Language)$/;

const modifiersOf = (node: SyntaxNode) => partsOf(childOfType(node, "modifiers"));

export const hasModifier = (node: SyntaxNode, word: string): boolean =>
  modifiersOf(node).some(({ text }) => text === word);

/** The dotted name of each annotation on a node. */
const annotationsOf = (node: SyntaxNode) =>
  modifiersOf(node)
    .flatMap((modifier) => (modifier.type === "annotation" ? partsOf(modifier) : []))
    .map((part) => namesIn(isType(part) ? part : typeIn(part)));

export const hasAnnotation = (node: SyntaxNode, name: string): boolean =>
  annotationsOf(node).some((names) => names.at(-1)?.text === name);

export function readAnnotations(walker: KotlinWalker, declaration: Declaration, node: SyntaxNode): void {
  walker.read(childOfType(node, "modifiers"));
  for (const names of annotationsOf(node)) {
    const name = names.at(-1);
    if (name && !inert.test(name.text)) walker.facts.annotate(declaration, name, typeNamed(walker, names));
  }
}

/** Kotlin requires `override`, so a member without it overrides nothing from outside the repository. */
export function flagsOf(node: SyntaxNode): number {
  const overriding = hasModifier(node, "override") ? Flag.overrides : Flag.internal;
  const privacy = hasModifier(node, "private") ? Flag.private | Flag.final : 0;
  return overriding | privacy | (hasModifier(node, "expect") ? Flag.bodiless : 0);
}
