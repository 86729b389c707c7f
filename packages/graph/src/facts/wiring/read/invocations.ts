/** Takes a call or an annotation apart into its name, its receiver and its arguments, in any language. */
import { partsOf, type SyntaxNode } from "../../syntax";
import { type CallSyntax, partOf, rolesOf, type WiringSyntax } from "./syntax";

/** A call or an annotation, taken apart. */
export interface Invocation {
  node: SyntaxNode;
  /** The node of its name. */
  token: SyntaxNode;
  name: string;
  receiver: SyntaxNode | undefined;
  arguments: SyntaxNode[];
}

/** The last name in a piece of code, without its type arguments. */
export const lastWord = (text: string) =>
  /([\p{L}\p{N}_$]+[!?]?)\s*(<.*>|::<.*>)?\W*$/su.exec(text.slice(-200))?.[1] ?? "";

const roleOf = (syntax: WiringSyntax, { type }: SyntaxNode) => rolesOf(syntax).get(type);

/** A module that is called as it is loaded, as in `require("express")()`, goes by its name. */
function nameOfCallee(syntax: WiringSyntax, token: SyntaxNode): string {
  if (roleOf(syntax, token) === "calls") return /^\w+\(["'](\w+)["']\)$/.exec(token.text)?.[1] ?? "";
  return roleOf(syntax, token) === "functions" ? "" : lastWord(token.text);
}

export function invocationOf(syntax: WiringSyntax, node: SyntaxNode): Invocation | undefined {
  const shape: CallSyntax | undefined = syntax.calls[node.type] ?? syntax.annotations?.[node.type];
  let callee = partOf(node, shape?.callee);
  while (callee && roleOf(syntax, callee) === "wrappers") callee = partOf(callee, syntax.wrappers[callee.type]);
  if (!shape || !callee) return undefined;
  if (roleOf(syntax, node) === "annotations" && roleOf(syntax, callee) === "calls") return invocationOf(syntax, callee);
  const [ownerPart, namePart] = syntax.members[callee.type] ?? [];
  const token = partOf(callee, namePart) ?? callee;
  const block = partOf(node, shape.block);
  return {
    node,
    token,
    name: nameOfCallee(syntax, token),
    receiver: partOf(node, shape.receiver) ?? partOf(callee, ownerPart),
    arguments: [...partsOf(partOf(node, shape.arguments)), ...(block ? [block] : [])],
  };
}
