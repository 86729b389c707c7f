import { Space, type Term } from "../../facts/model";
import { fieldsOf, firstPart, hasChild, partsOf, type SyntaxNode } from "../../facts/syntax";
import {
  builtin,
  classOf,
  either,
  implied,
  instance,
  local,
  member,
  none,
  self,
  spread,
  superOf,
  tuple,
  union,
  unknown,
} from "../../facts/terms";
import { forTypes, type Readers, skip } from "../../facts/walker";
import { readAnnotation } from "./annotations";
import { readBuiltinCall, readIteration, special } from "./operators";
import { resultOfFinder } from "./orms";
import { assign, narrow } from "./statements";
import type { PythonWalker } from "./walker";

export const awaited = (value: Term): Term => implied(value, "@await");

export const elementOf = (iterable: Term): Term => implied(implied(iterable, "__iter__"), "__next__");

/** A name, which directly inside a class body may be one of that class's own. */
function lookUp(walker: PythonWalker, name: string, space: Space): Term {
  const { owner } = walker.facts;
  const type = owner.kind === "field" && owner.name !== name ? owner.parent : owner;
  const isOwn = type?.kind === "class" && walker.hasMember(type, name);
  return isOwn ? member(classOf(self(type)), name, space) : walker.facts.name(name, space);
}

/** The callee, and the token that names it. */
export function readCallee(walker: PythonWalker, node: SyntaxNode | undefined): [Term, SyntaxNode | undefined] {
  if (node?.type === "identifier") return [lookUp(walker, node.text, Space.call), node];
  const name = node?.child("attribute");
  if (name) return [member(walker.read(node?.child("object")), name.text, Space.call), name];
  const table = node?.type === "subscript" ? node.child("value") : undefined;
  const token = table?.child("attribute") ?? (table?.type === "identifier" ? table : undefined);
  // `Box[int]()` makes a Box, and `handlers[name]()` calls through a value.
  return token && /^[A-Z][a-z]/.test(token.text) ? readCallee(walker, table) : [local(walker.read(node)), token];
}

function readCall(walker: PythonWalker, node: SyntaxNode): Term {
  const list = node.child("arguments");
  const args = list?.type === "generator_expression" ? [list] : partsOf(list);
  const [callee, token] = readCallee(walker, node.child("function"));
  const name = token?.text;
  const cast = name === "cast" && args.length === 2 ? readAnnotation(walker, args.shift()) : undefined;
  const result = walker.facts.call(token, callee, args, walker.read, ({ type }) => type === "lambda");
  if (token && token === node.child("function")) readBuiltinCall(walker, token, result.operands[1]);
  // The keywords of a call to a data class name its fields.
  for (const keyword of /^_?[A-Z]/.test(name ?? "") ? args : []) {
    const field = keyword.type === "keyword_argument" ? keyword.child("name") : undefined;
    if (field) walker.facts.site("references", field, member(instance(callee), field.text, Space.data), "implicit");
  }
  if (name === "super" && walker.method) return superOf(walker.method.owner);
  if (name === "type" && args.length === 1) return classOf(result.operands[1] ?? unknown);
  return cast ?? resultOfFinder(node.child("function"), args, result) ?? result;
}

function readComprehension(walker: PythonWalker, node: SyntaxNode): Term {
  return walker.facts.locals.inBlock(() => {
    for (const clause of partsOf(node)) {
      if (clause.type === "for_in_clause") {
        const element = readIteration(walker, clause, walker.read(clause.child("right")), hasChild(clause, "async"));
        assign(walker, clause.child("left"), element, clause);
      } else if (clause.type === "if_clause") {
        walker.readChildren(clause);
        narrow(walker, firstPart(clause));
      }
    }
    const body = node.child("body");
    if (body?.type === "pair") return builtin("dict", ...walker.readAll(partsOf(body)));
    return builtin(node.type === "generator_expression" ? "Generator" : "list", walker.read(body));
  });
}

function readSubscript(walker: PythonWalker, node: SyntaxNode): Term {
  const owner = walker.read(node.child("value"));
  const [index, ...others] = fieldsOf(node, "subscript");
  walker.readAll(index ? [index, ...others] : []);
  const item = special(walker, node, owner, "getitem");
  if (index?.type === "slice") return owner;
  return index?.type === "integer" ? either(member(owner, index.text), item) : item;
}

const maxSampledItems = 4;
const sample = (items: readonly Term[]) => union(items.slice(0, maxSampledItems));

export const expressionReaders: Readers<PythonWalker> = {
  identifier: (walker, node) => walker.facts.site("references", node, lookUp(walker, node.text, Space.value)),
  attribute(walker, node) {
    const [owner, name] = [walker.read(node.child("object")), node.child("attribute")];
    if (name?.text === "__class__") return classOf(owner);
    return name && walker.facts.site("references", name, member(owner, name.text));
  },
  call: readCall,
  subscript: readSubscript,
  keyword_argument: (walker, node) => void walker.read(node.child("value")),
  ...forTypes<PythonWalker>("list_splat dictionary_splat", (walker, node) => {
    walker.readChildren(node);
    return spread;
  }),
  await: (walker, node) => awaited(walker.read(firstPart(node))),
  parenthesized_expression: (walker, node) => walker.read(firstPart(node)),
  boolean_operator(walker, node) {
    const left = walker.read(node.child("left"));
    if (node.child("operator")?.text === "or") return union([left, walker.read(node.child("right"))]);
    let right = unknown;
    walker.facts.locals.inBranch(() => {
      narrow(walker, node.child("left"));
      right = walker.read(node.child("right"));
    });
    return right;
  },
  conditional_expression(walker, node) {
    const [chosen, condition, other] = partsOf(node);
    walker.read(condition);
    const value = walker.facts.locals.inBlock(() => {
      narrow(walker, condition);
      return walker.read(chosen);
    });
    return union([value, walker.read(other)]);
  },
  named_expression(walker, node) {
    const value = walker.read(node.child("value"));
    assign(walker, node.child("name"), value, node);
    return value;
  },
  ...forTypes("list_comprehension set_comprehension dictionary_comprehension generator_expression", readComprehension),
  ...forTypes<PythonWalker>("list set", (walker, node) => builtin("list", sample(walker.readAll(partsOf(node))))),
  ...forTypes<PythonWalker>("tuple expression_list", (walker, node) =>
    tuple(walker.readAll(partsOf(node)).slice(0, 8)),
  ),
  dictionary(walker, node) {
    const values = partsOf(node).map((pair) => walker.readAll(partsOf(pair))[1] ?? unknown);
    return builtin("dict", unknown, sample(values));
  },
  ...forTypes<PythonWalker>("string concatenated_string", (walker, node) => {
    walker.readChildren(node);
    return builtin("str");
  }),
  ...forTypes("integer float", () => builtin("int")),
  ...forTypes("true false", () => builtin("bool")),
  none: () => none,
  ...forTypes("comment future_import_statement nonlocal_statement", skip),
};
