// Lists a file's definitions and calls from its grammar's data alone. The graph uses these tags for a language that
// has no resolver, so they hold names and places, and nothing about what a name means.
import type { SyntaxNode } from "../syntax-node";
import type { ChunkKind, Grammar } from "../types";
import { signatureOf } from "./describe";
import { isCallable, isName, unitOf } from "./units";

export interface CallTag {
  is: "call";
  name: SyntaxNode;
}

export interface DefinitionTag {
  is: "definition";
  kind: ChunkKind;
  name: string;
  /** The type or table that the definition itself names as its owner: `Oven` in `function Oven:bake()`. */
  owner: string | undefined;
  nameNode: SyntaxNode;
  signature: string;
  first: SyntaxNode;
  last: SyntaxNode;
  /** The definitions and calls inside it. */
  tags: Tag[];
}

export type Tag = CallTag | DefinitionTag;

/** What most grammars call their calls. It serves a registered grammar that lists none. */
const usualCall = /^(?:\w+_)?(?:call|invocation)(?:_expression)?$/;
const calleeFields = ["method", "function", "name", "target"];

/** The tags of a file, in order. Variables inside functions are left out, since nothing outside can use them. */
export function tagsOf(root: SyntaxNode, grammar: Grammar): Tag[] {
  const isCall = ({ type }: SyntaxNode) => grammar.calls?.includes(type) ?? usualCall.test(type);
  /** The names of definitions. In Elixir the head of a function is written as a call of it. */
  const defined = new Set<SyntaxNode>();
  let previousName: SyntaxNode | undefined;

  function readAll(nodes: readonly SyntaxNode[], tags: Tag[], isLocal: boolean): void {
    let open: DefinitionTag | undefined;
    for (const node of nodes) {
      if (open && grammar.suffixes?.includes(node.type)) {
        open.last = node;
        readAll([node], open.tags, true);
      } else {
        open = read(node, tags, isLocal);
      }
    }
  }

  function read(node: SyntaxNode, tags: Tag[], isLocal: boolean): DefinitionTag | undefined {
    const unit = unitOf(node, grammar);
    if (unit && !defined.has(unit.nameNode) && !(isLocal && unit.kind === "block")) {
      const { kind, name, owner, nameNode } = unit;
      const signature = signatureOf(unit, node);
      const tag: Tag = { is: "definition", kind, name, owner, nameNode, signature, first: node, last: node, tags: [] };
      defined.add(nameNode);
      tags.push(tag);
      readAll(unit.node.namedChildren, tag.tags, isLocal || isCallable(kind) || kind === "block");
      return tag;
    }
    if (isName(node)) previousName = node;
    // A node that opens with its arguments follows the name that it calls, as in Dart.
    const name = !isCall(node) ? undefined : /^[(<]/.test(firstToken(node)) ? previousName : calleeOf(node);
    if (name && !defined.has(name)) tags.push({ is: "call", name });
    readAll(node.namedChildren, tags, isLocal || isCall(node));
    return undefined;
  }

  const tags: Tag[] = [];
  readAll(root.namedChildren, tags, false);
  return tags;
}

/** The first token of a node that holds only arguments, or nothing for one that holds a callee too. */
const firstToken = (node: SyntaxNode) => (node.namedChildren.every(isArguments) ? node.text : "");

const isArguments = ({ type }: SyntaxNode) => /arguments|argument_list|call_suffix/.test(type);

/** The last name in what is called: `put` in `barn.box.put<Int>(1)`. */
function calleeOf(call: SyntaxNode): SyntaxNode | undefined {
  let node = calleeFields.map((field) => call.child(field)).find(Boolean) ?? call.namedChildren[0];
  while (node && !isName(node)) {
    // Calling the result of a call, as in `curried(1)(2)`, names nothing further.
    if (node.type === call.type) return undefined;
    node = node.namedChildren.findLast((child) => !isArguments(child));
  }
  return node;
}
