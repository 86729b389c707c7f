/** Reads the annotations of a declaration, through which a framework may call it. */
import type { FactsBuilder } from "../../facts/builder";
import { type Declaration, Space } from "../../facts/model";
import { childOfType, partsOf, type SyntaxNode } from "../../facts/syntax";
import { qualifiedName } from "./packages";

/** These speak only to the compiler, to a checker or to Lombok. Nothing calls a declaration because of them. */
const inert =
  /^(Override|Deprecated|Suppress\w+|SafeVarargs|FunctionalInterface|Nullable|No[nt][nN]ull|Check(ReturnValue|ForNull)|CanIgnoreReturnValue|VisibleForTesting|InlineMe|GuardedBy|Beta|Documented|Retention|Target|Inherited|Data|Getter|Setter|With|Accessors|(Super)?Builder|\w+ArgsConstructor|ToString|EqualsAndHashCode|SneakyThrows|Slf4j)$/;

/** The annotations on a declaration, by their simple names. */
export function annotationsOf(node: SyntaxNode): Map<string, SyntaxNode> {
  const annotations = partsOf(childOfType(node, "modifiers")).filter(({ type }) => type.endsWith("annotation"));
  return new Map(annotations.map((one) => [one.child("name")?.text.replace(/.*\./s, "") ?? "", one]));
}

export function noteAnnotations(facts: FactsBuilder, declaration: Declaration, node: SyntaxNode): void {
  for (const [text, annotation] of annotationsOf(node)) {
    if (inert.test(text)) continue;
    const written = annotation.child("name")?.text ?? text;
    const type = written === text ? facts.name(text, Space.type) : qualifiedName(facts, written);
    facts.annotate(declaration, { text, startLine: annotation.startLine }, type);
  }
}

/** Every class inherits these from `Object`, and the standard library calls them. */
export const standardContract = ({ name, shape }: Declaration): string | undefined =>
  /^((toString|hashCode|clone|finalize)\(\)|equals\(Object\))$/.test(`${name}(${shape})`) ? "Object" : undefined;
