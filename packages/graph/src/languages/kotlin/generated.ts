/** Declares what the Kotlin compiler generates, most of which is how Java sees Kotlin code. */
import { type Declaration, Flag, has, type Term } from "../../facts/model";
import type { SyntaxNode } from "../../facts/syntax";
import { declared, unknown } from "../../facts/terms";
import { hasAnnotation } from "./modifiers";
import { companionName, type KotlinWalker } from "./walker";

export const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

/** Declares a method whose use is a use of `origin`. */
export function generate(
  { facts }: KotlinWalker,
  origin: Declaration,
  node: SyntaxNode,
  { name, type, parameters = [] }: { name: string; type: Term | undefined; parameters?: readonly Term[] },
): Declaration {
  const method = facts.declare("method", name, node, { type, flags: Flag.hidden | Flag.generated });
  method.bases = [declared(origin)];
  method.parameters = parameters;
  return method;
}

/** Java finds the top-level declarations of `doors.kt` in a class `DoorsKt`, unless `@file:JvmName` names another. */
function facadeOf(walker: KotlinWalker, node: SyntaxNode): Declaration {
  const { facts, parsed } = walker;
  if (walker.facade) return walker.facade;
  const chosen = /^@file:\s*JvmName\(\s*"(\w+)"/m.exec(parsed.text)?.[1];
  const name = chosen ?? `${capitalised(facts.file.name.replace(/\.kts?$/, "").replace(/\W/g, "_"))}Kt`;
  walker.facade = facts.declare("class", name, node, { flags: Flag.hidden, inner: `${facts.file.inner}/${name}` });
  return walker.facade;
}

/** Lets Java find a top-level declaration, or a static member of a companion, through a class. */
export function publishStatic(walker: KotlinWalker, declaration: Declaration, node: SyntaxNode): void {
  const { parent, name } = declaration;
  if (!parent || has(declaration, Flag.private) || walker.facts.isLocal) return;
  const isInCompanion = parent.keys.some((key) => key[1] === companionName);
  const isStatic = isInCompanion && (declaration.kind === "field" || hasAnnotation(node, "JvmStatic"));
  const holder = parent.kind === "file" ? facadeOf(walker, node) : isStatic ? parent.parent : undefined;
  if (holder) walker.facts.publish(declaration, [holder.inner, name]);
}

/** Java reads and writes a property through `getName()` and `setName()`, or for `isOpen`, `isOpen()` and `setOpen()`. */
export function generateAccessors(walker: KotlinWalker, property: Declaration, node: SyntaxNode, isMutable: boolean) {
  if (has(property, Flag.private)) return;
  publishStatic(walker, property, node);
  const isQuestion = /^is[A-Z]/.test(property.name);
  const stem = isQuestion ? property.name.slice(2) : capitalised(property.name);
  const { parameters } = property;
  const getter = { name: isQuestion ? property.name : `get${stem}`, type: declared(property), parameters };
  const setter = { name: `set${stem}`, type: unknown, parameters: [...parameters, declared(property)] };
  for (const accessor of isMutable ? [getter, setter] : [getter]) {
    publishStatic(walker, generate(walker, property, node, accessor), node);
  }
}
