/** Reads Kotlin's types. Whether a type is nullable makes no difference here. */
import { Space, type Term } from "../../facts/model";
import { childOfType, firstPart, partsOf, type SyntaxNode } from "../../facts/syntax";
import { all, instance, member, signature, tuple, unknown } from "../../facts/terms";
import { forTypes, type Readers } from "../../facts/walker";
import { qualifiedName } from "../java/packages";
import { type KotlinWalker, tokenOf } from "./walker";

export const isType = ({ type }: SyntaxNode): boolean => type.endsWith("_type");
export const typeIn = (node: SyntaxNode | undefined): SyntaxNode | undefined => partsOf(node).findLast(isType);
export const namesIn = (node: SyntaxNode | undefined): SyntaxNode[] =>
  partsOf(node).filter(({ type }) => type === "identifier");

/** What a dotted name of a type denotes, with no edge for its last part. */
export function typeNamed({ facts }: KotlinWalker, names: readonly { text: string }[]): Term {
  const [first = "", ...rest] = names.map(({ text }) => text.replaceAll("`", ""));
  if (rest.length > 0 && /^[a-z]/.test(first)) return qualifiedName(facts, [first, ...rest].join("."));
  return rest.reduce((owner, name) => member(owner, name, Space.type), facts.name(first, Space.type));
}

export const readTypeArguments = (walker: KotlinWalker, node: SyntaxNode | undefined): Term[] =>
  partsOf(partsOf(node).findLast(({ type }) => type === "type_arguments")).map((one) => walker.read(typeIn(one)));

/** Reads the type arguments of a call from their text, since they are masked before the parse. */
export function readMaskedTypeArguments(walker: KotlinWalker, text: string, startLine: number): Term[] {
  const tokens = (text.match(/->|[\p{L}\p{N}_.]+|[<>,()]/gu) ?? []).filter((one) => !/^(in|out|suspend)$/.test(one));
  const readList = (): Term[] => {
    const types: Term[] = [unknown];
    let isFunction = false;
    for (let token = tokens.shift(); token && token !== ">" && token !== ")"; token = tokens.shift()) {
      if (token === ",") {
        types.push(unknown);
        isFunction = false;
      } else if (token === "(") {
        readList();
        isFunction = true;
      } else if (/^[\p{L}_]/u.test(token)) {
        const names = token
          .split(".")
          .filter(Boolean)
          .map((name) => ({ text: name, startLine }));
        const type = walker.facts.site("references", names.at(-1) ?? { text, startLine }, typeNamed(walker, names));
        const value = instance(type, tokens[0] === "<" && tokens.shift() ? readList() : []);
        types[types.length - 1] = isFunction ? signature(value) : value;
      }
    }
    return types;
  };
  return text.trimStart().startsWith("<") && tokens.shift() ? readList() : [];
}

export function readTypeParameters(walker: KotlinWalker, node: SyntaxNode): void {
  const constraints = partsOf(childOfType(node, "type_constraints"));
  const parameters = partsOf(childOfType(node, "type_parameters")).map((written) => ({
    written,
    declaration: walker.facts.typeParameter(childOfType(written, "identifier"), written),
  }));
  for (const { written, declaration } of parameters) {
    const bounds = [written, ...constraints.filter((one) => firstPart(one)?.text === declaration.name)];
    declaration.bases = walker.readAll(bounds.flatMap((one) => typeIn(one) ?? []));
  }
}

const javaNames = new Map(Object.entries({ Any: "Object", "Any?": "Object", "Int?": "Integer", "Char?": "Character" }));

/** A parameter's type as Java writes it, so that a method of one language can override one of the other. */
export function erased(type: SyntaxNode | undefined): string {
  const text = (type?.text ?? "").replace(/\s/g, "");
  if (text.includes("->")) return "Function";
  if (/^(Int|Long|Short|Byte|Char|Float|Double|Boolean)$/.test(text)) return text.toLowerCase();
  return javaNames.get(text) ?? text.replace(/<.*>|\w+\.|\?|^Mutable(?=List|Set|Map|Collection)/g, "");
}

export const typeReaders: Readers<KotlinWalker> = {
  user_type(walker, node) {
    const names = namesIn(node);
    const type = walker.facts.site("references", tokenOf(names.at(-1) ?? node), typeNamed(walker, names));
    return instance(type, readTypeArguments(walker, node));
  },
  ...forTypes<KotlinWalker>("nullable_type parenthesized_type", (walker, node) => walker.read(typeIn(node))),
  non_nullable_type: (walker, node) => all(walker.readAll(partsOf(node).filter(isType))),
  // The receiver of `Door.(Key) -> Unit` comes after the parameters, in a tuple that tells it from them.
  function_type(walker, node) {
    const [result = unknown, ...receiver] = walker.readAll(partsOf(node).filter(isType)).reverse();
    const written = partsOf(childOfType(node, "function_type_parameters"));
    const parameters = written.map((one) => walker.read(isType(one) ? one : typeIn(one)));
    return signature(result, receiver.length > 0 ? [...parameters, tuple(receiver)] : parameters);
  },
};
