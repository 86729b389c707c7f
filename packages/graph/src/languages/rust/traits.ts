/**
 * Records the methods of standard traits that run without being named, as `coin.to_string()` runs `Display::fmt`.
 * A type often has several methods of one name, such as the `fmt` of `Display` and that of `Debug`. So each method of a
 * standard trait is also published under its trait's name, and is looked up by that.
 */
import { type Declaration, Space, type Term } from "../../facts/model";
import type { SyntaxNode } from "../../facts/syntax";
import { classOf, member, unknown } from "../../facts/terms";
import { lastNameIn } from "./types";
import type { RustWalker } from "./walker";

const arithmetic = {
  "+": "Add",
  "-": "Sub",
  "*": "Mul",
  "/": "Div",
  "%": "Rem",
  "&": "BitAnd",
  "|": "BitOr",
  "^": "BitXor",
  "<<": "Shl",
  ">>": "Shr",
};

const binaryOperators = new Map<string, string>([
  ...Object.entries(arithmetic).flatMap(([operator, trait]) => [
    [operator, `${trait}::${trait.toLowerCase()}`] as const,
    [`${operator}=`, `${trait}Assign::${trait.toLowerCase()}_assign`] as const,
  ]),
  ...["==", "!="].map((operator) => [operator, "PartialEq::eq"] as const),
  ...["<", "<=", ">", ">="].map((operator) => [operator, "PartialOrd::partial_cmp"] as const),
]);
const unaryOperators = new Map([
  ["-", "Neg::neg"],
  ["!", "Not::not"],
  ["*", "Deref::deref"],
]);
const implicitMethods = new Set([
  ...binaryOperators.values(),
  ...unaryOperators.values(),
  ..."Display::fmt Debug::fmt Index::index From::from FromStr::from_str".split(" "),
  ..."IntoIterator::into_iter Iterator::next".split(" "),
]);

export function publishTraitMethod({ facts }: RustWalker, method: Declaration, node: SyntaxNode): void {
  const trait = node.parent?.parent?.child("trait");
  const path = trait && `${lastNameIn(trait).text}::${method.name}`;
  if (path && implicitMethods.has(path)) facts.publish(method, [facts.owner.inner, path]);
}

/** Records a call of a method such as `Display::fmt`. */
export function callTrait(
  { facts }: RustWalker,
  { startLine }: SyntaxNode,
  receiver: Term,
  path: string,
  args: readonly Term[] = [],
): void {
  if (receiver === unknown || receiver.op === "builtin") return;
  const token = { text: path.replace(/.*::/, ""), startLine };
  facts.implicitCall(token, member(receiver, path, Space.method), path.endsWith("::fmt") ? [unknown] : args);
}

export function callOperator(walker: RustWalker, node: SyntaxNode, [left = unknown, ...others]: readonly Term[]): void {
  const operator = node.child("operator") ?? node.children[0];
  const path = (others.length > 0 ? binaryOperators : unaryOperators).get(operator?.text ?? "");
  if (operator && path) callTrait(walker, operator, left, path, others);
}

/** Records what the standard library's own methods call in turn. `wanted` is the type that they are to give. */
export function callConversion(walker: RustWalker, name: SyntaxNode, receiver: Term, wanted: Term | undefined): void {
  if (name.text === "to_string") callTrait(walker, name, receiver, "Display::fmt");
  else if (wanted && name.text === "into") callTrait(walker, name, classOf(wanted), "From::from", [receiver]);
  else if (wanted && name.text === "parse") callTrait(walker, name, classOf(wanted), "FromStr::from_str", [unknown]);
}

/** Records how a macro such as `format!` prints the values that follow its template, and the variables named in it. */
export function callFormatters(walker: RustWalker, args: readonly SyntaxNode[], values: readonly Term[]): void {
  const start = args.findIndex(({ type }) => type.endsWith("string_literal"));
  const template = args[start];
  if (!template) return;
  let next = 0;
  for (const [, name, style = ""] of template.text.replaceAll("{{", "").matchAll(/\{(\w*)(:[^{}]*)?\}/g)) {
    const position = name ? Number(name) : next++;
    const value =
      name && Number.isNaN(position)
        ? walker.facts.mention({ text: name, startLine: template.startLine })
        : values[start + 1 + position];
    if (value && !/[a-zA-Z]$/.test(style))
      callTrait(walker, template, value, style.endsWith("?") ? "Debug::fmt" : "Display::fmt");
  }
}
